package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;

/** The manual's example operator, written with dependent resources. */
@ControllerConfiguration(name = "sites")
@Workflow(
    dependents = {
      @Dependent(name = "pages", type = SiteReconciler.Pages.class),
      @Dependent(type = SiteReconciler.Server.class, dependsOn = "pages")
    })
public class SiteReconciler implements Reconciler<Site> {
  @Override
  public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
    return List.of(JosdkHygiene.eventSource(context));
  }

  @Override
  public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
    site.setStatus(new Site.Status(site.getMetadata().getGeneration(), "served"));
    return JosdkHygiene.apply(context, UpdateControl.patchStatus(site));
  }

  public static class Pages extends HygienicCrudDependentResource<ConfigMap, Site> {
    @Override
    protected ConfigMap desired(Site site, Context<Site> context) {
      return SiteObjects.pages(site);
    }
  }

  public static class Server extends HygienicCrudDependentResource<Deployment, Site> {
    @Override
    protected Deployment desired(Site site, Context<Site> context) {
      var labels = JosdkHygiene.of(context).filter().inheritLabels(site.getMetadata().getLabels());
      return SiteObjects.server(site, labels);
    }
  }
}
