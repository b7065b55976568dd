package dev.hygiene.core.drift;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A field that two writers keep taking from each other. Values are masked as in {@link Change}.
 *
 * <p>It is reported when the field is put back for the third time, with less than 15 minutes
 * between edits. A rival that deletes the whole object is not recognised.
 *
 * @param writer the manager that wrote last; in an operator's own fights, the operator
 * @param value what that manager wants; null if it removes the field
 * @param rival the other manager; it has the same name if two programs share one
 * @param rivalValue what the rival wants; null if it removes the field
 */
public record Fight(
    FieldPath path,
    String writer,
    @Nullable Object value,
    String rival,
    @Nullable Object rivalValue) {
  /**
   * Stands for a writer that managedFields does not name, such as one that only removes a field.
   */
  public static final String UNKNOWN_WRITER = "an unknown writer";

  private static final Pattern POSITION = Pattern.compile("\\[\\d+]");

  @Override
  public String toString() {
    String other =
        rival.equals(writer) && !rival.equals(UNKNOWN_WRITER)
            ? "another writer that is also named " + rival
            : rival;
    return "%s keeps flipping: %s %s, and its rival, %s, %s. Give the field to one of them%s."
        .formatted(path, writer, wish(value, rivalValue), other, wish(rivalValue, value), cure());
  }

  /**
   * The advice for the message. An atomic list appears as one value, or as a path with an index.
   */
  private String cure() {
    boolean list =
        value instanceof List
            || rivalValue instanceof List
            || POSITION.matcher(path.toString()).find();
    if (list) {
      return " with leaveToOthers, or use shareList or ignoreOrder on the list";
    }
    return value == null && rivalValue == null
        ? " with leaveToOthers, or use ignoreOrder"
        : ", as leaveToOthers does";
  }

  private static String wish(@Nullable Object value, @Nullable Object other) {
    return value == null ? "removes it" : "writes " + Text.valueBeside(value, other);
  }
}
