package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  private static Map<String, Object> only(Condition... conditions) {
    return Map.of("conditions", List.of(conditions));
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void anotherControllersConditionStaysWithoutBeingCarriedOverAlsoAcrossRestarts(
      boolean keyed, boolean bare) {
    var resource = gadget(keyed);
    BiConsumer<Hygiene, String> report =
        (operator, reason) -> {
          Condition ready = condition("Ready", "False", reason);
          operator.applyStatus(live(resource), bare ? ready : only(ready));
        };
    report.accept(hygiene, "A");
    set(
        Hygiene.create(admin, "other-controller"),
        live(resource),
        condition("example.com/Synced", "True", "Theirs"));
    assertThat(
            writtenBy(
                () ->
                    Stream.of(hygiene, restarted())
                        .forEach(operator -> report.accept(operator, "A"))))
        .isEmpty();

    report.accept(hygiene, "B");
    report.accept(hygiene, "C");
    report.accept(restarted(), "D");

    assertThat(reasons(resource)).isEqualTo(Map.of("Ready", "D", "example.com/Synced", "Theirs"));
    assertThat(writtenBy(() -> report.accept(restarted(), "D"))).isEmpty();
    assertThat(live(resource).getMetadata().getAnnotations().values())
        .containsExactlyInAnyOrderElementsOf(
            keyed
                ? List.of()
                : List.of(
                    "v1:Ready=ours,example.com%2FSynced=theirs", "v1:example.com%2FSynced=ours"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConditionOfOurOwnThatIsLeftOutIsRemovedAlsoAfterARestart(boolean keyed) {
    Condition ready = condition("Ready", "True", "A");
    var resource =
        set(
            Hygiene.create(admin, "other-controller"),
            gadget(keyed),
            condition("Theirs", "True", "A"));
    hygiene.applyStatus(resource, only(ready, condition("Error", "True", "A")));

    restarted().applyStatus(live(resource), only(ready));

    assertThat(reasons(resource)).containsOnlyKeys("Theirs", "Ready");
  }

  /** An atomic list with Ready and Error of ours, which another controller has written last. */
  private GenericKubernetesResource sharedAndLastWrittenByOthers() {
    Hygiene other = Hygiene.create(admin, "other-controller");
    var resource = set(other, gadget(false), condition("Theirs", "True", "A"));
    resource = set(hygiene, resource, condition("Ready", "True", "A"));
    resource = set(hygiene, resource, condition("Error", "True", "A"));
    return set(other, resource, condition("Theirs", "True", "B"));
  }

  private static Map<String, Object> withoutError(GenericKubernetesResource resource) {
    return Map.of(
        "conditions",
        conditionsOf(resource).stream().filter(it -> !it.getType().equals("Error")).toList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestartedOperatorDropsItsConditionFromAListThatAnotherControllerWroteLast(boolean carries) {
    var resource = sharedAndLastWrittenByOthers();

    restarted()
        .applyStatus(
            resource, carries ? withoutError(resource) : only(condition("Ready", "True", "A")));

    assertThat(reasons(resource)).isEqualTo(Map.of("Ready", "A", "Theirs", "B"));
  }

  @Test
  void aConditionIsStillDroppedIfTheOperatorDiesBeforeItsWrite() {
    var resource = sharedAndLastWrittenByOthers();
    try (var dying =
        WithOwner.clientThatFails(request -> request.uri().getPath().endsWith("/status"))) {
      assertThatThrownBy(
              () -> Hygiene.create(dying, MANAGER).applyStatus(resource, withoutError(resource)))
          .isInstanceOf(KubernetesClientException.class);
    }
    assertThat(live(resource).getMetadata().getAnnotations())
        .containsValue("v1:Ready=ours,d763c0ea=dropped");

    restarted().applyStatus(live(resource), withoutError(resource));

    assertThat(reasons(resource)).containsOnlyKeys("Ready", "Theirs");
  }

  @Test
  void anotherControllerCanTakeOverATypeThatWeHaveDropped() {
    var resource = sharedAndLastWrittenByOthers();
    hygiene.applyStatus(resource, withoutError(resource));
    set(Hygiene.create(admin, "other-controller"), live(resource), condition("Error", "True", "B"));

    restarted().applyStatus(live(resource), only(condition("Ready", "True", "C")));

    assertThat(reasons(resource)).isEqualTo(Map.of("Ready", "C", "Theirs", "B", "Error", "B"));
  }

  @Test
  void aConditionIsStillDroppedIfAnotherControllerWritesFirst() {
    Condition ready = condition("Ready", "True", "A");
    Condition error = condition("Error", "True", "A");
    var stale = hygiene.applyStatus(gadget(false), only(ready, error)).resource();
    Hygiene restarted = restarted();
    restarted.applyStatus(stale, only(ready, error));
    set(Hygiene.create(admin, "other-controller"), stale, condition("Theirs", "True", "A"));

    restarted.applyStatus(stale, only(ready));

    assertThat(reasons(stale)).containsOnlyKeys("Ready", "Theirs");
  }

  @Test
  void aListThatOnlyWeWriteGetsNoAnnotation() {
    Condition ready = condition("Ready", "True", "A");
    var resource = gadget(false);

    assertThat(
            writtenBy(
                () -> {
                  hygiene.applyStatus(resource, only(ready, condition("Error", "True", "A")));
                  restarted().applyStatus(live(resource), only(ready));
                }))
        .hasSize(2)
        .allMatch(write -> write.path().endsWith("/status"));
    assertThat(reasons(resource)).containsOnlyKeys("Ready");
  }

  @Test
  void oneConditionChangesNoOtherFieldOrConditionAndKeepsItsTransitionTime() {
    String api = Fixtures.newApi();
    PLANE.installCrd(Fixtures.gadgetCrd(api, WithOwner.SCHEMALESS, WithOwner.SCHEMALESS));
    var resource = createAs("user", a.gadget(api, "{}"));
    hygiene.applyStatus(
        resource,
        Map.of(
            "url",
            "here",
            "conditions",
            List.of(condition("Ready", "False", "A"), condition("Backup", "True", "A"))));

    restarted().applyStatus(resource, Conditions.of(resource, "Ready", false, "B", ""));

    assertThat(live(resource).<String>get("status", "url")).isEqualTo("here");
    assertThat(conditionsOf(live(resource)))
        .extracting(Condition::getReason, Condition::getLastTransitionTime)
        .containsExactly(tuple("B", LONG_AGO), tuple("A", LONG_AGO));
  }

  /** A condition class without a reason or a transition time. */
  record Brief(String type, String status, String message) {}

  record OwnStatus(Long observedGeneration, List<Brief> conditions) {}

  @Group("own-conditions.example.com")
  @Version("v1")
  public static final class Gadget extends CustomResource<Void, OwnStatus> implements Namespaced {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void aConditionIsFittedToTheOperatorsOwnConditionClass() {
    String api = "own-conditions.example.com/v1";
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object}",
            "{type: object, properties: {observedGeneration: {type: integer}, conditions: {type: array, items: {type: object, properties: {type: {type: string}, status: {type: string}, message: {type: string}}}}}}"));
    Gadget typed = new Gadget();
    typed.setMetadata(a.gadget(api, "{}").getMetadata());
    Gadget resource = createAs("user", typed);
    Condition ready = hygiene.applyChildren(resource, List.of()).ready();

    hygiene.applyStatus(resource, ready);

    assertThat(live(resource).getStatus())
        .isEqualTo(new OwnStatus(1L, List.of(Conditions.as(Brief.class, ready))));
    assertThat(listener.undeclared).isEmpty();
    assertThat(writtenBy(() -> restarted().applyStatus(live(resource), ready))).isEmpty();
  }

  @Test
  void aConditionThatTheAuthorStopsCarryingOverStaysOnceItsControllerAddsItAgain() {
    Hygiene other = Hygiene.create(admin, "other-controller");
    Condition theirs = condition("Theirs", "True", "A");
    Condition ready = condition("Ready", "True", "A");
    var resource = set(hygiene, set(other, gadget(false), theirs), ready);
    hygiene.applyStatus(resource, only(ready));

    set(other, live(resource), theirs);
    hygiene.applyStatus(live(resource), only(ready));

    assertThat(reasons(resource)).containsOnlyKeys("Ready", "Theirs");
  }
}
