package dev.hygiene.random.histories;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Counts what the referees of all histories have judged, and what they have let pass. Safe across
 * threads.
 */
public final class Tally {
  /**
   * Why a pod or a roll is let pass. Each is a fact of the history, and none is the library's word.
   */
  enum Excuse {
    EDIT_WIPED(
        "outdated pods, because someone overwrote or deleted what they had read before any operator saw it"),
    OPERATOR_DIED(
        "outdated pods, because the operator died between overwriting what they had read and applying the workload"),
    SAME_SECOND(
        "needless rolls, because a container started within a second of an edit, and times are whole seconds");

    private final String text;

    Excuse(String text) {
      this.text = text;
    }
  }

  private final LongAdder pods = new LongAdder();
  private final LongAdder rolls = new LongAdder();
  private final Map<Excuse, Long> excused = new ConcurrentHashMap<>();

  void judgedPod() {
    pods.increment();
  }

  void judgedRoll() {
    rolls.increment();
  }

  void excused(Excuse excuse) {
    excused.merge(excuse, 1L, Long::sum);
  }

  @Override
  public String toString() {
    return "Judged %,d pods and %,d rolls. Excused:".formatted(pods.sum(), rolls.sum())
        + Stream.of(Excuse.values())
            .map(excuse -> "\n%,7d %s".formatted(excused.getOrDefault(excuse, 0L), excuse.text))
            .collect(joining());
  }
}
