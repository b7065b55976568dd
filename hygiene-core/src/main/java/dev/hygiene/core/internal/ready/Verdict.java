package dev.hygiene.core.internal.ready;

import dev.hygiene.core.internal.tree.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Whether something is ready, and if not, why.
 *
 * @param message names the object and the cure. It holds no count and no time, so that it changes
 *     only with the state
 */
public record Verdict(State state, String message) {
  public static final Verdict READY = new Verdict(State.READY, "");

  /**
   * The states, worst first. Each name is the reason of a Ready condition, in which it is
   * capitalized.
   */
  public enum State {
    /** A write or a call has failed, and a retry may help. */
    FAILED,
    /** A write was refused, and only an edit will help. */
    REFUSED,
    /** Its controller has given up on it. */
    STUCK,
    /** Its pods lack an input. */
    MISSING,
    /** Its controller is at work. */
    PROGRESSING,
    /** A write or a roll is held back. */
    WAITING,
    READY;

    /**
     * The verdict that an object is in this state. The text continues the sentence after its name.
     */
    public Verdict of(Object subject, String text) {
      return new Verdict(this, subject + " " + text);
    }

    public String reason() {
      return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
  }

  public boolean isReady() {
    return state == State.READY;
  }

  /**
   * One verdict for all: the worst state, and the messages from worst to best. Their order in the
   * list does not matter.
   */
  public static Verdict ofAll(Collection<Verdict> verdicts) {
    List<Verdict> unready = new ArrayList<>(verdicts);
    unready.removeIf(Verdict::isReady);
    if (unready.isEmpty()) {
      return READY;
    }
    unready.sort(Comparator.comparing(Verdict::state).thenComparing(Verdict::message));
    return new Verdict(
        unready.get(0).state,
        Text.list(unready.stream().map(Verdict::message).distinct().toList(), " "));
  }
}
