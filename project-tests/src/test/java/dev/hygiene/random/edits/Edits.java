package dev.hygiene.random.edits;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.test.ControlPlane;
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
   * Plays one pair for each seed.
   *
   * @param options changes the operator's options; a test passes a wrong one to provoke a fault
   * @param failFast whether to skip the remaining pairs once one has had a fault
   */
  public static Report play(
      ControlPlane plane,
      long firstSeed,
      int count,
      UnaryOperator<HygieneBuilder> options,
      boolean failFast) {
    String namespace = plane.newNamespace();
    Config config = plane.config();
    config.setRequestRetryBackoffLimit(0);
    Report report = new Report();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {

      Supplier<HygieneBuilder> operator = () -> options.apply(Hygiene.builder(client, "operator"));
      LongStream.range(firstSeed, firstSeed + count)
          .mapToObj(
              seed ->
                  CompletableFuture.runAsync(
                      () -> {
                        if (failFast && report.faultyPairs() > 0) {
                          return;
                        }
                        Pair pair = Pair.of(seed);
                        new Trial(
                                pair,
                                new Server(client, pair.kind(), namespace, "p" + seed),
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
