package dev.hygiene.test;

import java.time.Duration;

/** One run of an operator, in this JVM or as a process. */
interface Instance {
  /** What it has used so far, as far as that can be measured. */
  Duration cpuTime();

  /** So much more CPU time is sure to be work, and not a timer or the clock's own step. */
  Duration cpuNoise();

  void stop();
}
