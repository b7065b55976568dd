package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.BulkDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.Creator;
import io.javaoperatorsdk.operator.processing.dependent.Updater;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * JOSDK's workflow features with the library's dependent resources: conditions, caches and bulk
 * dependents.
 */
class WorkflowTest extends SiteScenario {
  @Test
  void workflowConditionsDelayAndDeleteDependents() {
    var secret = object(Secret.class, "hosts");
    start(new Gated());
    scenario.applyYaml(SITE);
    assertThat(secret.get()).as("before the server is ready").isNull();

    patch(server().subresource("status"), "{\"status\":{\"replicas\":3,\"readyReplicas\":3}}");
    await().until(() -> secret.get() != null);
    scenario.settle();
    scenario.restartOperator().assertQuiet();

    scenario.applyYaml(SITE.replace("a.example.com", "b.example.com"));
    assertThat(secret.get().getData())
        .as("the keys that were written as stringData")
        .containsOnlyKeys("b.example.com");

    scenario.applyYaml(SITE.replace("a.example.com", ""));
    assertThat(secret.get()).isNull();
  }

  @Test
  void theSdksCacheHasAWriteAsSoonAsItIsMade() {
    var reconciler = new Reading();
    start(reconciler);
    scenario.applyYaml(SITE);
    scenario.applyYaml(SITE.replace("hello", "hi"));

    assertThat(reconciler.seen).containsOnly("hello=hello", "hi=hi").contains("hi=hi");
  }

  @Test
  @Tag(SDK_REMOVES_FINALIZER)
  void bulkDependentsWithoutOwnerReferencesAreNotRewrittenAndAreCleanedUp() {
    start(new Bulk());
    scenario.applyYaml(SITE);
    scenario.restartOperator().assertQuiet();

    scenario.applyYaml(SITE.replace("hello, about: us", "hi"));
    assertThat(object(ConfigMap.class, "index").get().getData()).containsEntry("text", "hi");
    assertThat(object(ConfigMap.class, "about").get()).isNull();

    site().delete();
    await().until(() -> site().get() == null);
    assertThat(object(ConfigMap.class, "index").get()).isNull();
  }

  @Workflow(
      dependents = {
        @Dependent(
            name = "server",
            type = SiteReconciler.Server.class,
            readyPostcondition = Ready.class),
        @Dependent(type = Hosts.class, dependsOn = "server", reconcilePrecondition = HasHosts.class)
      })
  static class Gated extends SiteReconciler {}

  public static class Ready implements Condition<Deployment, Site> {
    @Override
    public boolean isMet(
        DependentResource<Deployment, Site> server, Site site, Context<Site> context) {
      return server
          .getSecondaryResource(site, context)
          .map(live -> live.getStatus().getReadyReplicas())
          .isPresent();
    }
  }

  public static class HasHosts implements Condition<Secret, Site> {
    @Override
    public boolean isMet(DependentResource<Secret, Site> hosts, Site site, Context<Site> context) {
      return !site.getSpec().hosts.isEmpty();
    }
  }

  public static class Hosts extends HygienicCrudDependentResource<Secret, Site> {
    @Override
    protected Secret desired(Site site, Context<Site> context) {
      var secret = new SecretBuilder().withMetadata(SiteObjects.named(site, "hosts"));
      site.getSpec().hosts.forEach(host -> secret.addToStringData(host, "key"));
      return secret.build();
    }
  }

  @Workflow(dependents = @Dependent(type = SiteReconciler.Pages.class))
  static class Reading extends SiteReconciler {
    final List<String> seen = new CopyOnWriteArrayList<>();

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      var cached =
          context.getSecondaryResource(ConfigMap.class).map(map -> map.getData().get("index"));
      seen.add(site.getSpec().pages.get("index") + "=" + cached.orElse("missing"));
      return UpdateControl.noUpdate();
    }
  }

  @Workflow(dependents = @Dependent(type = EachPage.class))
  static class Bulk extends SiteReconciler {}

  public static class EachPage extends HygienicDependentResource<ConfigMap, Site>
      implements BulkDependentResource<ConfigMap, Site, String>,
          Creator<ConfigMap, Site>,
          Updater<ConfigMap, Site>,
          Deleter<Site> {
    @Override
    public Map<String, ConfigMap> desiredResources(Site site, Context<Site> context) {
      return site.getSpec().pages.entrySet().stream()
          .collect(
              Collectors.toMap(
                  Map.Entry::getKey,
                  page ->
                      new ConfigMapBuilder()
                          .withMetadata(SiteObjects.named(site, page.getKey()))
                          .addToData("text", page.getValue())
                          .build()));
    }

    @Override
    public Map<String, ConfigMap> getSecondaryResources(Site site, Context<Site> context) {
      return context
          .getSecondaryResourcesAsStream(ConfigMap.class)
          .collect(Collectors.toMap(page -> page.getMetadata().getName(), page -> page));
    }

    @Override
    public void deleteTargetResource(
        Site site, ConfigMap page, String name, Context<Site> context) {
      context.getClient().resource(page).delete();
    }
  }
}
