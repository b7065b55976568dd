package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Judges when an operator is done. Quiet time starts anew with each write and each stored change,
 * and passes only while the operator has no request open. It is counted in ticks and not by the
 * clock, so a loaded machine stretches it. Signs of work only ever make the wait longer.
 */
final class Settling {
  private static final Duration TICK = Duration.ofMillis(10);
  private static final int LOOP_WRITES = 50;

  // Longer than fabric8's longest pause between retries, and than JOSDK's first two.
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(4);

  /** An idle program uses less than one part in so many of a core. */
  private static final int IDLE_SHARE = 50;

  /** So much idle time stays counted when a chore, such as renewing a lease, follows it. */
  private static final Duration SPELL = Duration.ofMillis(500);

  /** The operator, as far as settling needs it. */
  interface Subject {
    /** Does what is due at each tick, and says whether that has started a new instance. */
    boolean tend();

    /** Null while none runs. */
    @Nullable Instance instance();

    /** Whether it has to read the user's objects, and does not watch them. */
    boolean polls();

    /** Whether the status of a user's object says that it has yet to see the latest spec. */
    boolean lagsBehind();
  }

  private final Journal journal;
  private final Traffic traffic;
  private final Repository repository;
  private final Subject subject;
  private boolean alwaysComputes;

  Settling(Journal journal, Traffic traffic, Repository repository, Subject subject) {
    this.journal = journal;
    this.traffic = traffic;
    this.repository = repository;
    this.subject = subject;
  }

  /**
   * Waits for so much quiet, and returns why not if it does not come.
   *
   * @param retriesFrom a failed write from this position on is given time to be retried
   */
  Optional<String> waitFor(Duration quiet, Duration limit, int retriesFrom) {
    long start = System.nanoTime();
    int earlierWrites = traffic.writes().size();
    Lull lull = new Lull();
    while (since(start).compareTo(limit.plus(quiet)) < 0) {
      Wait.pause(TICK);
      if (subject.tend()) {
        start = System.nanoTime();
        lull = new Lull();
      }
      List<Traffic.Write> writes = traffic.writes();
      Optional<String> loop = loop(writes.subList(earlierWrites, writes.size()));
      if (loop.isPresent()) {
        return loop;
      }
      boolean retry = awaitsRetry(writes.stream().skip(retriesFrom).toList());
      if (lull.isBroken()) {
        lull = new Lull();
      } else if (lull.hasLasted(retry ? quiet.plus(RETRY_PAUSE) : quiet, limit.dividedBy(3))
          && journal.isCurrent()
          && !lull.isBroken()) {
        return Optional.empty();
      }
    }
    String obstacle =
        since(lull.began).compareTo(limit.dividedBy(2)) < 0
            ? "changes had not stopped"
            : subject.polls()
                ? "it had neither watched the user's objects nor read them twice more"
                : "it was still waiting";
    return Optional.of("after " + limit.toSeconds() + " s, " + obstacle);
  }

  /** A stretch of time without a write or a stored change. */
  private final class Lull {
    private final long began = System.nanoTime();
    private final int pulse = pulse();
    private Duration idle = Duration.ZERO;
    private Duration spell = Duration.ZERO;
    private Duration cpuTime = cpuTime();

    Lull() {
      traffic.forgetPolls();
    }

    boolean isBroken() {
      return pulse != pulse();
    }

    /**
     * Counts one tick.
     *
     * @param patience for how long to wait for an operator that only seems to be at work
     */
    boolean hasLasted(Duration quiet, Duration patience) {
      boolean patient = since(began).compareTo(patience) < 0;
      if (subject.polls()) {
        // Between two reads lies a whole pass that wrote nothing.
        idle = idle.plus(TICK);
        return idle.compareTo(quiet) >= 0 && traffic.polls(repository::isOfPrimaryKind) >= 2;
      }
      if (!alwaysComputes && hasComputed()) {
        alwaysComputes = !patient;
        idle = idle.minus(spell);
        beginSpell();
      } else if (spell.compareTo(SPELL) >= 0) {
        beginSpell();
      } else if (!traffic.isWaitingForServer()) {
        idle = idle.plus(TICK);
        spell = spell.plus(TICK);
      }
      return idle.compareTo(quiet) >= 0 && !(patient && subject.lagsBehind());
    }

    private void beginSpell() {
      spell = Duration.ZERO;
      cpuTime = cpuTime();
    }

    private boolean hasComputed() {
      Instance instance = subject.instance();
      return instance != null
          && instance
                  .cpuTime()
                  .minus(cpuTime)
                  .abs()
                  .compareTo(instance.cpuNoise().plus(spell.dividedBy(IDLE_SHARE)))
              > 0;
    }
  }

  private Duration cpuTime() {
    Instance instance = subject.instance();
    return instance == null ? Duration.ZERO : instance.cpuTime();
  }

  private int pulse() {
    return traffic.writes().size() + journal.size();
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  private static Optional<String> loop(List<Traffic.Write> writes) {
    return writes.stream()
        .filter(write -> !write.address().name().isEmpty())
        .collect(Collectors.groupingBy(Traffic.Write::address, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() > LOOP_WRITES)
        .map(
            entry ->
                "it wrote " + entry.getKey() + " over " + LOOP_WRITES + " times without a rest")
        .findFirst();
  }

  private static boolean awaitsRetry(List<Traffic.Write> writes) {
    Map<Address, Traffic.Write> latest = new HashMap<>();
    writes.forEach(write -> latest.put(write.address(), write));
    return latest.values().stream().anyMatch(Traffic.Write::mayBeRetried);
  }
}
