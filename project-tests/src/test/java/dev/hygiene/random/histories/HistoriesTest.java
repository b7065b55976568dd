package dev.hygiene.random.histories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.random.histories.History.Step;
import dev.hygiene.test.ControlPlane;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoriesTest {
  @Test
  void noRandomHistoryMissesAChangeLosesDataOrCausesANeedlessRoll() {
    assertThat(Histories.play(ControlPlane.shared(), 0, 30, options -> options, new Tally(), true))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, 0", "false, 1"})
  void aDroppedConditionMayStayOnlyIfItIsOlderThanTheSharingOfItsList(
      boolean sharedFirst, int excused) {
    var othersWrite = new Step(Action.WRITE_OWN_CONDITION, 12);
    var reconcile = new Step(Action.CATCH_UP_AND_RECONCILE, 0);
    var wantDegraded = new Step(Action.WANT_STATUS, 0);
    var dropDegraded = new Step(Action.WANT_STATUS, 12);
    List<Step> steps =
        List.of(
            reconcile,
            sharedFirst ? othersWrite : reconcile,
            wantDegraded,
            reconcile,
            new Step(Action.RESTART_OPERATOR, 0),
            dropDegraded,
            new Step(Action.WRITE_OWN_CONDITION, 13));
    var history = new History(0, InformerStore.WHOLE, false, false, false, Set.of(), steps);
    Tally tally = new Tally();

    assertThat(Histories.play(ControlPlane.shared(), history, tally)).isEmpty();
    assertThat(tally.toString()).contains(" " + excused + " dropped conditions");
  }

  @Test
  void anOperatorThatMissesChangesIsCaughtAndItsHistoryIsShrunk() {
    var fault =
        Histories.play(
            ControlPlane.shared(),
            3,
            1,
            options -> options.leaveToOthers(".data"),
            new Tally(),
            true);

    assertThat(fault.orElseThrow().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("seed 3: "),
            line -> assertThat(line).startsWith("  WANT_CONFIG"),
            line -> assertThat(line).contains("the operator reconciles"),
            line -> assertThat(line).startsWith("The ConfigMap: expected"));
  }
}
