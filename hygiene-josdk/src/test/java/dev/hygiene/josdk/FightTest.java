package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Outcome;
import org.junit.jupiter.api.Test;

/** Backing off when another writer keeps changing a field of a dependent resource. */
class FightTest extends SiteScenario {
  @Test
  void aRepairThatIsHeldBackIsMadeLaterWithoutAnEvent() {
    var reconciler = new Observed();
    start(reconciler);
    scenario.applyYaml(SITE);

    int rounds = 0;
    while (!heldBack(reconciler)) {
      assertThat(++rounds).as("repairs before backing off").isLessThan(10);
      patch(pages(), "{\"data\":{\"index\":\"defaced\"}}");
      await().until(() -> repaired() || heldBack(reconciler));
    }
    await().until(this::repaired);
    scenario.settle().assertRollouts();
  }

  private boolean repaired() {
    return pages().get().getData().get("index").equals("hello");
  }

  private static boolean heldBack(Observed reconciler) {
    return reconciler.results.stream().anyMatch(result -> result.outcome() == Outcome.HELD_BACK);
  }
}
