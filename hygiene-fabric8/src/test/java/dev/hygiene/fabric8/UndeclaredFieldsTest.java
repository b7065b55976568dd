package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Fields that the operator sets and the installed CRD or Kubernetes version does not declare. */
class UndeclaredFieldsTest extends OnRealServer {
  private static final String OUTDATED =
      "{type: object, properties: {phase: {type: string}, nodes: {type: array, items: {type: object, properties: {name: {type: string}}}}}}";
  private static final String CURRENT =
      "{type: object, x-kubernetes-preserve-unknown-fields: true}";

  private final String api = Fixtures.newApi();
  private final List<Duration> requeues = new ArrayList<>();
  private final Hygiene operator =
      operator().requeue((object, delay) -> requeues.add(delay)).build();

  private static Map<String, Object> status(String phase) {
    return Fixtures.tree(
        "{phase: %s, cluster.id: abc, nodes: [{name: a, zone: x}, {name: b, zone: z}]}"
            .formatted(phase));
  }

  @BeforeEach
  void installOutdatedCrd() {
    PLANE.installCrd(Fixtures.gadgetCrd(api, OUTDATED, OUTDATED));
  }

  @Test
  void theDeclaredPartOfAStatusIsStoredAndTheRestIsReportedOnce() {
    var live = applyAs("flux", a.gadget(api, "{}"));

    assertThat(
            writtenBy(
                () ->
                    assertThat(operator.applyStatus(live, status("Ready")).undeclared())
                        .hasSize(2)))
        .as("one refused, one stored")
        .hasSize(2);

    var after = live(live);
    assertThat(after.<Object>get("status"))
        .isEqualTo(Fixtures.tree("{phase: Ready, nodes: [{name: a}, {name: b}]}"));
    assertThat(sentBy(() -> operator.applyStatus(after, status("Ready")))).isEmpty();
    assertThat(sentBy(() -> operator.applyStatus(after, status("Failed")))).hasSize(1);
    assertThat(listener.undeclared)
        .singleElement()
        .extracting(Throwable::getMessage)
        .isEqualTo(
            "Gadget %s/one: .status[\"cluster.id\"], .status.nodes[*].zone is not in the installed CRD, so the server cannot store it. Apply the CRDs of this operator version. Sending it again will not help."
                .formatted(namespace));
  }

  @Test
  void afterTheCrdIsUpdatedTheWholeStatusIsStoredWithoutAnOperatorRestart() {
    var live =
        operator.applyStatus(applyAs("flux", a.gadget(api, "{}")), status("Ready")).resource();
    advanceClock(requeues.get(0));
    operator.applyStatus(live, status("Ready"));
    assertThat(requeues).containsExactly(Duration.ofSeconds(30), Duration.ofSeconds(60));
    assertThat(listener.undeclared).hasSize(1);

    PLANE.installCrd(Fixtures.gadgetCrd(api, CURRENT, CURRENT));
    advanceClock(requeues.get(1));

    var result = operator.applyStatus(live, status("Ready"));
    assertThat(result.undeclared()).isEmpty();
    assertThat(result.resource().<Object>get("status")).isEqualTo(status("Ready"));
  }

  @Test
  void anObjectWithAnUndeclaredFieldIsSentOnceAndRetriedOnlyAfterADelay() {
    var desired = a.gadget(api, "{phase: a, extra: b}");
    Runnable refused =
        () ->
            assertThatThrownBy(() -> operator.apply(desired))
                .isInstanceOfSatisfying(
                    UndeclaredFieldException.class,
                    e -> assertThat(e.paths()).containsExactly(FieldPath.of("spec", "extra")));

    assertThat(writtenBy(refused)).hasSize(1);
    assertThat(sentBy(refused)).isEmpty();

    PLANE.installCrd(Fixtures.gadgetCrd(api, CURRENT, CURRENT));
    advanceClock(requeues.get(0));
    assertThat(operator.apply(desired).outcome()).isEqualTo(Outcome.CREATED);
  }

  @Test
  void anObjectIsAppliedAtOnceWhenTheUndeclaredFieldIsRemoved() {
    assertThatThrownBy(() -> operator.apply(a.deployment("imagePolicy: Always")))
        .hasMessageContaining(
            ".spec.template.spec.containers[name=app].imagePolicy is unknown to this version of Kubernetes");

    assertThat(operator.apply(a.deployment()).outcome()).isEqualTo(Outcome.CREATED);
  }
}
