package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A case in which an update stores something other than what was sent. Each rule is one path of a
 * row of updates.tsv, which explains the kinds.
 *
 * @param pattern the path of the value, relative to the struct that has the rule
 * @param siblings for {@link Kind#COPIED}, the fields that the value is copied from
 * @param when the conditions on the live struct, or on each appended item
 */
public record UpdateRule(
    Kind kind, Path pattern, List<Path> siblings, List<DefaultRule.When> when) {
  /** The kinds of rule. */
  public enum Kind {
    IGNORED,
    RESTORED,
    MERGED,
    COPIED,
    APPENDED
  }

  /** Reads the last four columns of a row. */
  static List<UpdateRule> parse(String name, String paths, String from, String conditions) {
    Kind kind = Kind.valueOf(name.toUpperCase(Locale.ROOT));
    List<Path> siblings = words(from).map(sibling -> Path.parse("." + sibling)).toList();
    List<DefaultRule.When> when = DefaultRule.conditions(conditions);
    return words(paths)
        .map(path -> new UpdateRule(kind, Path.parse(path), siblings, when))
        .toList();
  }

  /** Whether the rule applies to this path, which is relative to the struct that has the rule. */
  public boolean isAbout(Path path) {
    return pattern.size() == path.size() && pattern.covers(path);
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
  }
}
