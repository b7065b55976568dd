package dev.hygiene.core.internal.children;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.children.ChildrenPlanner.Action;
import dev.hygiene.core.internal.children.ChildrenPlanner.Listed;
import dev.hygiene.core.internal.children.ChildrenPlanner.Progress;
import dev.hygiene.core.internal.children.ChildrenPlanner.Unlisted;
import dev.hygiene.core.internal.children.ChildrenPlanner.Verb;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order in which an owner's children are written and deleted, planned without a server. */
class ChildrenPlannerTest {
  private static final ObjectRef CONFIG = new ObjectRef("v1", "ConfigMap", "shop", "config");
  private static final ObjectRef SERVICE = new ObjectRef("v1", "Service", "shop", "service");
  private static final ObjectRef WEB = new ObjectRef("apps/v1", "Deployment", "shop", "web");

  /** The listed children: a Deployment, the ConfigMap that it reads, and a Service. */
  private static List<Listed> listed(Progress web, Progress config, Progress service) {
    return List.of(
        new Listed(WEB, 4, List.of(CONFIG), Gate.OPEN, web),
        new Listed(CONFIG, 2, List.of(), Gate.OPEN, config),
        new Listed(SERVICE, 2, List.of(), Gate.OPEN, service));
  }

  /** The same answers for every child. */
  private record Known(boolean exist, boolean ready) implements ChildrenPlanner.Facts {
    @Override
    public boolean exists(ObjectRef child) {
      return exist;
    }

    @Override
    public boolean isReady(ObjectRef child) {
      return ready;
    }
  }

  private static String describe(List<Action> plan) {
    return plan.stream()
        .map(action -> action.verb() + " " + action.child().name())
        .collect(joining(" + "));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      PENDING,    PENDING,   PENDING, ,      WRITE config + WRITE service
      PENDING,    WRITTEN,   FAILED,  ,      WRITE web
      PENDING,    FAILED,    WRITTEN, ,      WAIT web
      UNPREPARED, PENDING,   PENDING, ,      WAIT config + WRITE service
      PENDING,    IMMUTABLE, PENDING, ,      WRITE service
      PENDING,    IMMUTABLE, WRITTEN, ,      RECREATE config
      PENDING,    IMMUTABLE, FAILED,  ,      WAIT config
      PENDING,    WRITTEN,   WRITTEN, newer, WAIT web
      WRITTEN,    WRITTEN,   WRITTEN, ,      ''
      """)
  void theNextWritesDependOnTheProgressOfEachChild(
      Progress web, Progress config, Progress service, String objection, String expected) {
    assertThat(
            describe(
                ChildrenPlanner.writes(
                    listed(web, config, service), new Known(true, true), objection)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      WRITTEN,   ,     false, 0, ,      DELETE
      WRITTEN,   data, false, 0, ,      KEEP
      WRITTEN,   ,     false, 3, ,      KEEP
      WRITTEN,   ,     false, 0, newer, KEEP
      HELD_BACK, ,     false, 0, ,      KEEP
      GATED,     ,     false, 0, ,      KEEP
      GATED_UNCHANGED, , false, 0, ,    DELETE
      FAILED,    ,     false, 0, ,      KEEP
      FAILED,    ,     true,  0, ,      DELETE
      FAILED,    data, true,  0, ,      KEEP
      """)
  void anUnlistedChildIsDeletedOnlyIfNoSafetyRuleKeepsIt(
      Progress service,
      String data,
      boolean blocks,
      int deletions,
      String objection,
      Verb expected) {
    var old = new Unlisted(new ObjectRef("v1", "Service", "shop", "old"), data, blocks, deletions);

    assertThat(
            ChildrenPlanner.deletions(
                listed(Progress.WRITTEN, Progress.WRITTEN, service),
                List.of(old),
                new Usage(),
                objection))
        .singleElement()
        .extracting(Action::verb)
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      admission webhook denied: host is already defined in ingress shop/old     | true
      admission webhook denied: host is already defined in ingress shop/old-2   | false
      admission webhook denied: host is already defined in ingress my-shop/old  | false
      exceeded quota: q, requested: count/ingresses.networking.k8s.io=1, used: 2 | true
      exceeded quota: q, requested: requests.storage=1Gi, used: 2               | false
      """)
  void anOldChildCountsAsABlockerOnlyIfTheServersErrorPointsToIt(String refusal, boolean blocks) {
    var old = new ObjectRef("networking.k8s.io/v1", "Ingress", "shop", "old");

    assertThat(Blockers.blocks(old, Map.of(), Map.of(), refusal)).isEqualTo(blocks);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
      after,        PENDING,         true,  true,  WRITE web
      after,        IMMUTABLE,       true,  true,  RECREATE web
      after,        WRITTEN,         true,  true,  WRITE service
      after,        WRITTEN,         true,  false, HOLD service
      after,        FAILED,          true,  true,  HOLD service
      after,        GATED_UNCHANGED, true,  true,  HOLD service
      createdAfter, WRITTEN,         false, false, HOLD service
      createdAfter, WRITTEN,         true,  false, WRITE service
      createdAfter, FAILED,          true,  false, WRITE service
      """)
  void aGateOpensOnlyForAChildThatIsWrittenAndReady(
      String option, Progress web, boolean exist, boolean ready, String expected) {
    Gate gate =
        option.equals("after")
            ? new Gate(List.of(WEB), List.of(), null)
            : new Gate(List.of(), List.of(WEB), null);
    List<Listed> listed =
        List.of(
            new Listed(SERVICE, 2, List.of(), gate, Progress.PENDING),
            new Listed(WEB, 4, List.of(), Gate.OPEN, web));

    assertThat(describe(ChildrenPlanner.writes(listed, new Known(exist, ready), null)))
        .isEqualTo(expected);
  }

  @Test
  void aCycleIsNamedWithoutTheChildrenThatOnlyWaitForIt() {
    Map<ObjectRef, List<ObjectRef>> predecessors = new LinkedHashMap<>();
    predecessors.put(SERVICE, List.of(WEB));
    predecessors.put(WEB, List.of(CONFIG));
    assertThat(Gate.cycleIn(predecessors)).isEmpty();

    predecessors.put(CONFIG, List.of(WEB));
    assertThat(Gate.cycleIn(predecessors)).containsExactly(WEB, CONFIG, WEB);
  }
}
