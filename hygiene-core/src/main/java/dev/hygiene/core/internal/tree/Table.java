package dev.hygiene.core.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Reads the tab-separated tables in the jar. The first column is the first version of the restart
 * hash format that uses the row, or {@code -} if none does. A format never uses later rows, so
 * adding one changes no stored hash.
 */
public final class Table {
  /** Pass this as the format to get every row. */
  public static final int CURRENT = 0;

  private Table() {}

  /** The rows that a hash format uses, without their first column. */
  public static List<List<String>> rows(Class<?> beside, String name, int format) {
    try (InputStream in = requireNonNull(beside.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> List.of(line.split("\t", -1)))
          .filter(row -> format == CURRENT || frozenBy(row.get(0), format))
          .map(row -> row.subList(1, row.size()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean frozenBy(String column, int format) {
    return !column.equals("-") && Integer.parseInt(column) <= format;
  }
}
