package dev.hygiene.core.internal.children;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.children.ChildrenPlanner.Action;
import dev.hygiene.core.internal.children.ChildrenPlanner.Listed;
import dev.hygiene.core.internal.children.ChildrenPlanner.Progress;
import dev.hygiene.core.internal.children.ChildrenPlanner.Unlisted;
import dev.hygiene.core.internal.children.ChildrenPlanner.Verb;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.List;
import java.util.Map;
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
        new Listed(WEB, 4, List.of(CONFIG), web),
        new Listed(CONFIG, 2, List.of(), config),
        new Listed(SERVICE, 2, List.of(), service));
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
    assertThat(describe(ChildrenPlanner.writes(listed(web, config, service), objection)))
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
}
