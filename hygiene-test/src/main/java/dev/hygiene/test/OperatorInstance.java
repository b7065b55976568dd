package dev.hygiene.test;

import java.time.Duration;

/** One run of an operator from start to stop, in this JVM or as a process. */
interface OperatorInstance {
  /** The CPU time that it has used so far, as far as that can be measured. */
  Duration cpuTime();

  /**
   * How much {@link #cpuTime} can rise while it is idle, through timers or the clock's resolution.
   */
  Duration cpuNoise();

  /** Whether it has work to do right now, even if a loaded machine gives it no CPU time. */
  default boolean wantsCpu() {
    return false;
  }

  void stop();
}
