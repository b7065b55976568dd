package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.error.ForeignObjectException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The option {@code adoptDesiredFrom}, which takes over from an earlier field manager only the
 * fields that desired sets.
 */
class TakingOverDesiredTest extends OnRealServer {
  private static final String OLD = "fabric8-kubernetes-client";
  private static final String PROBE = "readinessProbe: {httpGet: {port: 80}}";

  private final Hygiene adopting = adoptingOperator().build();

  private HygieneBuilder adoptingOperator() {
    return operator().adoptDesiredFrom(OLD).failOnConflict();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theTakeoverRemovesNothingAndFieldsDroppedFromDesiredLaterAreRemoved(boolean created) {
    var old = a.config("{kept: a, changed: b, dropped: c, legacy: d}");
    patchAs(
        OLD,
        created ? createAs(OLD, old) : applyAs(OLD, old),
        "{data: {blank: ''}, binaryData: {offsets: NDI=}}");
    var desired = a.config("{kept: a, changed: z, dropped: c}");

    var first = adopting.apply(desired);

    assertThat(first.adoptedFrom()).containsExactly(OLD);
    assertThat(first.toString()).contains("fields taken over from " + OLD);
    assertThat(first.resource().getData()).containsEntry("changed", "z").hasSize(5);
    assertThat(sentBy(() -> adoptingOperator().build().apply(desired, first.resource()))).isEmpty();

    var last = adopting.apply(a.config("{}")).resource();

    assertThat(last.getData()).containsOnlyKeys("legacy", "blank");
    assertThat(last.getBinaryData()).containsEntry("offsets", "NDI=");
    assertThat(listener.warnings).isEmpty();
  }

  @Test
  void anApplicationThatKeepsWritingUnderTheOldManagerNameCausesNoWrite() {
    createAs(OLD, a.config("{kept: a}"));
    adopting.apply(a.config("{kept: a}"));
    var live = patchAs(OLD, a.config("{}"), "{data: {offset: '7'}, binaryData: {more: NDI=}}");

    assertThat(sentBy(() -> adoptingOperator().build().apply(a.config("{kept: a}"), live)))
        .isEmpty();
  }

  @Test
  void aDroppedStructOrItemIsRemovedWithTheDefaultsThatTheOldManagerOwned() {
    String full = PROBE + ", ports: [{containerPort: 80}], env: [{name: A, value: b}]";
    createAs(OLD, a.deployment(full));
    var before =
        patchAs(
            OLD,
            a.deployment(),
            "spec: {template: {spec: {containers: [{name: app, env: [{name: THEIRS, value: c}]}]}}}");

    var first = adopting.apply(a.deployment(full));

    assertThat(first.resource().getSpec()).isEqualTo(before.getSpec());
    assertThat(first.restart().reasons()).isEmpty();

    var container = Fixtures.container(adopting.apply(a.deployment()).resource());

    assertThat(container.getReadinessProbe()).isNull();
    assertThat(container.getPorts()).isEmpty();
    assertThat(container.getEnv()).extracting(EnvVar::getName).containsExactly("THEIRS");
  }

  @Test
  void anObjectWithoutManagedFieldsIsTakenOverInOneCall() {
    createWithoutManagedFields(a.config("{changed: a, dropped: b, theirs: c}"));

    assertThat(adopting.apply(a.config("{changed: z, dropped: b}")).adoptedFrom())
        .containsExactly("before-first-apply");

    assertThat(hygiene.apply(a.config("{changed: z}")).resource().getData())
        .isEqualTo(Map.of("changed", "z", "theirs", "c"));
  }

  @Test
  void anEmptyObjectWithoutManagedFieldsIsTakenOver() {
    createWithoutManagedFields(a.config("{}"));

    assertThat(adopting.apply(a.config("{a: b}")).resource().getData()).containsOnlyKeys("a");
  }

  @Test
  void fieldsThatTheServerAssignedToBeforeFirstApplyAreTakenOver() {
    createWithoutManagedFields(a.config("{dropped: b, theirs: c}"));
    assertThat(managersOf(hygiene.apply(a.config("{dropped: b}")).resource()))
        .contains("before-first-apply");

    adopting.apply(a.config("{dropped: b}"));

    assertThat(adopting.apply(a.config("{}")).resource().getData()).containsOnlyKeys("theirs");
  }

  @Test
  void aForeignObjectWithoutManagedFieldsIsTakenOverOnlyFromBeforeFirstApply() {
    createWithoutManagedFields(a.config("{theirs: c}"));
    var child =
        a.of(
            ConfigMap.class,
            "{metadata: {name: config, ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u, controller: true}]}}");

    assertThatThrownBy(() -> adopting.apply(child)).isInstanceOf(ForeignObjectException.class);
    assertThat(managersOf(live(child))).isEmpty();
    assertThat(
            adoptingOperator()
                .adoptDesiredFrom("before-first-apply")
                .build()
                .apply(child)
                .outcome())
        .isEqualTo(Outcome.UPDATED);
  }

  @Test
  void fieldsOwnedInAnotherApiVersionAreTakenOverEvenIfTheirNamesDiffer() {
    String hpa =
        "{apiVersion: autoscaling/%s, kind: HorizontalPodAutoscaler, metadata: {name: web, labels: {%s}}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5, %s}}";
    String metrics =
        "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]";
    createAs(
        OLD,
        a.generic(
            hpa.formatted(
                "v1", "theirs: x", "minReplicas: 2, targetCPUUtilizationPercentage: 50")));

    adopting.apply(
        a.of(HorizontalPodAutoscaler.class, hpa.formatted("v2", "", "minReplicas: 2, " + metrics)));
    var after =
        adopting.apply(a.of(HorizontalPodAutoscaler.class, hpa.formatted("v2", "", ""))).resource();

    assertThat(after.getSpec().getMinReplicas()).isEqualTo(1);
    assertThat(
            after.getSpec().getMetrics().get(0).getResource().getTarget().getAverageUtilization())
        .isEqualTo(80);
    assertThat(after.getMetadata().getLabels()).containsOnlyKeys("theirs");
  }

  @Test
  void aSecretsKeysThatWereAppliedAsStringDataAreTakenOver() {
    applyAs(OLD, a.secret("stringData: {dropped: a, theirs: b}"));

    adopting.apply(a.secret("stringData: {kept: c, dropped: a}"));

    assertThat(adopting.apply(a.secret("stringData: {kept: c}")).resource().getData())
        .containsOnlyKeys("kept", "theirs");
  }

  @Test
  void aFieldThatIsLeftToOthersIsNotTakenOver() {
    createAs(OLD, Fixtures.scaled(a.deployment(), 3));
    Hygiene leavingReplicas = adoptingOperator().leaveToOthers(".spec.replicas").build();
    leavingReplicas.apply(Fixtures.scaled(a.deployment(), 2));
    var scaled = patchAs(OLD, a.deployment(), "spec: {replicas: 5}");

    assertThat(writtenBy(() -> leavingReplicas.apply(Fixtures.scaled(a.deployment(), 2), scaled)))
        .isEmpty();
  }

  @Test
  void onlyTheStatusFieldsThatWeSetAreTakenOver() {
    String api = Fixtures.newApi();
    String strings = "{type: object, additionalProperties: {type: string}}";
    PLANE.installCrd(Fixtures.gadgetCrd(api, strings, strings));
    var live =
        patchStatusAs(
            OLD, createAs(OLD, a.gadget(api, "{a: b}")), "{phase: Ready, error: x, theirs: z}");

    live = adopting.applyStatus(live, Map.of("phase", "Ready", "error", "x")).resource();
    live = adopting.applyStatus(live, Map.of("phase", "Ready")).resource();

    assertThat(live.getAdditionalProperties())
        .containsEntry("status", Map.of("phase", "Ready", "theirs", "z"));
  }

  @Test
  void extraKeysOfTheOldManagerInAnInputDoNotRoll() {
    createAs(OLD, a.config("{kept: a, offset: '7'}"));
    var before = createAs(OLD, a.deployment());
    var config = a.config("{kept: a}");

    adopting.apply(config);
    var result =
        adopting.apply(a.deployment(), before, RestartHash.builder().add("config", config).build());

    assertThat(result.resource().getSpec()).isEqualTo(before.getSpec());
  }

  @Test
  void adoptFromWarnsOfWhatItRemoves() {
    patchAs(OLD, createAs(OLD, a.config("{kept: a}")), "binaryData: {offsets: NDI=}");
    hygiene.apply(a.config("{kept: a, ours: b}"));

    operator().adoptFrom(OLD).build().apply(a.config("{kept: a}"));

    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains(OLD, ": .binaryData.offsets.", "adoptDesiredFrom")
        .doesNotContain("NDI=");
  }

  private void createWithoutManagedFields(ConfigMap config) {
    assertThat(managersOf(patchAs(OLD, createAs(OLD, config), "metadata: {managedFields: [{}]}")))
        .isEmpty();
  }
}
