package dev.hygiene.benchmarks;

/**
 * Code to time.
 *
 * @param name names the call in an error message
 * @param prepare runs before each call, and is not timed
 */
record TimedCall(String name, Runnable prepare, Runnable call) {
  TimedCall(String name, Runnable call) {
    this(name, () -> {}, call);
  }

  /** Fails the run if a timed call gives a wrong answer. It also keeps the JIT from dropping it. */
  static void require(boolean rightAnswer) {
    if (!rightAnswer) {
      throw new IllegalStateException("A timed call gave a wrong answer.");
    }
  }
}
