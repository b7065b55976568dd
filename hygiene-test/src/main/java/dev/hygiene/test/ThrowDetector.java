package dev.hygiene.test;

import static java.util.Objects.requireNonNull;

import dev.hygiene.test.CatchFinder.Fate;
import dev.hygiene.test.ExceptionRecorder.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.function.Supplier;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import org.jspecify.annotations.Nullable;

/**
 * Detects that an operator in this JVM keeps throwing: an exception has ended its latest reconcile,
 * and either the same one has ended another, or nothing will retry it.
 *
 * <p>Nothing shows that a reconcile has succeeded. So an exception counts until there is reason to
 * think that one has: the operator has written something, has been restarted, or has been given a
 * new spec, and has not thrown since.
 *
 * <p>For example, a reconciler writes a ConfigMap and then throws. The Java Operator SDK retries
 * after two seconds, and it throws again: a failure. Had the retry succeeded, there would be just
 * one exception, and no failure.
 */
final class ThrowDetector {
  /** The JDK records one {@link Error} twice. */
  private static final Duration SAME_EXCEPTION = Duration.ofMillis(20);

  /**
   * An exception that ended a reconcile.
   *
   * @param place its class and where it was thrown, which is the same when it is repeated
   */
  private record Thrown(Instant time, String place, String description, Fate fate) {}

  private final String threadGroup = "operator-" + UUID.randomUUID();
  private final CatchFinder catchFinder;
  private final Queue<Sighting> recorded = new ConcurrentLinkedQueue<>();
  private final List<Thrown> thrown = new ArrayList<>();

  /** The times at which instances were being stopped, which interrupts their threads. */
  private final Queue<List<Instant>> stops = new ConcurrentLinkedQueue<>();

  private volatile Instant started = Instant.MAX;

  /** Begins to listen. The loader is that of the operator's classes. */
  ThrowDetector(ClassLoader loader) {
    catchFinder = new CatchFinder(loader);
    ExceptionRecorder.shared().record(threadGroup, recorded);
  }

  /** A group for the threads of an instance that is about to start. */
  ThreadGroup threadsOfNewInstance() {
    started = Instant.now();
    return new ThreadGroup(threadGroup);
  }

  /** Stops an instance. What is thrown meanwhile does not count. */
  void whileStopping(Runnable stop) {
    Instant from = Instant.now();
    try {
      stop.run();
    } finally {
      stops.add(List.of(from, Instant.now()));
    }
  }

  /**
   * The failure at this moment, if any. Exceptions arrive with a delay, so the answer is only
   * worked out, and waited for, when it is asked for.
   *
   * @param progress the last time that the operator wrote, or was given a new spec
   * @param event the last time that it had any reason to reconcile
   */
  Supplier<Optional<String>> failure(Instant progress, Instant event, Predicate<String> ignored) {
    Instant now = Instant.now();
    Instant since = started.isAfter(progress) ? started : progress;
    return () -> {
      List<Thrown> current =
          thrownUntil(now).stream()
              .filter(one -> one.time().isAfter(since) && !ignored.test(one.description()))
              .toList();
      return current.stream()
          .filter(one -> keepsFailing(one, event, now))
          .findFirst()
          .map(one -> "the reconciler keeps throwing " + one.description());
    };
  }

  private boolean keepsFailing(Thrown one, Instant event, Instant now) {
    return hasTwin(one, now)
        || (one.fate() == Fate.DROPPED
            ? one.time().isAfter(event)
            : hasTwin(one, one.time().plus(SettleDetector.RETRY_PAUSE)));
  }

  private boolean hasTwin(Thrown one, Instant until) {
    return thrownUntil(until).stream()
        .filter(other -> other.place().equals(one.place()))
        .map(other -> Duration.between(other.time(), one.time()).abs())
        .anyMatch(distance -> distance.compareTo(SAME_EXCEPTION) > 0);
  }

  private synchronized List<Thrown> thrownUntil(Instant time) {
    ExceptionRecorder.shared().catchUp(time);
    for (Sighting next = recorded.poll(); next != null; next = recorded.poll()) {
      Thrown one = judge(next);
      if (one != null && !wasStopping(one.time())) {
        thrown.add(one);
      }
    }
    return thrown.stream().filter(one -> !one.time().isAfter(time)).toList();
  }

  private boolean wasStopping(Instant time) {
    return stops.stream().anyMatch(stop -> time.isAfter(stop.get(0)) && time.isBefore(stop.get(1)));
  }

  /** Null unless the exception ended a reconcile. */
  private @Nullable Thrown judge(Sighting sighting) {
    RecordedEvent exception = sighting.event();
    RecordedStackTrace stack = exception.getStackTrace();
    if (stack == null) {
      return null;
    }
    String type = requireNonNull(exception.getClass("thrownClass")).getName();
    List<RecordedFrame> frames = stack.getFrames();
    String message = Objects.toString(exception.getString("message"), "");
    Fate fate = catchFinder.fateOf(type, message, frames);
    if (fate == Fate.HANDLED) {
      return null;
    }
    String where =
        frames.stream()
            .filter(
                frame -> catchFinder.isOwnCode(frame) && !CatchFinder.classOf(frame).equals(type))
            .findFirst()
            .map(
                frame ->
                    " (in %s.%s, line %d)"
                        .formatted(
                            CatchFinder.classOf(frame),
                            frame.getMethod().getName(),
                            frame.getLineNumber()))
            .orElse("");
    return new Thrown(
        sighting.time(),
        type + where,
        type + (message.isEmpty() ? "" : ": " + message) + where,
        // The recorder keeps only the top of a deep stack, which may lack the catch block.
        stack.isTruncated() && fate == Fate.DROPPED ? Fate.MAY_BE_RETRIED : fate);
  }
}
