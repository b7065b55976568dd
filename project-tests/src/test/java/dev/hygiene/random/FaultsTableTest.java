package dev.hygiene.random;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps benchmarks/faults.tsv in step with the code, between the long runs of put-faults-back. */
class FaultsTableTest {
  static List<String> rows() throws IOException {
    return Files.readAllLines(Path.of("../benchmarks/faults.tsv")).stream()
        .filter(row -> !row.startsWith("#"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("rows")
  void theTextThatARowReplacesOccursExactlyOnceInItsFile(String row) {
    String[] columns = row.split("\t", -1);

    assertThat(columns).hasSize(5);
    assertThat(columns[1]).isIn("histories", "edits");
    assertThat(sourceOf(columns[2]))
        .content(UTF_8)
        .withFailMessage(
            "Update the row \"%s\" of faults.tsv: %s must contain this exactly once: %s",
            columns[0], columns[2], columns[3])
        .containsOnlyOnce(columns[3]);
  }

  /** For example, core/plan/Live.java is in the package dev.hygiene.core.internal.plan. */
  private static Path sourceOf(String file) {
    String root = file.endsWith(".java") ? "java" : "resources";
    String[] parts = file.split("/", 2);
    return Path.of(
        "../hygiene-%1$s/src/main/%2$s/dev/hygiene/%1$s/internal".formatted(parts[0], root),
        parts[1]);
  }
}
