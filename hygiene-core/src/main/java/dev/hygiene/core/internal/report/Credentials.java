package dev.hygiene.core.internal.report;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells by its name that a value may be a password or the like, as in {@code DB_PASSWORD} or {@code
 * apiKey}.
 */
final class Credentials {
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)passw(or)?d|passphrase|secret|token|credential|(api|access|private|signing|encryption|master|licen[cs]e)[-_.]?key|(?<![a-z])(pass|pwd)(?![a-z])");

  /** Such a value only says where the credential is. */
  private static final Pattern POINTER =
      Pattern.compile("(?i)(name|namespace|ref|file|path|dir)s?$");

  private static final String NAME = "name";

  private Credentials() {}

  /** Whether the value is a literal under such a key, or that of such a variable. */
  static boolean isAt(Path path, Object value) {
    if (!(value instanceof String || value instanceof Number) || path.size() == 0) {
      return false;
    }
    if (!path.name().equals("value") || path.size() == 1) {
      return suggestsOne(path.name().isEmpty() ? path.parent().name() : path.name());
    }
    // A position does not tell which variable it is.
    Step item = path.steps().get(path.size() - 2);
    return item instanceof Step.Key key
        ? suggestsOne(String.valueOf(key.fields().get(NAME)))
        : suggestsOne(path.parent().name())
            || (item instanceof Step.Index && path.parent().parent().name().equals("env"));
  }

  /** The step to a list's item that shows its name, if it has one. */
  static Step stepTo(@Nullable Object item, Step position) {
    return Trees.get(item, NAME) instanceof String name
        ? new Step.Key(Map.of(NAME, name))
        : position;
  }

  /** Whether a text, such as a copy of a manifest, has such a name anywhere. */
  static boolean areNamedIn(String text) {
    return WORD.matcher(text).find();
  }

  private static boolean suggestsOne(String name) {
    return areNamedIn(name) && !POINTER.matcher(name).find();
  }
}
