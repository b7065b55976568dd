package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;

/** The manual's example operator on plain JOSDK, before it uses this library. */
@ControllerConfiguration(name = "sites")
@Workflow(
    dependents = {
      @Dependent(name = "pages", type = Plain.Pages.class),
      @Dependent(type = Plain.Server.class, dependsOn = "pages")
    })
public class Plain implements Reconciler<Site> {
  @Override
  public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
    site.setStatus(new Site.Status(site.getMetadata().getGeneration(), "served"));
    return UpdateControl.patchStatus(site);
  }

  public static class Pages extends CRUDKubernetesDependentResource<ConfigMap, Site> {
    @Override
    protected ConfigMap desired(Site site, Context<Site> context) {
      return SiteObjects.pages(site);
    }
  }

  public static class Server extends CRUDKubernetesDependentResource<Deployment, Site> {
    @Override
    protected Deployment desired(Site site, Context<Site> context) {
      return SiteObjects.server(site, site.getMetadata().getLabels());
    }
  }
}
