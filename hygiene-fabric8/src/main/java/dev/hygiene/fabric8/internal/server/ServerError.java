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
 * One thing that the server finds wrong with a write.
 *
 * @param field as the server spells it; empty if it names none
 * @param words may repeat any value of the object
 */
record ServerError(String field, String words) {
  private static final int MAX_WORDS = 300;
  private static final String QUOTED = "\"(?:[^\"\\\\]|\\\\.)*+\"";
  private static final Pattern SCHEMA_ERROR =
      Pattern.compile("\\s*(\\.(?:" + QUOTED + "|[^\":]|:(?! ))*+): (.*)");
  private static final Pattern STEP =
      Pattern.compile("\\.([^.\\[]+)|\\[((?:" + QUOTED + "|[^\"\\]])++)]");

  /**
   * How Kubernetes and the authors of CRDs word a change that the stored value rules out; there is
   * no code for it.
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

  /** What another object or the server itself is to blame for, so that it may pass. */
  private static final Pattern TRANSIENT =
      Pattern.compile("is already allocated|range is full|^Internal error");

  /** One of the causes of a status, less the diff that may follow its first line. */
  static ServerError of(StatusCause cause) {
    String field = Objects.toString(cause.getField(), "");
    return new ServerError(
        field.equals("<nil>") || field.equals("[]") ? "" : field,
        Objects.toString(cause.getMessage(), "").lines().findFirst().orElse(""));
  }

  /**
   * Those of a status without causes. A schema's errors come one to a line, each with its field.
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

  boolean isOfImmutability() {
    return IMMUTABLE.matcher(unquoted()).find();
  }

  boolean isTransient() {
    return TRANSIENT.matcher(unquoted()).find();
  }

  boolean isOfUndeclaredField() {
    return words.equals("field not declared in schema");
  }

  /** Whether all of the object is too long, and not one field of it. */
  boolean isOfSize() {
    return (field.isEmpty() || field.equals("data")) && words.startsWith("Too long");
  }

  /** The server puts the names of other fields in backticks. */
  boolean namesAnotherField() {
    return words.contains("`");
  }

  boolean isOfDuplicate() {
    return words.startsWith("duplicate entries") || words.startsWith("Duplicate value");
  }

  /** Whether the server lists this field of a spec among those that may change. */
  boolean allows(String name) {
    return unquoted().contains("'" + name + "'") || unquoted().contains("`spec." + name + "`");
  }

  /** The words at a readable length. The reason follows the refused value, which may be long. */
  String brief() {
    if (words.length() <= MAX_WORDS) {
      return words;
    }
    int end = words.offsetByCodePoints(words.length(), -MAX_WORDS / 3);
    return Text.cut(words.substring(0, end), MAX_WORDS * 2 / 3) + words.substring(end);
  }

  /** The field as a path. The server writes keys bare, so only the tree tells where they end. */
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
   * The longest key of the map that the text starts with. There may be a complaint for each key.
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

  /** The words without the values in them, which may say anything. */
  private String unquoted() {
    return words.replaceAll(QUOTED, "");
  }
}
