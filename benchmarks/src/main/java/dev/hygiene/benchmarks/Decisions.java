package dev.hygiene.benchmarks;

import dev.hygiene.test.ControlPlane;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time to decide that an object needs nothing. Any other answer fails the run. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 12, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
    value = 3,
    jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC"})
@SuppressWarnings("NullAway.Init")
public class Decisions {
  @Param public Subject subject;

  /** The length of the object's list; 0 for the usual one. */
  @Param("0")
  public int items;

  private Fixture fixture;

  /** The server is gone before the first measurement, so it takes no CPU and gets no request. */
  @Setup
  public void store() {
    try (ControlPlane plane = ControlPlane.start()) {
      fixture =
          new Fixture(
              plane.client(),
              subject,
              subject.desired(plane, items == 0 ? subject.usualItems : items));
    }
  }

  @Benchmark
  public void josdk() {
    require(fixture.josdk(fixture.desired, fixture.live));
  }

  @Benchmark
  public void withReceipt() {
    require(fixture.withReceipt(fixture.desired, fixture.live));
  }

  @Benchmark
  public void afterStatusUpdate() {
    require(fixture.afterStatusUpdate(fixture.desired, fixture.live));
  }

  @Benchmark
  public void withoutReceipt() {
    require(fixture.withoutReceipt(fixture.desired, fixture.live));
  }

  static void require(boolean nothingToDo) {
    if (!nothingToDo) {
      throw new IllegalStateException("The matcher found a change where there is none.");
    }
  }
}
