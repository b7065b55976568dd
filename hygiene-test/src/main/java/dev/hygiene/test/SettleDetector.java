package dev.hygiene.test;

import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an operator has settled, that is, has finished reacting.
 *
 * <p>An operator does not announce that it is done, so this waits for a quiet period: a time
 * without a write or a stored change. Quiet time is counted in ticks rather than by the clock, so a
 * loaded machine stretches it. Signs of work only ever lengthen the wait: an unanswered request,
 * CPU use, a lagging {@code observedGeneration}, or a failed request that may be retried. After a
 * shorter rest, changed workloads get their status, and the wait begins again.
 *
 * <p>For example, with a quiet time of 500 ms, the operator patches a Deployment at 40 ms and a
 * status at 90 ms. Each write starts a new period, so it has settled at about 590 ms. Had the
 * status write got a 409, the wait would be 4 seconds longer, to give the retry time to come.
 */
final class SettleDetector {
  private static final Duration TICK = Duration.ofMillis(10);

  /** More writes than this to one object, within one wait, count as a loop. */
  private static final int MAX_WRITES_PER_OBJECT = 50;

  // Longer than fabric8's longest pause between retries, and than the Java Operator SDK's first
  // two.
  static final Duration RETRY_PAUSE = Duration.ofSeconds(4);

  /** How long the operator must rest before pods count as started. */
  private static final Duration POD_START_TIME = Duration.ofMillis(200);

  /** An idle program uses less than 1/50 of a core. */
  private static final int IDLE_CPU_DIVISOR = 50;

  /**
   * CPU use is judged in windows of this length. A busy window is not counted as idle time, but
   * earlier windows still are, so a periodic task such as renewing a Lease does not restart the
   * wait.
   */
  private static final Duration CPU_WINDOW = Duration.ofMillis(500);

  /** What the detector needs to know about the operator. */
  interface SupervisedOperator {
    /** Does the periodic work of supervising the operator. Returns true if that restarted it. */
    boolean supervise();

    /** The running instance, or null. */
    @Nullable OperatorInstance instance();

    /** Whether the operator polls the user's objects instead of watching them. */
    boolean polls();

    /**
     * Whether {@code status.observedGeneration} of one of the user's objects is behind its
     * generation.
     */
    boolean hasUnobservedGeneration();
  }

  private final Journal journal;
  private final Traffic traffic;
  private final GitOpsRepository repository;
  private final SupervisedOperator operator;
  private final ReadinessSimulator readiness;
  private boolean alwaysUsesCpu;

  SettleDetector(
      Journal journal,
      Traffic traffic,
      GitOpsRepository repository,
      SupervisedOperator operator,
      ReadinessSimulator readiness) {
    this.readiness = readiness;
    this.journal = journal;
    this.traffic = traffic;
    this.repository = repository;
    this.operator = operator;
  }

  /**
   * Waits until the operator has been quiet for the given time.
   *
   * @param retriesFrom an index into {@link Traffic#writes}; a failed write from there on is given
   *     time to be retried
   * @return empty if the operator settled, and otherwise the reason why it did not
   */
  Optional<String> awaitSettled(Duration quiet, Duration limit, int retriesFrom) {
    long start = System.nanoTime();
    int earlierWrites = traffic.writes().size();
    QuietPeriod period = new QuietPeriod();
    while (since(start).compareTo(limit.plus(quiet)) < 0) {
      Wait.pause(TICK);
      if (operator.supervise()) {
        start = System.nanoTime();
        period = new QuietPeriod();
      }
      List<Traffic.Write> writes = traffic.writes();
      Optional<String> writeLoop = writeLoop(writes.subList(earlierWrites, writes.size()));
      if (writeLoop.isPresent()) {
        return writeLoop;
      }
      boolean retry =
          traffic.hasFailedRead() || awaitsRetry(writes.stream().skip(retriesFrom).toList());
      Duration rest = retry ? quiet.plus(RETRY_PAUSE) : quiet;
      if (period.hasEnded()) {
        period = new QuietPeriod();
      } else if (readiness.hasWork()) {
        if (period.tick(Collections.min(List.of(quiet, POD_START_TIME)), limit.dividedBy(3))) {
          readiness.playChanged();
          period = new QuietPeriod();
        }
      } else if (period.tick(rest, limit.dividedBy(3))
          && !period.awaitsObservedGeneration(limit.dividedBy(3))
          && journal.isCurrent()
          && !period.hasEnded()) {
        traffic.forgetFailedReads();
        return Optional.empty();
      }
    }
    String reason =
        since(period.startedAt).compareTo(limit.dividedBy(2)) < 0
            ? "changes had not stopped"
            : operator.polls()
                ? "it had neither watched the user's objects nor read them twice more"
                : "it was still waiting";
    return Optional.of("after " + limit.toSeconds() + " s, " + reason);
  }

