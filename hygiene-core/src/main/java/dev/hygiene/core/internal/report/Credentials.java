package dev.hygiene.core.internal.report;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells that a value may be a password or the like: by its name, as in {@code DB_PASSWORD} or
 * {@code apiKey}, or by its text, as in {@code postgres://app:pw@db} or {@code --password=pw}.
 */
final class Credentials {
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)passw(or)?d|passphrase|secret|token|credential|(api|access|private|signing|encryption|master|licen[cs]e)[-_.]?key|(?<![a-z])(pass|pwd)(?![a-z])");

  /** Names such as {@code secretName} and {@code PASSWORD_FILE} only say where a credential is. */
  private static final Pattern POINTER =
      Pattern.compile("(?i)(name|namespace|ref|file|path|dir)s?$");

  /**
   * A URL with a password, or such a word with a value as in arguments, properties, YAML and JSON.
   * A value that begins with {@code $} only refers to a variable.
   */
  private static final Pattern IN_TEXT =
      Pattern.compile(
          "://[^/\\s:@]*+:[^/\\s@$][^/\\s@]*+@|(%s)([ \\t]*+=|[\"']:|:[ \\t])[ \\t]*+[\"']?+[^\\s\"'$]"
              .formatted(WORD.pattern()));

  private static final String NAME = "name";

  private Credentials() {}

  /**
   * Whether the value is text or a number whose key, or whose environment variable's name, suggests
   * a credential, or is text with one inside.
   */
  static boolean isAt(Path path, Object value) {
    if (!(value instanceof String || value instanceof Number) || path.size() == 0) {
      return false;
    }
    if (value instanceof String text && IN_TEXT.matcher(text).find()) {
      return true;
    }
    if (!path.name().equals("value") || path.size() == 1) {
      return suggestsCredential(path.name().isEmpty() ? path.parent().name() : path.name());
    }
    // If a variable is known only by its position, it could be any, so its value is masked.
    Step item = path.steps().get(path.size() - 2);
    return item instanceof Step.Key key
        ? suggestsCredential(String.valueOf(key.fields().get(NAME)))
        : suggestsCredential(path.parent().name())
            || (item instanceof Step.Index && path.parent().parent().name().equals("env"));
  }

  /**
   * A step that identifies a list item by its name if it has one, so that {@link #isAt} can see the
   * name.
   */
  static Step stepTo(@Nullable Object item, Step position) {
    return Trees.get(item, NAME) instanceof String name
        ? new Step.Key(Map.of(NAME, name))
        : position;
  }

  /** Whether a text, such as a copy of a manifest, contains a word that suggests a credential. */
  static boolean areNamedIn(String text) {
    return WORD.matcher(text).find();
  }

  private static boolean suggestsCredential(String name) {
    return areNamedIn(name) && !POINTER.matcher(name).find();
  }
}
