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
 * @param lastWriter the field manager that wrote the stored value, if managedFields tells
 */
public record Change(
    FieldPath path,
    Kind kind,
    @Nullable Object live,
    @Nullable Object desired,
    @Nullable String lastWriter) {
  /** Stands for a value that must not be shown. */
  public static final String MASKED = "<masked>";

  /** The kinds of difference. */
  public enum Kind {
    /** Wanted, and not stored. */
    ADDED,
    /** Stored with another value. */
    CHANGED,
    /** Ours, and no longer wanted. */
    REMOVED,
    /** Our items of a list stand in another order. */
    REORDERED,
    /** The value is right, but we do not own it yet. */
    CLAIMED,
    /** No longer wanted, but the value stays: it is a default, or another manager owns it too. */
    RELEASED,
    /** Only the server can tell whether this is a change. */
    UNSURE;

    /** Whether a write may alter the stored value, and not only who owns it. */
    public boolean altersValue() {
      return this != CLAIMED && this != RELEASED;
    }
  }

  /** One line, with long values cut. */
  @Override
  public String toString() {
    String what =
        switch (kind) {
          case ADDED -> desired == null ? "added" : "added " + Text.value(desired);
          case CHANGED -> Text.value(live) + " -> " + Text.value(desired);
          case REMOVED -> "removed, was " + Text.value(live);
          case REORDERED -> "reordered";
          case CLAIMED -> "not ours yet";
          case RELEASED -> "no longer ours";
          case UNSURE -> live == null ? "may differ" : "may differ, is " + Text.value(live);
        };
    return path + " " + what + (lastWriter == null ? "" : " (last written by " + lastWriter + ")");
  }
}
