package dev.hygiene.benchmarks;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/**
 * Times the first 1,000 comparisons in a new JVM, without receipts. That includes creating the
 * matcher and loading its classes. The client has already made some requests, as it would have to
 * fill an informer.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
    value = 5,
    jvmArgs = {"-Xms1g", "-Xmx1g", "-XX:+UseG1GC"})
@SuppressWarnings("NullAway.Init")
public class ColdStart {
  private static final int DECISIONS = 1_000;

  @Param({"DEPLOYMENT", "GENERIC", "OWN_CLASS"})
  public ObjectType type;

  private ControlPlane plane;
  private HasMetadata desired;
  private HasMetadata live;
  private PlainJosdk josdk;

  /** There is no target; JMH prints the result. */
  static void run() throws RunnerException {
    new Runner(
            new OptionsBuilder().include(ColdStart.class.getName()).shouldFailOnError(true).build())
        .run();
  }

  @Setup
  public void store() {
    plane = ControlPlane.start();
    KubernetesClient client = plane.client();
    desired = type.desired(plane, type.usualItems);
    live =
        OtherWriter.reportStatus(
            client, client.resource(desired).fieldManager(Manifests.MANAGER).serverSideApply(), 2);
    // This only builds a controller and its context, which any operator has, so it is not timed.
    josdk = new PlainJosdk(client);
  }

  @TearDown
  public void stop() {
    plane.close();
  }

  @Benchmark
  public void josdk() {
    for (int i = 0; i < DECISIONS; i++) {
      TimedCall.require(josdk.matches(desired, live));
    }
  }

  @Benchmark
  public void hygiene() {
    Hygiene hygiene = Hygiene.builder(plane.client(), Manifests.MANAGER).maxReceipts(0).build();
    for (int i = 0; i < DECISIONS; i++) {
      TimedCall.require(hygiene.apply(desired, live).outcome() == Outcome.UNCHANGED);
    }
  }
}
