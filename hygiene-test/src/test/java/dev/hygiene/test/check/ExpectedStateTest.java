package dev.hygiene.test.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What may differ from two undisturbed runs, in each of which one annotation has another key. */
class ExpectedStateTest {
  private final ExpectedState expected =
      new ExpectedState(annotated("fixed", "uid-1"), annotated("fixed", "uid-2"));

  @Test
  void aKeyThatDiffersInEachRunMayDifferAgain() {
    assertThat(expected.mismatchesIn(annotated("fixed", "uid-3"))).isEmpty();
  }

  @Test
  void itMustStillBeThere() {
    assertThat(expected.mismatchesIn(annotated("fixed")))
        .singleElement()
        .asString()
        .contains("uid-1", "is missing");
  }

  @Test
  void itExcusesNoFurtherKey() {
    assertThat(expected.mismatchesIn(annotated("fixed", "uid-3", "extra")))
        .anyMatch(line -> line.contains("extra") && line.contains("should not be"));
  }

  @Test
  void itExcusesNoOtherMissingKey() {
    assertThat(expected.mismatchesIn(annotated("uid-3")))
        .singleElement()
        .asString()
        .contains("fixed", "is missing");
  }

  @Test
  void aRestartBaselineIsComparedWithoutItsNotes() {
    ClusterState plain = withBaseline("v1:{\"inputs\":{\"a\":\"1\"}}");
    ExpectedState same = new ExpectedState(plain, plain);

    assertThat(
            same.mismatchesIn(
                withBaseline("v1:{\"inputs\":{\"a\":\"1\"},\"notes\":{\"oldPods\":true}}")))
        .isEmpty();
    assertThat(same.mismatchesIn(withBaseline("v1:{\"inputs\":{\"a\":\"2\"}}"))).hasSize(1);
  }

  private static ClusterState withBaseline(String baseline) {
    return stateWith(new HashMap<>(Map.of("hygiene.dev/restart-inputs", baseline)));
  }

  private static ClusterState annotated(String... keys) {
    Map<String, Object> annotations = new HashMap<>();
    List.of(keys).forEach(key -> annotations.put(key, "value"));
    return stateWith(annotations);
  }

  private static ClusterState stateWith(Map<String, Object> annotations) {
    Map<String, Object> object = new HashMap<>(Map.of("apiVersion", "v1", "kind", "ConfigMap"));
    object.put("metadata", new HashMap<>(Map.of("name", "web", "annotations", annotations)));
    return ClusterState.of(List.of(object), List.of());
  }
}