  /** A period without a write or a stored change. The next write or change ends it. */
  private final class QuietPeriod {
    private final long startedAt = System.nanoTime();
    private final int eventCount = eventCount();
    private Duration idle = Duration.ZERO;
    private Duration idleInWindow = Duration.ZERO;
    private Duration cpuTime = cpuTime();

    QuietPeriod() {
      traffic.forgetPolls();
    }

    boolean hasEnded() {
      return eventCount != eventCount();
    }

    /**
     * Counts one tick, and returns whether the operator has now been idle for long enough.
     *
     * @param maxBusyWait how long CPU use may extend this period. An operator that still uses the
     *     CPU after that is taken to do so always
     */
    boolean tick(Duration quiet, Duration maxBusyWait) {
      boolean withinBusyWait = since(startedAt).compareTo(maxBusyWait) < 0;
      if (operator.polls()) {
        // After two reads of the user's objects, a whole reconcile has run without writing.
        idle = idle.plus(TICK);
        return idle.compareTo(quiet) >= 0 && traffic.polls(repository::isOfPrimaryKind) >= 2;
      }
      if (!alwaysUsesCpu && hasUsedCpu()) {
        alwaysUsesCpu = !withinBusyWait;
        idle = idle.minus(idleInWindow);
        beginCpuWindow();
      } else if (idleInWindow.compareTo(CPU_WINDOW) >= 0) {
        beginCpuWindow();
      } else if (!traffic.isWaitingForServer() && !(withinBusyWait && wantsCpu())) {
        idle = idle.plus(TICK);
        idleInWindow = idleInWindow.plus(TICK);
      }
      return idle.compareTo(quiet) >= 0;
    }

    boolean awaitsObservedGeneration(Duration maxWait) {
      return !operator.polls()
          && since(startedAt).compareTo(maxWait) < 0
          && operator.hasUnobservedGeneration();
    }

    private boolean wantsCpu() {
      OperatorInstance instance = operator.instance();
      return !alwaysUsesCpu && instance != null && instance.wantsCpu();
    }

    private void beginCpuWindow() {
      idleInWindow = Duration.ZERO;
      cpuTime = cpuTime();
    }

    private boolean hasUsedCpu() {
      OperatorInstance instance = operator.instance();
      return instance != null
          && instance
                  .cpuTime()
                  .minus(cpuTime)
                  .abs()
                  .compareTo(instance.cpuNoise().plus(idleInWindow.dividedBy(IDLE_CPU_DIVISOR)))
              > 0;
    }
  }

  private Duration cpuTime() {
    OperatorInstance instance = operator.instance();
    return instance == null ? Duration.ZERO : instance.cpuTime();
  }

  /** A number that rises with every write and every stored change. */
  private int eventCount() {
    return traffic.writes().size() + journal.size();
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  private static Optional<String> writeLoop(List<Traffic.Write> writes) {
    return writes.stream()
        .filter(write -> !write.address().name().isEmpty())
        .collect(Collectors.groupingBy(Traffic.Write::address, Collectors.counting()))
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() > MAX_WRITES_PER_OBJECT)
        .map(
            entry ->
                "it wrote "
                    + entry.getKey()
                    + " over "
                    + MAX_WRITES_PER_OBJECT
                    + " times without a rest")
        .findFirst();
  }

  private static boolean awaitsRetry(List<Traffic.Write> writes) {
    Map<Address, Traffic.Write> latest = new HashMap<>();
    writes.forEach(write -> latest.put(write.address(), write));
    return latest.values().stream().anyMatch(Traffic.Write::mayBeRetried);
  }
}
