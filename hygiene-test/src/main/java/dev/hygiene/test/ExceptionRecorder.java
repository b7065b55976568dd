package dev.hygiene.test;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Queue;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordedThreadGroup;
import jdk.jfr.consumer.RecordingStream;
import org.jspecify.annotations.Nullable;

/**
 * Hears of every exception that is created in this JVM, from the JDK's Flight Recorder.
 *
 * <p>Operator frameworks catch what a reconciler throws and only log it, and a test's log may be
 * switched off or go anywhere. The Flight Recorder depends on neither. It delivers its events about
 * once a second, so call {@link #catchUp} before trusting that there were none.
 */
final class ExceptionRecorder {
  private static final String EXCEPTION = "jdk.JavaExceptionThrow";
  private static final String MARK = "dev.hygiene.test.Mark";
  private static final Duration LIMIT = Duration.ofMinutes(2);

  private static @Nullable ExceptionRecorder shared;

  /** An exception, and when it was created by the system's clock. */
  record Sighting(Instant time, RecordedEvent event) {}

  /**
   * The system's time, noted in the recording. Events arrive in order, so all that happened before
   * a mark have arrived when it does. The recorder has a clock of its own, which drifts, so each
   * exception is dated from the mark before it.
   */
  @Name(MARK)
  @Period("50 ms")
  @StackTrace(false)
  static final class Mark extends Event {
    long epochNanos = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }

  private final Map<String, Queue<Sighting>> queues =
      Caffeine.newBuilder().weakValues().<String, Queue<Sighting>>build().asMap();
  private volatile Instant latestMark = Instant.MIN;

  /** How far the recorder's clock is behind the system's. Only the reading thread uses it. */
  private Duration lag = Duration.ZERO;

  private ExceptionRecorder() {
    FlightRecorder.addPeriodicEvent(Mark.class, () -> new Mark().commit());
    RecordingStream stream = new RecordingStream();
    // From JDK 25 on, these events are sampled unless the throttle is off.
    stream.enable(EXCEPTION).withStackTrace().with("throttle", "off");
    // JDK 25 traces no exception at all unless this event is enabled too.
    stream.enable("jdk.JavaErrorThrow");
    stream.enable(Mark.class);
    stream.setMaxAge(LIMIT);
    stream.setReuse(false);
    stream.onEvent(EXCEPTION, this::dispatch);
    stream.onEvent(MARK, this::setClock);
    // The thread of startAsync() would keep the JVM alive.
    Thread reader = new Thread(stream::start, "scenario-exceptions");
    reader.setDaemon(true);
    reader.start();
    require(Wait.until(LIMIT, () -> new Mark().isEnabled()));
  }

  /** The recorder of this JVM, started at the first call. */
  static synchronized ExceptionRecorder shared() {
    if (shared == null) {
      shared = new ExceptionRecorder();
    }
    return shared;
  }

  /** Adds the exceptions on the threads of a group to the queue, for as long as that is in use. */
  void record(String threadGroup, Queue<Sighting> queue) {
    queues.put(threadGroup, queue);
  }

  /** Waits until the queues hold all exceptions up to this time. */
  void catchUp(Instant time) {
    require(Wait.until(LIMIT, () -> latestMark.isAfter(time)));
  }

  private void setClock(RecordedEvent mark) {
    latestMark = Instant.EPOCH.plusNanos(mark.getLong("epochNanos"));
    lag = Duration.between(mark.getStartTime(), latestMark);
  }

  private void dispatch(RecordedEvent exception) {
    RecordedThread thread = exception.getThread();
    RecordedThreadGroup group = thread == null ? null : thread.getThreadGroup();
    for (; group != null; group = group.getParent()) {
      Queue<Sighting> queue = queues.get(String.valueOf(group.getName()));
      if (queue != null) {
        queue.add(new Sighting(exception.getStartTime().plus(lag), exception));
      }
    }
  }

  private static void require(boolean recording) {
    if (!recording) {
      throw new IllegalStateException(
          "The JDK's Flight Recorder, which shows the operator's exceptions, does not answer.");
    }
  }
}
