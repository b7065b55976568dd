package dev.hygiene.core.drift;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import org.jspecify.annotations.Nullable;

/**
 * One difference between a live and a desired object. Values are JSON trees of unmodifiable maps
 * and lists. Secret data and masked paths are replaced by {@link #MASKED} before a change is made.
 *
 * @param live the stored value, or null if there is none
 * @param desired the wanted value, or null if there is none
 * @param lastWriter the field manager that wrote the stored value, if managedFields tells; or
 *     {@link #SERVER}
 */
public record Change(
    FieldPath path,
    Kind kind,
    @Nullable Object live,
    @Nullable Object desired,
    @Nullable String lastWriter) {
  /** Replaces a value that must not be shown. */
  public static final String MASKED = "<masked>";

  /**
   * The {@link #lastWriter} of a value that the server or a webhook stored in place of the one
   * sent.
   */
  public static final String SERVER = "the server or an admission step";

  /** The kinds of difference. */
  public enum Kind {
    /** Desired has the field, and the live object does not. */
    ADDED,
    /** The live object has another value than desired. */
    CHANGED,
    /** The operator owns the field, and desired no longer has it. */
    REMOVED,
    /** The operator's items of a list are stored in another order. */
    REORDERED,
    /** The value is right, but the operator does not own the field yet. */
    CLAIMED,
    /**
     * Desired no longer has the field, but its value stays: it is a default, or another manager
     * owns it too.
     */
    RELEASED,
    /** Only the server can tell whether this is a change. */
    UNSURE;

    /** Whether a write may alter the stored value, and not only who owns it. */
    public boolean altersValue() {
      return this != CLAIMED && this != RELEASED;
    }
  }

  /** The change on one line. A long value is cut to the part that differs. */
  @Override
  public String toString() {
    if (SERVER.equals(lastWriter)) {
      return path + " " + asRewritten();
    }
    if (kind == Kind.CLAIMED && path.equals(FieldPath.of("metadata", "managedFields"))) {
      return "fields taken over from " + lastWriter;
    }
    String what =
        switch (kind) {
          case ADDED -> desired == null ? "added" : "added " + Text.value(desired);
          case CHANGED ->
              Text.valueBeside(live, desired) + " -> " + Text.valueBeside(desired, live);
          case REMOVED -> "removed, was " + Text.value(live);
          case REORDERED -> "reordered";
          case CLAIMED -> "taken over with its value";
          case RELEASED -> "no longer ours";
          case UNSURE -> live == null ? "may differ" : "may differ, is " + Text.value(live);
        };
    return path + " " + what + (lastWriter == null ? "" : " (last written by " + lastWriter + ")");
  }

  private String asRewritten() {
    return kind == Kind.REORDERED
        ? "stored in another order"
        : "sent %s -> stored %s"
            .formatted(
                desired == null ? "nothing" : Text.valueBeside(desired, live),
                live == null ? "nothing" : Text.valueBeside(live, desired));
  }
}
