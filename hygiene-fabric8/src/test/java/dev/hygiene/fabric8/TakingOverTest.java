package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.field.Ownership;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Service;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The option {@code adoptFrom}, which takes over an earlier field manager's fields and removes
 * those that desired does not set.
 */
class TakingOverTest extends OnRealServer {
  private static final String OLD = "old-operator";

  private final Hygiene adopting = operator().adoptFrom(OLD, "kubectl-client-side-apply").build();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDroppedFieldIsPreviewedRemovedAndReportedWhileOthersFieldsStay(boolean created) {
    var old = a.config("{kept: a, dropped: b}");
    var live =
        patchAs("user", created ? createAs(OLD, old) : applyAs(OLD, old), "data: {theirs: c}");
    var desired = a.config("{kept: a}");

    Drift preview = adopting.drift(desired, live);
    var result = adopting.apply(desired, live);

    assertThat(preview.changes())
        .filteredOn(change -> change.kind() == Change.Kind.REMOVED)
        .singleElement()
        .hasToString(".data.dropped removed, was \"b\" (last written by old-operator)");
    assertThat(result.changes()).isEqualTo(preview.changes());
    assertThat(result.adoptedFrom()).containsExactly(OLD);
    assertThat(result.resource().getData()).containsOnlyKeys("kept", "theirs");
    assertThat(managersOf(result.resource())).containsExactlyInAnyOrder(MANAGER, "user");
    assertThat(sentBy(() -> operator().adoptFrom(OLD).build().apply(desired, result.resource())))
        .isEmpty();
  }

  @Test
  void fieldsAreTakenOverEvenAfterAnEarlierApplyWithoutTheOption() {
    createAs(OLD, a.config("{kept: a, dropped: b}"));
    assertThat(hygiene.apply(a.config("{kept: z}")).resource().getData()).containsKey("dropped");

    assertThat(adopting.apply(a.config("{kept: z}")).resource().getData()).containsOnlyKeys("kept");
  }

  @Test
  void fieldsWrittenUnderTheOldManagerNameAfterTheTakeoverAreKept() {
    createAs(OLD, a.config("{kept: a}"));
    adopting.apply(a.config("{kept: a}"));
    patchAs(OLD, a.config("{}"), "{metadata: {labels: {by: another-program}}, data: {theirs: b}}");

    var after = operator().adoptFrom(OLD).build().apply(a.config("{kept: z}"));

    assertThat(after.adoptedFrom()).isEmpty();
    assertThat(after.resource().getData()).containsKey("theirs");
  }

  @Test
  void finalizersAndOwnerReferencesAreNeverTakenOver() {
    createAs(
        OLD,
        a.of(
            ConfigMap.class,
            "{metadata: {name: config, finalizers: [example.com/x], ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]}, data: {a: b}}"));

    var after = adopting.apply(a.config("{a: c}")).resource();

    assertThat(after.getFinalizers()).containsExactly("example.com/x");
    assertThat(after.getMetadata().getOwnerReferences()).hasSize(1);
    assertThat(operator().adoptFrom(OLD).build().drift(a.config("{a: c}"), after).changes())
        .isEmpty();
  }

  @Test
  void theTakeoverKeepsAnOldPullPolicyAndRestartAnnotationSoThatNoPodRolls() {
    createAs(OLD, Fixtures.withImage(a.deployment("ports: [{containerPort: 80}]"), "app:latest"));
    setImage(OLD, a.deployment(), "app:1");
    var before =
        patchAs(
            OLD,
            a.deployment(),
            "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: then}}}}");
    assertThat(Fixtures.container(before).getImagePullPolicy()).isEqualTo("Always");

    var result = adopting.apply(a.deployment("ports: [{containerPort: 80}]"));

    assertThat(result.changes()).noneMatch(change -> change.kind().altersValue());
    assertThat(result.resource().getSpec()).isEqualTo(before.getSpec());
    assertThat(
            operator()
                .adoptFrom(OLD)
                .build()
                .drift(a.deployment("ports: [{containerPort: 80}]"), result.resource())
                .changes())
        .isEmpty();
  }

  @Test
  void aServiceKeepsWhatTheServerAssigned() {
    Service desired =
        a.of(Service.class, "{metadata: {name: web}, spec: {type: NodePort, ports: [{port: 80}]}}");
    var before = createAs(OLD, desired);

    assertThat(adopting.apply(desired).resource().getSpec()).isEqualTo(before.getSpec());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theOldManagersStatusFieldsAreTakenOver(boolean objectFirst) {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {a: {type: string}}}",
            "{type: object, additionalProperties: {type: string}}"));
    var live =
        patchStatusAs(OLD, createAs(OLD, a.gadget(api, "{a: b}")), "{phase: Ready, legacy: x}");
    if (objectFirst) {
      live = adopting.apply(a.gadget(api, "{a: b}"), live).resource();
      assertThat(managersOf(live)).containsOnly(MANAGER);
    }

    var after = adopting.applyStatus(live, Map.of("phase", "Ready")).resource();

    assertThat(after.getAdditionalProperties())
        .containsEntry("status", Map.of("phase", "Ready"))
        .containsEntry("spec", Map.of("a", "b"));
  }

  @Test
  void aFieldWrittenByAnotherManagerDuringTheTakeoverIsKept() throws IOException {
    createAs(OLD, a.config("{kept: a, dropped: b}"));
    try (var network = new FaultyNetwork(admin, 0)) {
      network.beforeNextWrite(() -> patchAs("user", a.config("{}"), "data: {theirs: c}"));

      var after =
          Hygiene.builder(network.client(), MANAGER)
              .adoptFrom(OLD)
              .build()
              .apply(a.config("{kept: a}"))
              .resource();

      assertThat(after.getData()).containsOnlyKeys("kept", "theirs");
      assertThat(Ownership.of(Models.DEFAULT.tree(after)).pathsOf("user"))
          .containsExactly(FieldPath.of("data", "theirs"));
    }
  }
}
