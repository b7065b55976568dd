package dev.hygiene.benchmarks.histories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class HistoriesTest {
  @Test
  void thePromiseHoldsUnderRandomHistories() {
    assertThat(Histories.play(ControlPlane.shared(), 0, 30, options -> options, new Tally()))
        .isEmpty();
  }

  @Test
  void anOperatorThatMissesChangesIsCaughtAndItsHistoryIsShrunk() {
    var fault =
        Histories.play(
            ControlPlane.shared(), 3, 1, options -> options.leaveToOthers(".data"), new Tally());

    assertThat(fault.orElseThrow().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("seed 3: "),
            line -> assertThat(line).startsWith("  WANT_CONFIG"),
            line -> assertThat(line).contains("the operator reconciles"),
            line -> assertThat(line).startsWith("The ConfigMap: expected"));
  }

  @Test
  void eachFaultThatCanBePutBackStillFitsTheCode() throws IOException {
    assertThat(
            Files.readAllLines(Path.of("faults.tsv")).stream()
                .skip(1)
                .map(row -> row.split("\t", -1)))
        .isNotEmpty()
        .allSatisfy(
            row -> {
              assertThat(row).hasSize(5);
              assertThat(row[1]).isIn("histories", "edits");
              assertThat(internal(row[2])).content(UTF_8).containsOnlyOnce(row[3]);
            });
  }

  private static Path internal(String file) {
    String root = file.endsWith(".java") ? "java" : "resources";
    String[] parts = file.split("/", 2);
    return Path.of(
        "../hygiene-%1$s/src/main/%2$s/dev/hygiene/%1$s/internal".formatted(parts[0], root),
        parts[1]);
  }
}
