package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The manual's example operator, written with one call to {@code applyChildren}. */
public class OneCallReconciler implements Reconciler<Site> {
  @Override
  public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
    return JosdkHygiene.eventSources(
        context, List.of(ConfigMap.class, Secret.class, Deployment.class));
  }

  @Override
  public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
    JosdkHygiene.of(context).applyChildren(site, children(site));
    return JosdkHygiene.applyStatus(
        context, new Site.Status(site.getMetadata().getGeneration(), "served"));
  }

  /**
   * A Deployment that reads the pages and a user's Secret, the pages' ConfigMap, and a ConfigMap
   * for each host.
   */
  private static List<HasMetadata> children(Site site) {
    Deployment server = SiteObjects.server(site, Map.of());
    server
        .getSpec()
        .getTemplate()
        .getSpec()
        .getContainers()
        .get(0)
        .setEnvFrom(
            List.of(
                new EnvFromSourceBuilder().withNewConfigMapRef("pages", false).build(),
                new EnvFromSourceBuilder().withNewSecretRef("login", true).build()));
    List<HasMetadata> children = new ArrayList<>(List.of(server, SiteObjects.pages(site)));
    site.getSpec()
        .hosts
        .forEach(
            host ->
                children.add(
                    new ConfigMapBuilder().withNewMetadata().withName(host).endMetadata().build()));
    return children;
  }
}
