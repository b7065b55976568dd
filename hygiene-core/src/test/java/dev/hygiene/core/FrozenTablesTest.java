package dev.hygiene.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.schema.BuiltInTable;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.Table;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Restart hashes on users' clusters depend on these rows. If this fails, undo the edit and add a
 * row with the format "-" instead. Comments and line ends may change.
 */
class FrozenTablesTest {
  @ParameterizedTest
  @CsvSource({
    "metadata/keys.tsv, 28a825cb605321ef05188d8a27a3bfb1",
    "internal/schema/zeros.tsv, b74b2d4b7d81a25eaa350ea7ce18ee05",
    "internal/schema/defaults.tsv, ec99fd301d08dfc935c063e7d385e8b8"
  })
  void theRowsOfFormatOneNeverChange(String table, String digest) {
    List<List<String>> frozen = Table.rows(Table.class, "/dev/hygiene/core/" + table, 1);

    assertThat(HexFormat.of().formatHex(Encoding.digest(frozen), 0, 16)).isEqualTo(digest);
  }

  @Test
  void aRowThatIsNotFrozenIsUnknownToTheFormat() {
    assertThat(BuiltInTable.of(Table.CURRENT).defaults("ServicePort", "targetPort")).isNotEmpty();
    assertThat(BuiltInTable.of(1).defaults("ServicePort", "targetPort")).isEmpty();
  }
}
