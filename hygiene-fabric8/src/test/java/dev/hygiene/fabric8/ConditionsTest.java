package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Updating one status condition without disturbing transition times or other controllers'
 * conditions.
 */
class ConditionsTest extends OnRealServer {
  private static final String LONG_AGO = "2020-01-01T00:00:00Z";

  private static Condition condition(String type, String status, String reason) {
    return new ConditionBuilder()
        .withType(type)
        .withStatus(status)
        .withReason(reason)
        .withLastTransitionTime(LONG_AGO)
        .build();
  }

  private static List<Condition> conditionsOf(GenericKubernetesResource live) {
    return Trees.list(live.get("status", "conditions")).stream()
        .map(tree -> Fixtures.YAML.convertValue(tree, Condition.class))
        .toList();
  }

  private GenericKubernetesResource set(
      Hygiene writer, GenericKubernetesResource live, Condition condition) {
    return writer
        .applyStatus(live, Map.of("conditions", Conditions.update(conditionsOf(live), condition)))
        .resource();
  }

  @Test
  void lastTransitionTimeChangesOnlyWhenTheStatusChanges() {
    List<Condition> existing =
        List.of(condition("Ready", "True", "A"), condition("Theirs", "False", "B"));

    var same =
        Conditions.update(
            existing, Conditions.of(a.config("{}"), "Ready", true, "C", "still fine"));
    var flipped =
        Conditions.update(existing, Conditions.of(a.config("{}"), "Ready", false, "D", "broken"));

    assertThat(same)
        .extracting(Condition::getReason, Condition::getLastTransitionTime)
        .containsExactly(tuple("C", LONG_AGO), tuple("B", LONG_AGO));
    assertThat(flipped.get(0).getLastTransitionTime()).isGreaterThan(LONG_AGO);
    assertThat(flipped.get(1)).isEqualTo(existing.get(1));
  }

  @Test
  void aHugeMessageIsTruncatedToTheKubernetesLimit() {
    assertThat(Conditions.of(a.config("{}"), "Ready", false, "A", "x".repeat(40_000)).getMessage())
        .hasSizeBetween(32_000 - 3, 32_768);
  }

  private GenericKubernetesResource gadget(boolean keyed) {
    String api = Fixtures.newApi();
    String list =
        "{type: array, %s items: {type: object, required: [type], properties: {type: {type: string}}, x-kubernetes-preserve-unknown-fields: true}}"
            .formatted(
                keyed ? "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type]," : "");
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api, "{type: object}", "{type: object, properties: {conditions: %s}}".formatted(list)));
    return applyAs("flux", a.gadget(api, "{}"));
  }

  private Map<String, String> reasons(GenericKubernetesResource resource) {
    return conditionsOf(live(resource)).stream()
        .collect(Collectors.toMap(Condition::getType, Condition::getReason));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void othersChangesToConditionsSurviveOurWriteFromAStaleCopy(boolean keyed) {
    Hygiene other = Hygiene.create(admin, "other-controller");
    var theirs =
        set(
            other,
            set(other, gadget(keyed), condition("Changed", "False", "Old")),
            condition("Removed", "True", "Old"));
    var stale = set(hygiene, theirs, condition("Ready", "False", "A"));
    other.applyStatus(
        stale,
        Map.of(
            "conditions",
            List.of(
                condition("Changed", "True", "New"),
                conditionsOf(stale).get(2),
                condition("Added", "True", "New"))));

    // By the second and third write, our manager owns the list. The third write sets the condition
    // that the stale copy already shows.
    for (String reason : List.of("B", "C", "A")) {
      set(hygiene, stale, condition("Ready", "False", reason));
      assertThat(reasons(stale))
          .isEqualTo(Map.of("Ready", reason, "Changed", "New", "Added", "New"));
    }
    var current = live(stale);
    assertThat(sentBy(() -> set(restarted(), current, condition("Ready", "False", "A")))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void writingFromACopyWithoutStatusKeepsOtherConditionsAndTransitionTimes(boolean keyed) {
    var stored =
        set(
            hygiene,
            set(
                Hygiene.create(admin, "other-controller"),
                gadget(keyed),
                condition("Theirs", "True", "A")),
            condition("Ready", "True", "A"));
    stored.getAdditionalProperties().remove("status");

    assertThat(
            writtenBy(
                () ->
                    set(
                        restarted(),
                        stored,
                        Conditions.of(a.config("{}"), "Ready", true, "A", null))))
        .isEmpty();
    set(restarted(), stored, condition("Ready", "False", "B"));
    assertThat(reasons(stored)).isEqualTo(Map.of("Ready", "B", "Theirs", "A"));
  }

  @Test
  void aConditionThatAStrippedCopyKeptIsDroppedByAWholeCopyOfTheSameVersion() {
    String api = Fixtures.newApi();
    PLANE.installCrd(Fixtures.gadgetCrd(api, WithOwner.SCHEMALESS, WithOwner.SCHEMALESS));
    Condition ready = condition("Ready", "True", "A");
    var whole =
        hygiene
            .applyStatus(
                createAs("user", a.gadget(api, "{}")),
                Map.of("conditions", List.of(ready, condition("Old", "True", "B"))))
            .resource();
    Hygiene restarted = restarted();
    var stripped = Fixtures.YAML.clone(whole);
    stripped.getAdditionalProperties().remove("status");
    Map<String, Object> status = Map.of("conditions", List.of(ready));
    assertThat(conditionsOf(restarted.applyStatus(stripped, status).resource())).hasSize(2);

    restarted.applyStatus(whole, status);

    assertThat(conditionsOf(live(whole))).containsExactly(ready);
  }
}
