package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays cases that were recorded from a real kube-apiserver through the planner, with no server.
 * The cases are in the test resources, and {@code planner/README.md} there describes their format.
 *
 * <p>To add a case, write it without a {@code recorded} block. To accept another decision in a
 * case, delete its block. Then run {@link PlannerCaseRecorder}, and review what it wrote:
 *
 * <pre>mvn -Dquick -pl hygiene-fabric8 -am test -Dtest=PlannerCaseRecorder</pre>
 *
 * <p>Add {@code -Drecord=all} to record every case again.
 */
class PlannerCasesTest {
  static Stream<PlannerCase> cases() {
    return PlannerCase.FILES.stream()
        .flatMap(
            file -> PlannerCase.parseAll(TestData.resource("planner/" + file + ".yaml")).stream());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void thePlannerDecidesAsRecorded(PlannerCase testCase) {
    List<Map<String, Object>> calls = testCase.calls();
    List<Map<String, Object>> recorded = TestData.maps(testCase.data().get("recorded"));
    assertThat(recorded).as("the recorded calls of: %s", testCase).hasSameSizeAs(calls);

    PlannerAdapter planner = new PlannerAdapter(testCase);
    Map<String, Object> decided = null;
    for (int i = 0; i < calls.size(); i++) {
      Map<String, Object> call = recorded.get(i);
      decided =
          planner.call(
              calls.get(i),
              call.get("live"),
              (Long) call.get("now"),
              (question, request) -> answer(testCase, call, question));
    }
    Map<String, Object> last = recorded.get(calls.size() - 1);
    if (decided.get("decision").equals("write")) {
      Object reply = answer(testCase, last, "write");
      decided.putAll(repeatLastCall(testCase, planner, reply, (Long) last.get("now")));
    }

    assertThat(TestData.leaves(decided))
        .as(testCase.name())
        .containsExactlyInAnyOrderEntriesOf(TestData.leaves(testCase.data().get("expected")));
  }

  /**
   * What the same call decides first on the reply, in this run of the operator and in a new one.
   */
  static Map<String, Object> repeatLastCall(
      PlannerCase testCase, PlannerAdapter planner, Object reply, long now) {
    Map<String, Object> call = testCase.steps().get(testCase.steps().size() - 1);
    return TestData.merge(
        Map.of("nextCall", planner.firstDecision(call, reply, now)),
        Map.of(
            "nextCallAfterRestart", new PlannerAdapter(testCase).firstDecision(call, reply, now)));
  }

  private static Object answer(PlannerCase testCase, Map<String, Object> call, String question) {
    if (question.equals("schema")) {
      return TestData.parse(TestData.resource("planner/gadget-openapi.yaml"));
    }
    assertThat(call.keySet())
        .as("%s: the planner needs an answer to '%s', which was not recorded", testCase, question)
        .contains(question);
    Object answer = call.get(question);
    return answer != null && PlannerCase.RELATIVE_TO_LIVE.contains(question)
        ? TestData.merge(call.get("live"), answer)
        : answer;
  }
}
