package dev.hygiene.core.internal.schema;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A constraint between the fields of one struct: a row of relations.tsv, which explains the kinds.
 *
 * @param causes for {@link Kind#FOLLOWS}, the fields from which the server derives this one
 */
public record Relation(
    Kind kind, List<String> fields, List<DefaultRule.When> when, List<String> causes) {
  /** The kinds of relation. */
  public enum Kind {
    ONE_OF,
    ONLY_IF,
    NEEDS,
    FOLLOWS,
    ALIAS,
    DISTINCT,
    NAMED,
    KEY,
    FIXED,
    GROWS
  }

  /** Reads the last three columns of a row. */
  static Relation parse(String name, String fields, String with) {
    Kind kind = Kind.valueOf(name.replaceAll("(?=[A-Z])", "_").toUpperCase(Locale.ROOT));
    return kind == Kind.FOLLOWS
        ? new Relation(kind, words(fields), List.of(), words(with))
        : new Relation(kind, words(fields), DefaultRule.conditions(with), List.of());
  }

  /**
   * The {@link Kind#FOLLOWS} relation between a field and the siblings that its defaults depend on.
   */
  static Relation following(String field, List<DefaultRule> defaults) {
    Set<String> causes = new TreeSet<>();
    for (DefaultRule rule : defaults) {
      Optional.ofNullable(rule.sibling()).ifPresent(causes::add);
      rule.when().forEach(when -> causes.add(when.path().get(0)));
    }
    return new Relation(Kind.FOLLOWS, List.of(field), List.of(), List.copyOf(causes));
  }

  /** The first of its fields, and for most kinds the only one. */
  public String field() {
    return fields.get(0);
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
