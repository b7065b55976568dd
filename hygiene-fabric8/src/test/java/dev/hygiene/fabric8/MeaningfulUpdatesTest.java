package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.fabric8.watch.UpdateFilter;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which informer updates {@link UpdateFilter} passes on to trigger a reconcile. */
class MeaningfulUpdatesTest extends OnRealServer {
  private final UpdateFilter filter = UpdateFilter.create();
  private final Deployment before = applyAs("flux", a.deployment());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | metadata: {labels: {fluxcd.io/sync-gc-mark: a}, annotations: {fluxcd.io/sync-checksum: b}}",
        "false | metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: a}}",
        "false | metadata: {managedFields: [{}]}",
        "true  | metadata: {labels: {team: a}}",
        "true  | metadata: {annotations: {hygiene.dev/pause-restarts: 'true'}}",
        "true  | metadata: {finalizers: [example.com/a]}",
        "true  | spec: {replicas: 0}"
      })
  void realChangesPassTheFilterAndBookkeepingChangesDoNot(boolean meaningful, String patch) {
    var after = patchAs("tool", before, patch);

    assertThat(after).isNotEqualTo(before);
    assertThat(filter.isMeaningful(before, after)).isEqualTo(meaningful);
    assertThat(filter.isMeaningful(after, before)).isEqualTo(meaningful);
  }

  @Test
  void aStatusChangePassesOnlyWithIncludingStatus() {
    var after = patchStatusAs("controller", before, "{observedGeneration: 1}");

    assertThat(filter.isMeaningful(before, after)).isFalse();
    assertThat(filter.includingStatus().isMeaningful(before, after)).isTrue();
  }

  @Test
  void aStatusChangeWithoutASubresourceIsFilteredOutDespiteTheNewGeneration() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(api, "{type: object, additionalProperties: {type: string}}", null));
    var first = applyAs("flux", a.gadget(api, "{}"));
    var second = patchAs("controller", first, "status: {a: b}");

    assertThat(second.getMetadata().getGeneration()).isEqualTo(2);
    assertThat(filter.isMeaningful(first, second)).isFalse();
  }

  @Test
  void aWrappedHandlerSeesADeletionBeginButNotAChangeOfGitOpsStamps() {
    hygiene.addFinalizer(before, "example.com/a");
    List<String> woken = new CopyOnWriteArrayList<>();
    ResourceEventHandler<Deployment> handler =
        new ResourceEventHandler<>() {
          @Override
          public void onAdd(Deployment object) {
            woken.add("added");
          }

          @Override
          public void onUpdate(Deployment old, Deployment object) {
            woken.add(object.isMarkedForDeletion() ? "going" : "updated");
          }

          @Override
          public void onDelete(Deployment object, boolean finalStateUnknown) {
            woken.add("gone");
          }
        };

    try (var unused =
        client.apps().deployments().inNamespace(namespace).inform(filter.wrap(handler))) {
      applyAs("flux", Fixtures.stamped(a.deployment(), "1"));
      delete(before);
      hygiene.removeFinalizer(live(before), "example.com/a");
      await().atMost(Duration.ofMinutes(1)).until(() -> woken.contains("gone"));
    }
    assertThat(woken).containsExactly("added", "going", "gone");
  }

  @Test
  void anUpdateOfAnObjectThatCannotBeSerializedPassesTheFilter() {
    var cyclic = a.gadget("example.com/v1", "{}");
    cyclic.setAdditionalProperty("spec", cyclic.getAdditionalProperties());

    assertThat(filter.isMeaningful(cyclic, cyclic)).isTrue();
  }

  @Group("apps")
  @Version("v1")
  @Kind("Deployment")
  public static class SlimDeployment extends CustomResource<Void, Void> {}

  @Test
  void aNewGenerationOfABuiltInKindPassesWhenTheAuthorsClassLacksTheField() {
    SlimDeployment before = new SlimDeployment();
    before.setMetadata(
        new ObjectMetaBuilder()
            .withName("web")
            .withGeneration(1L)
            .withCreationTimestamp("2020-01-01T00:00:00Z")
            .build());
    SlimDeployment after = new SlimDeployment();
    after.setMetadata(new ObjectMetaBuilder(before.getMetadata()).withGeneration(2L).build());

    assertThat(UpdateFilter.create().isMeaningful(before, after)).isTrue();
  }
}
