package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.fabric8.ChildOption;
import dev.hygiene.fabric8.Children;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Children that are retained or cleaned up by a finalizer, in an operator that runs on JOSDK. */
class ChildOptionsTest extends SiteScenario {
  /**
   * This reconciler does not implement Cleaner, so the SDK does not call it when the primary is
   * deleted.
   */
  static class WithRole implements Reconciler<Site> {
    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      return JosdkHygiene.eventSources(context, List.of(ConfigMap.class, ClusterRole.class));
    }

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      ClusterRole role =
          new ClusterRoleBuilder()
              .withNewMetadata()
              .withName(site.getMetadata().getNamespace())
              .endMetadata()
              .build();
      JosdkHygiene.of(context)
          .applyChildren(
              site,
              Children.of()
                  .add(role, ChildOption.cleanedUpByFinalizer())
                  .add(SiteObjects.pages(site), ChildOption.retained()));
      return UpdateControl.noUpdate();
    }
  }

  private Resource<ClusterRole> role() {
    return scenario.client().rbac().clusterRoles().withName(scenario.namespace());
  }

  @Test
  void aClusterScopedChildIsRecreatedIfDeletedAndIsDeletedWithThePrimary() {
    start(new WithRole());
    scenario.applyYaml(SITE);
    role().delete();
    await().until(() -> role().get() != null);

    site().delete();

    await().until(() -> site().get() == null);
    assertThat(role().get()).isNull();
    assertThat(pages().get().getMetadata().getOwnerReferences()).isEmpty();
  }

  @Test
  void aClusterScopedChildIsDeletedIfThePrimaryWasDeletedWhileTheOperatorWasDown() {
    start(new WithRole());
    scenario.applyYaml(SITE);
    scenario.stopOperator();
    site().delete();

    start(new WithRole());

    await().until(() -> site().get() == null);
    assertThat(role().get()).isNull();
  }
}
