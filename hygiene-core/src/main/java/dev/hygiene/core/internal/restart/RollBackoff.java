package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.stored.BaselineNotes;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.Text;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Slows down rolls that cause each other, as when an application rewrites its own config at each
 * start. After six such rolls in a row the next waits 15 minutes, and each further one twice as
 * long. A real change among them is thus delayed, but never lost.
 *
 * @param until the epoch second at which the roll may proceed
 * @param reason names the keys that keep changing, and what the user can do
 */
public record RollBackoff(long until, String reason) {
  private static final int FREE_ROLLS = 6;

  /** A change that comes this soon after a roll may be the work of the new pods. */
  private static final Duration SOON = Duration.ofMinutes(10);

  private static final Duration FIRST_DELAY = Duration.ofMinutes(15);
  private static final int MAX_DOUBLINGS = 7;

  /**
   * Counts one more roll that others' edits have caused. The count restarts if other inputs have
   * changed than last time, or if the change did not come soon after the last roll.
   *
   * @param changedAt the second in which the first of these inputs changed
   */
  static BaselineNotes.Streak extend(
      BaselineNotes.@Nullable Streak last, Set<String> changed, long changedAt, long now) {
    String cause = Encoding.hex(List.copyOf(new TreeSet<>(changed)), 4);
    boolean continues =
        last != null && last.cause().equals(cause) && changedAt - last.at() < SOON.toSeconds();
    return new BaselineNotes.Streak(cause, last != null && continues ? last.rolls() + 1 : 1, now);
  }

  /**
   * The delay for the roll that would turn the last streak into the next; null if it need not wait.
   *
   * @param changed the inputs that differ from the baseline; empty if the roll is for pods that may
   *     have started before an edit was repaired
   */
  static @Nullable RollBackoff on(
      BaselineNotes.Streak next,
      BaselineNotes.@Nullable Streak last,
      Set<String> changed,
      Function<String, List<String>> keysOf) {
    if (last == null || next.rolls() <= FREE_ROLLS) {
      return null;
    }
    long until =
        last.at() + (FIRST_DELAY.toSeconds() << Math.min(last.rolls() - FREE_ROLLS, MAX_DOUBLINGS));
    if (next.at() >= until) {
      return null;
    }
    List<String> keys = changed.stream().flatMap(name -> keysOf.apply(name).stream()).toList();
    if (keys.isEmpty() && !changed.isEmpty()) {
      return null;
    }
    String what =
        keys.isEmpty()
            ? "an input has been edited and repaired"
            : Text.list(keys, ", ") + " has changed";
    return new RollBackoff(
        until,
        "%s soon after each of the last %d rolls. If the application writes it itself, give that key to leaveOut"
            .formatted(what, last.rolls()));
  }
}
