package dev.hygiene.benchmarks.edits;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Plays the pairs of a range of seeds on a real server, several at a time. */
public final class Edits {
  private static final int THREADS = 4;

  private Edits() {}

  /**
   * Plays every pair, whether or not an earlier one had a fault.
   *
   * @param options changes the operator's options, to show what a wrong one leads to
   */
  public static Report play(
      ControlPlane plane, long firstSeed, int count, UnaryOperator<HygieneBuilder> options) {
    String namespace = plane.newNamespace();
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    Report report = new Report();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      Rest rest = new Rest(client);
      Supplier<HygieneBuilder> operator = () -> options.apply(Hygiene.builder(client, "operator"));
      LongStream.range(firstSeed, firstSeed + count)
          .mapToObj(
              seed ->
                  CompletableFuture.runAsync(
                      () -> {
                        Pair pair = Pair.of(seed);
                        new Trial(
                                pair,
                                new Server(rest, pair.kind(), namespace, "p" + seed),
                                operator)
                            .playInto(report);
                      },
                      pool))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      pool.shutdownNow();
    }
    return report;
  }
}
