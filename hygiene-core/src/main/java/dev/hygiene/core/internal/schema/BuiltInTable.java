package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tables of facts about built-in fields that reflection on a Java model cannot give: which zero
 * values Go drops, and what Kubernetes fills in. Rows are keyed by model type, so a row for {@code
 * Container} serves every kind that has containers.
 */
public final class BuiltInTable {
  private static final Map<Integer, BuiltInTable> FORMATS = new ConcurrentHashMap<>();

  private final Set<List<String>> traits = new HashSet<>();
  private final Map<List<String>, List<DefaultRule>> defaults = new HashMap<>();

  private final Map<String, List<Relation>> relations = new HashMap<>();
  private final Map<String, List<UpdateRule>> updates = new HashMap<>();

  private BuiltInTable(int format) {
    for (List<String> row : Table.rows(BuiltInTable.class, "zeros.tsv", format)) {
      for (String field : row.get(2).split(" ", -1)) {
        traits.add(List.of(row.get(0), field, row.get(1)));
      }
    }
    for (List<String> row : Table.rows(BuiltInTable.class, "defaults.tsv", format)) {
      defaults
          .computeIfAbsent(List.of(row.get(0), row.get(1)), unused -> new ArrayList<>())
          .add(DefaultRule.parse(row.get(2), optional(row, 3)));
    }
    for (List<String> row : Table.rows(BuiltInTable.class, "relations.tsv", format)) {
      relationsOf(row.get(0)).add(Relation.parse(row.get(1), row.get(2), optional(row, 3)));
    }
    for (List<String> row : Table.rows(BuiltInTable.class, "updates.tsv", format)) {
      updates
          .computeIfAbsent(row.get(0), unused -> new ArrayList<>())
          .addAll(UpdateRule.parse(row.get(1), row.get(2), optional(row, 3), optional(row, 4)));
    }
    defaults.forEach(
        (key, rules) -> {
          List<Relation> ofType = relationsOf(key.get(0));
          boolean alias =
              ofType.stream()
                  .anyMatch(
                      other ->
                          other.kind() == Relation.Kind.ALIAS
                              && other.fields().contains(key.get(1)));
          if (!alias && rules.stream().anyMatch(DefaultRule::dependsOnSiblings)) {
            ofType.add(Relation.following(key.get(1), rules));
          }
        });
  }

  private static String optional(List<String> row, int column) {
    return row.size() > column ? row.get(column) : "";
  }

  private List<Relation> relationsOf(String type) {
    return relations.computeIfAbsent(type, unused -> new ArrayList<>());
  }

  /**
   * The rows that a version of the restart hash format froze, or all rows for {@link
   * Table#CURRENT}.
   */
  public static BuiltInTable of(int format) {
    return FORMATS.computeIfAbsent(format, BuiltInTable::new);
  }

  /**
   * Whether the field is listed as {@code plain}, {@code keepsEmpty}, {@code milli} or {@code
   * bytes}.
   */
  public boolean has(String type, String field, String trait) {
    return traits.contains(List.of(type, field, trait));
  }

  /** The field's defaults, in order. */
  public List<DefaultRule> defaults(String type, String field) {
    return List.copyOf(defaults.getOrDefault(List.of(type, field), List.of()));
  }

  /** The type's rows of updates.tsv, in order. */
  public List<UpdateRule> updates(String type) {
    return List.copyOf(updates.getOrDefault(type, List.of()));
  }

  /** The type's rows of relations.tsv, and the relations that its conditional defaults imply. */
  public List<Relation> relations(String type) {
    return List.copyOf(relations.getOrDefault(type, List.of()));
  }
}
