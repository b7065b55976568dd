package dev.hygiene.test;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import jdk.jfr.Event;
import jdk.jfr.Name;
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

  /** Events arrive in order, so all that happened before a mark have arrived when it does. */
  @Name(MARK)
  @StackTrace(false)
  static final class Mark extends Event {}

  private final Map<String, Queue<RecordedEvent>> queues =
      Caffeine.newBuilder().weakValues().<String, Queue<RecordedEvent>>build().asMap();
  private volatile Instant latestMark = Instant.MIN;

  private ExceptionRecorder() {
    RecordingStream stream = new RecordingStream();
    // From JDK 25 on, these events are sampled unless the throttle is off.
    stream.enable(EXCEPTION).withStackTrace().with("throttle", "off");
    // JDK 25 traces no exception at all unless this event is enabled too.
    stream.enable("jdk.JavaErrorThrow");
    stream.enable(Mark.class);
    stream.setMaxAge(LIMIT);
    stream.setReuse(false);
    stream.onEvent(EXCEPTION, this::dispatch);
    stream.onEvent(MARK, mark -> latestMark = mark.getStartTime());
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
  void record(String threadGroup, Queue<RecordedEvent> queue) {
    queues.put(threadGroup, queue);
  }

  /** Waits until the queues hold all exceptions up to this time. */
  void catchUp(Instant time) {
    require(
        Wait.until(
            LIMIT,
            () -> {
              new Mark().commit();
              return latestMark.isAfter(time);
            }));
  }

  private void dispatch(RecordedEvent exception) {
    RecordedThread thread = exception.getThread();
    RecordedThreadGroup group = thread == null ? null : thread.getThreadGroup();
    for (; group != null; group = group.getParent()) {
      Queue<RecordedEvent> queue = queues.get(String.valueOf(group.getName()));
      if (queue != null) {
        queue.add(exception);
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
