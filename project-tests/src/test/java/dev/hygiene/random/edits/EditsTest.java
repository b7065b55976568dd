package dev.hygiene.random.edits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import org.junit.jupiter.api.Test;

class EditsTest {
  @Test
  void everyEditEqualsANewObjectOrIsRefusedBecauseTheServerForbidsIt() {
    Report report = Edits.play(ControlPlane.shared(), 0, 150, options -> options, false);

    assertThat(report.faultyPairs()).as("%s", report).isZero();
    assertThat(report.skipped()).isLessThan(5);
    assertThat(report.count(Trial.End.REFUSED)).isPositive();
    assertThat(report.handEdits()).isGreaterThan(45);
  }

  @Test
  void anOperatorThatMissesChangesIsCaught() {
    Report report =
        Edits.play(
            ControlPlane.shared(),
            0,
            30,
            options -> options.leaveToOthers(".spec.template.spec.containers[*].image"),
            false);

    assertThat(report.toString()).contains(".containers[*].image: differs from a fresh object");
  }

  @Test
  void refusingAnEditThatTheServerAllowsIsCaught() {
    Report report =
        Edits.play(ControlPlane.shared(), 0, 30, options -> options.failOnConflict(), false);

    assertThat(report.toString())
        .contains("FieldConflictException for a step that the server allows");
  }
}
