package dev.hygiene.core.metadata;

import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.internal.tree.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Classifies label or annotation keys, by either the author's patterns or the shipped ones. An
 * exact key takes precedence over a wildcard, and a longer wildcard over a shorter one.
 */
final class KeyRules {
  // Not Map.of() and List.of(): the JIT makes lookups faster if all instances use the same classes.
  static final KeyRules NONE = new KeyRules(new HashMap<>(), new ArrayList<>());

  /** See {@link MetadataFilter}. */
  enum KeyClass {
    STAMP,
    DIRECTIVE,
    OWN
  }

  private record Wildcard(Glob glob, int length, KeyClass keyClass) {}

  private final Map<String, KeyClass> exact;
  private final List<Wildcard> wildcards;

  private KeyRules(Map<String, KeyClass> exact, List<Wildcard> wildcards) {
    this.exact = exact;
    this.wildcards = wildcards;
  }

  /** The shipped rules for {@code label} or {@code annotation}. */
  static KeyRules shipped(String type, int format) {
    List<List<String>> rows = Table.rows(KeyRules.class, "keys.tsv", format);
    KeyRules rules = NONE;
    for (KeyClass keyClass : KeyClass.values()) {
      List<String> keys =
          rows.stream()
              .filter(
                  row -> row.get(0).equalsIgnoreCase(keyClass.name()) && row.get(1).equals(type))
              .map(row -> row.get(2))
              .toList();
      rules = rules.with(keyClass, keys);
    }
    return rules;
  }

  KeyRules with(KeyClass keyClass, List<String> patterns) {
    Map<String, KeyClass> moreExact = new HashMap<>(exact);
    List<Wildcard> moreWildcards = new ArrayList<>(wildcards);
    for (String pattern : patterns) {
      if (pattern.contains("*")) {
        moreWildcards.add(0, new Wildcard(new Glob(pattern), pattern.length(), keyClass));
      } else {
        moreExact.put(pattern, keyClass);
      }
    }
    moreWildcards.sort(Comparator.comparingInt(Wildcard::length).reversed());
    return new KeyRules(moreExact, moreWildcards);
  }

  @Nullable KeyClass classify(String key) {
    KeyClass found = exact.get(key);
    for (int i = 0; found == null && i < wildcards.size(); i++) {
      if (wildcards.get(i).glob().matches(key)) {
        found = wildcards.get(i).keyClass();
      }
    }
    return found;
  }
}
