package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What the server makes of a value in an update: one path of a row of updates.tsv, which explains
 * the kinds.
 *
 * @param pattern where the value is, from the type that has the rule
 * @param siblings for {@link Kind#COPIED}, where the value comes from
 * @param when what must hold of the stored object of that type, or of each appended item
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

  /** Whether the rule is about the value at this path from its type. */
  public boolean isAbout(Path path) {
    return pattern.size() == path.size() && pattern.covers(path);
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty());
  }
}
