package dev.hygiene.fabric8.internal.server;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.StatusCause;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of the errors in the server's refusal of a write.
 *
 * @param field in the server's notation; empty if the error names none
 * @param message may quote any value of the object
 */
record ServerError(String field, String message) {
  private static final int MAX_LENGTH = 300;
  private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
  private static final Pattern SCHEMA_ERROR =
      Pattern.compile("\\s*(\\.(?:" + QUOTED + "|[^\":]|:(?! ))*+): (.*)");
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[]+)|\\[((?:" + QUOTED + "|[^\"\\]])++)]");

  /**
   * The phrases in which Kubernetes and CRD validation rules say that a field cannot be changed.
   * There is no error code for that.
   */
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          String.join(
              "|",
              "\\b(is|are) (immutable|not mutable)",
              "(^|: )immutable( field| value|\\W*$)",
              "\\b(may|must|can) ?(not|'t) (change|update|mutate|modify)\\b",
              "\\b(may|must|can) ?(not|'t) be (changed|updated|mutated|modified)",
              "\\bupdates? (to|from) .* (is|are) forbidden",
              "\\bupdates may not",
              "\\bonce (it is )?set\\b",
              "\\bonly deletion is allowed",
              "\\bless than (or equal to )?(previous value|status\\.)",
              "\\bfailed rule: .*\\boldSelf\\b"),
          Pattern.CASE_INSENSITIVE);

  /** Errors caused by another object or by the server itself, which may go away. */
  private static final Pattern TRANSIENT =
      Pattern.compile("is already allocated|range is full|^Internal error");

  /**
   * The error for one cause of a Status. Only the first line is kept, because a diff may follow it.
   */
  static ServerError of(StatusCause cause) {
    String field = Objects.toString(cause.getField(), "");
    return new ServerError(
        field.equals("<nil>") || field.equals("[]") ? "" : field,
        Objects.toString(cause.getMessage(), "").lines().findFirst().orElse(""));
  }

  /**
   * The errors in the message of a Status that has no causes. Schema errors come one to a line,
   * each with its field.
   */
  static List<ServerError> in(String message) {
    return message
        .replaceFirst("^failed to .*?\\)( to [a-z ]+)?: (errors:\n)?", "")
        .lines()
        .map(ServerError::ofLine)
        .toList();
  }

  private static ServerError ofLine(String line) {
    Matcher error = SCHEMA_ERROR.matcher(line);
    return error.matches()
        ? new ServerError(error.group(1), error.group(2))
        : new ServerError("", line);
  }

  boolean isImmutableField() {
    return IMMUTABLE.matcher(unquoted()).find();
  }

  boolean isTransient() {
    return TRANSIENT.matcher(unquoted()).find();
  }

  boolean isUndeclaredField() {
    return message.equals("field not declared in schema");
  }

  /** Whether the object as a whole is too large, and not just one of its fields. */
  boolean isTooLarge() {
    return (field.isEmpty() || field.equals("data")) && message.startsWith("Too long");
  }

  /** The server puts the names of other fields in backticks. */
  boolean namesAnotherField() {
    return message.contains("`");
  }

  boolean isDuplicate() {
    return message.startsWith("duplicate entries") || message.startsWith("Duplicate value");
  }

  /** Whether the server lists this field of a spec among those that may change. */
  boolean allows(String name) {
    return unquoted().contains("'" + name + "'") || unquoted().contains("`spec." + name + "`");
  }

  /**
   * The message, shortened in the middle. The end is kept because the reason follows the refused
   * value, which may be long.
   */
  String brief() {
    if (message.length() <= MAX_LENGTH) {
      return message;
    }
    int end = message.offsetByCodePoints(message.length(), -MAX_LENGTH / 3);
    return Text.cut(message.substring(0, end), MAX_LENGTH * 2 / 3) + message.substring(end);
  }

  /**
   * The field as a path. The server does not quote map keys, so only the object's tree shows where
   * a key with dots ends.
   */
  Path pathIn(Object tree) {
    Path path = Path.ROOT;
    String rest = field.isEmpty() || STEP.matcher(field).lookingAt() ? field : "." + field;
    for (Matcher step = STEP.matcher(rest); step.reset(rest).lookingAt(); ) {
      Optional<String> key = keyAtStartOf(rest, path, tree);
      path = path.child(key.isPresent() ? new Step.Field(key.get()) : stepOf(step));
      rest = rest.substring(key.isPresent() ? key.get().length() + 1 : step.end());
    }
    return path;
  }

  /**
   * The longest key of the map that the text starts with. It looks up prefixes of the text and does
   * not scan the keys, because a large map may have an error for each key.
   */
  private static Optional<String> keyAtStartOf(String text, Path map, Object tree) {
    Map<String, Object> keys = Trees.map(map.valueIn(tree));
    for (int end = text.length(); end > 0 && text.startsWith("."); end--) {
      boolean endsStep = end == text.length() || text.charAt(end) == '.' || text.charAt(end) == '[';
      if (endsStep && keys.containsKey(text.substring(1, end))) {
        return Optional.of(text.substring(1, end));
      }
    }
    return Optional.empty();
  }

  private static Step stepOf(Matcher step) {
    if (step.group(1) != null) {
      return new Step.Field(step.group(1));
    }
    try {
      return Path.parse(step.group()).steps().get(0);
    } catch (IllegalArgumentException bareKey) {
      return new Step.Field(step.group(2));
    }
  }

  /** The message without its quoted values, which could match any pattern by accident. */
  private String unquoted() {
    return message.replaceAll(QUOTED, "");
  }
}
