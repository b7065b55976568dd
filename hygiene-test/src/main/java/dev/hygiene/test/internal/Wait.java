package dev.hygiene.test.internal;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls on the caller's thread. */
public final class Wait {
  private static final Duration INTERVAL = Duration.ofMillis(25);

  private Wait() {}

  /** Waits for the condition, and returns whether it became true within the limit. */
  public static boolean until(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      pause(INTERVAL);
    }
    return true;
  }

  /** Sleeps, and turns an interruption into an unchecked exception. */
  public static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Restores the thread's interrupt flag, and returns the exception to throw. */
  public static IllegalStateException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new IllegalStateException("Interrupted", cause);
  }
}
