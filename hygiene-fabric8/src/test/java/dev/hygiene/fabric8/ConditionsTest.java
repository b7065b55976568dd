package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
  void theTransitionTimeMovesOnlyWhenTheStatusFlips() {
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

  @ParameterizedTest
  @ValueSource(strings = {"", "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type],"})
  void othersConditionsSurviveAStaleCopy(String listType) {
    String api = Fixtures.newApi();
    String list =
        "{type: array, %s items: {type: object, required: [type], properties: {type: {type: string}}, x-kubernetes-preserve-unknown-fields: true}}"
            .formatted(listType);
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api, "{type: object}", "{type: object, properties: {conditions: %s}}".formatted(list)));
    Hygiene other = Hygiene.create(admin, "other-controller");
    var stale =
        set(
            hygiene,
            set(other, applyAs("flux", a.gadget(api, "{}")), condition("Theirs", "False", "Old")),
            condition("Ready", "False", "A"));
    set(
        other,
        set(other, stale, condition("Theirs", "True", "New")),
        condition("More", "True", "New"));

    var after = set(hygiene, stale, condition("Ready", "True", "B"));

    assertThat(conditionsOf(after))
        .extracting(Condition::getType, Condition::getReason)
        .containsExactlyInAnyOrder(
            tuple("Ready", "B"), tuple("Theirs", "New"), tuple("More", "New"));
    assertThat(sentBy(() -> set(restarted(), after, condition("Ready", "True", "B")))).isEmpty();
  }
}
