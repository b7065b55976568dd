package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.watch.UpdateFilter;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every kind of write, given a cached copy that has the current resourceVersion but lacks some
 * fields.
 */
class PartialCopiesTest extends OnRealServer {
  private static final String OURS = "example.com/ours";
  private static final String THEIRS = "example.com/theirs";

  /** The fields that an informer with a reduced store keeps. */
  enum Store {
    NAME_ONLY(""),
    WITH_UID("metadata.uid"),
    WITH_MANAGED_FIELDS_BUT_NO_CONTENT(
        "metadata.uid metadata.creationTimestamp metadata.managedFields"),
    WITHOUT_MANAGED_FIELDS(
        "metadata.uid metadata.creationTimestamp metadata.labels metadata.annotations metadata.finalizers spec status"),
    METADATA("metadata"),
    ALL_BUT_REPLICAS("metadata spec.selector spec.template");

    private final String fields;

    Store(String fields) {
      this.fields = fields;
    }

    @SuppressWarnings("unchecked")
    <T extends HasMetadata> T of(T object) {
      var store =
          new ReducedStateItemStore<>(
              ReducedStateItemStore.NAME_KEY_STATE,
              (Class<T>) object.getClass(),
              Fixtures.YAML,
              ("apiVersion kind " + fields).split(" "));
      store.put(store.getKey(object), object);
      return store.get(store.getKey(object));
    }
  }

  private static RestartHash hash(String value) {
    return RestartHash.builder().add("config", value).build();
  }

  private Deployment withMetadata(String yaml) {
    return patchAs("other", applyAs("flux", a.deployment()), "metadata: " + yaml);
  }

  @ParameterizedTest
  @EnumSource
  void ourFinalizerIsAddedAndRemovedAndOthersAreKept(Store store) {
    var stored = withMetadata("{finalizers: [%s]}".formatted(THEIRS));

    hygiene.addFinalizer(store.of(stored), OURS);
    assertThat(live(stored).getFinalizers()).containsExactly(THEIRS, OURS);

    restarted().removeFinalizer(store.of(live(stored)), OURS);
    assertThat(live(stored).getFinalizers()).containsExactly(THEIRS);
  }

  @Test
  void aFinalizerThatNoManagerOwnsIsKeptWhenTheCopyLacksIt() {
    var claim =
        applyAs(
            "flux",
            a.of(
                PersistentVolumeClaim.class,
                "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"));

    claim.getMetadata().setFinalizers(null);

    hygiene.addFinalizer(claim, OURS);

    assertThat(live(claim).getFinalizers()).containsExactly("kubernetes.io/pvc-protection", OURS);
  }

  @ParameterizedTest
  @EnumSource(names = {"NAME_ONLY", "WITH_UID", "WITHOUT_MANAGED_FIELDS"})
  void noFinalizerIsAddedToATerminatingObjectWhoseCopyLacksTheDeletionTimestamp(Store store) {
    var stored = withMetadata("{finalizers: [%s]}".formatted(OURS));
    delete(stored);

    assertThat(hygiene.addFinalizer(store.of(live(stored)), OURS)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void labelsAndAnnotationsAreRemoved(Store store) {
    var stored = withMetadata("{labels: {a: b, c: d}, annotations: {e: f}}");

    hygiene.removeLabels(store.of(stored), "a");
    restarted().removeAnnotations(store.of(live(stored)), "e");

    assertThat(live(stored).getMetadata().getLabels()).containsOnlyKeys("c");
    assertThat(live(stored).getMetadata().getAnnotations()).isEmpty();
    assertThat(listener.restarts).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aDroppedStatusFieldIsRemoved(Store store) {
    var stored =
        hygiene
            .applyStatus(applyAs("flux", a.deployment()), Map.of("replicas", 1, "readyReplicas", 1))
            .resource();

    restarted().applyStatus(store.of(stored), Map.of("replicas", 1));

    assertThat(live(stored).getStatus().getReadyReplicas()).isNull();
    assertThat(listener.restarts).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void anApplyNeitherRollsNorResetsWhatIsLeftToOthers(Store store) {
    var before =
        hygiene
            .apply(Fixtures.scaled(Fixtures.stamped(a.deployment(), "1"), 3), null, hash("a"))
            .resource();
    var desired = a.deployment();
    desired.getSpec().setMinReadySeconds(5);

    var after =
        operator()
            .leaveToOthers(".spec.replicas")
            .build()
            .apply(desired, store.of(before), hash("a"))
            .resource();

    assertThat(after.getSpec().getMinReadySeconds()).isEqualTo(5);
    assertThat(after.getSpec().getReplicas()).isEqualTo(3);
    assertThat(after.getSpec().getTemplate()).isEqualTo(before.getSpec().getTemplate());
  }

  @ParameterizedTest
  @EnumSource
  void recordBaselineDoesNotOverwriteAStoredBaselineThatTheCopyLacks(Store store) {
    var stored = hygiene.apply(a.deployment(), null, hash("a")).resource();
    Hygiene restarted = restarted();

    assertThat(writtenBy(() -> restarted.recordBaseline(store.of(stored), hash("b")))).isEmpty();
    assertThat(
            restarted.apply(a.deployment(), store.of(stored), hash("b")).restart().shouldRestart())
        .isTrue();
  }

  @Test
  void aCopyWithoutManagedFieldsCostsOneReadPerResourceVersion() {
    var stripped = withMetadata("{finalizers: [%s], labels: {a: b}}".formatted(OURS));
    stripped.getMetadata().setManagedFields(null);
    Runnable reconcile =
        () ->
            hygiene.addLabels(hygiene.addFinalizer(stripped, OURS).orElseThrow(), Map.of("a", "b"));

    assertThat(sentBy(reconcile)).extracting(RequestLog.Request::method).containsExactly("GET");
    advanceClock(Duration.ofHours(1));
    assertThat(sentBy(reconcile)).isEmpty();
  }

  @Test
  void theUpdateFilterPassesANewVersionWhenTheCopiesAreTooReducedToCompare() {
    var before = applyAs("flux", a.deployment());
    var after = setImage("ci", before, "app:2");
    UpdateFilter filter = UpdateFilter.create();

    assertThat(filter.isMeaningful(Store.WITH_UID.of(before), Store.WITH_UID.of(after))).isTrue();
    assertThat(filter.isMeaningful(Store.WITH_UID.of(after), Store.WITH_UID.of(after))).isFalse();
  }

  @Test
  void aSettledWorkloadIsReturnedWithItsTemplateWhenTheCacheStripsThat() {
    RestartHash hash = RestartHash.builder().add("mode", "fast").build();
    Deployment stored = hygiene.apply(a.deployment(), null, hash).resource();
    hygiene.apply(a.deployment(), stored, hash);
    Deployment stripped = new DeploymentBuilder(stored).withSpec(null).build();

    assertThat(hygiene.apply(a.deployment(), stripped, hash).resource().getSpec())
        .isEqualTo(stored.getSpec());
  }
}
