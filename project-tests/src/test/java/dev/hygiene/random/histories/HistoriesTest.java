package dev.hygiene.random.histories;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import org.junit.jupiter.api.Test;

class HistoriesTest {
  @Test
  void noRandomHistoryMissesAChangeLosesDataOrCausesANeedlessRoll() {
    assertThat(Histories.play(ControlPlane.shared(), 0, 30, options -> options, new Tally(), true))
        .isEmpty();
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
