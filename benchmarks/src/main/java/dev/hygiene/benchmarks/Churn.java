package dev.hygiene.benchmarks;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * Looks for memory leaks. Short-lived ConfigMaps, each under a new name, pass through one {@link
 * Hygiene} with its default limits. One in ten is stored on the real server, and fills every cache
 * that the library has for an object: it is created, causes a warning and an Event, is changed by
 * another writer, is repaired and is deleted. The others are renamed copies of a stored one, which
 * leave a receipt and cost no request.
 */
final class Churn {
  private static final int OBJECTS = 200_000;
  private static final int STEP = 20_000;
  private static final int REAL_EVERY = 10;

  /** After this many objects, all of the library's bounded caches are full. */
  private static final int PLATEAU = 100_000;

  private static final int THREADS = 4;
  private static final String STAMP = "benchmarks.hygiene.dev/build-";

  private final KubernetesClient client;
  private final String namespace;
  private final boolean forget;
  private final Hygiene hygiene;
  private final ConfigMap stored;

  private Churn(ControlPlane plane, boolean forget) {
    this.client = plane.client();
    this.namespace = plane.newNamespace();
    this.forget = forget;
    this.hygiene =
        Hygiene.builder(client, Manifests.MANAGER)
            .filter(MetadataFilter.gitOps().ignoreAnnotations(STAMP + "*"))
            .listener(new KubernetesEvents(client, Manifests.MANAGER))
            .build();
    this.stored = hygiene.apply(Manifests.configMap(namespace, "original")).resource();
  }

  static void run(Targets targets)
      throws InterruptedException, ExecutionException, TimeoutException {
    for (boolean forget : List.of(false, true)) {
      try (ControlPlane plane = ControlPlane.start()) {
        new Churn(plane, forget).measure(targets);
      }
    }
  }

  private void measure(Targets targets)
      throws InterruptedException, ExecutionException, TimeoutException {
    String name = forget ? "with forget" : "without forget";
    long empty = Heap.live();
    long plateau = 0;
    long highest = 0;
    ForkJoinPool pool = new ForkJoinPool(THREADS);
    for (int done = STEP; done <= OBJECTS; done += STEP) {
      IntStream step = IntStream.range(done - STEP, done).parallel();
      pool.submit(() -> step.forEach(this::applyOne)).get(10, TimeUnit.MINUTES);
      long heap = Heap.live() - empty;
      System.out.printf("%-14s %,8d objects %6.1f MB%n", name, done, heap / Heap.MEGABYTE);
      plateau = done == PLATEAU ? heap : plateau;
      highest = Math.max(highest, heap);
    }
    pool.shutdown();
    // This also keeps the instance alive until the last heap measurement is done.
    expect(Outcome.UNCHANGED, hygiene.apply(Manifests.configMap(namespace, "original")));
    // A leak of even the smallest Java object for each ConfigMap would exceed 16 bytes.
    targets.under(
        "bytes of heap gained for each of the last %,d objects, %s"
            .formatted(OBJECTS - PLATEAU, name),
        (double) (highest - plateau) / (OBJECTS - PLATEAU),
        16);
  }

  private void applyOne(int number) {
    String name = "job-" + number;
    ConfigMap last = number % REAL_EVERY == 0 ? onServer(name) : inCache(name);
    if (forget) {
      hygiene.forget(last);
    }
  }

  private ConfigMap onServer(String name) {
    ConfigMap desired = Manifests.configMap(namespace, name);
    desired.getMetadata().setAnnotations(Map.of(STAMP + name, "1"));
    ConfigMap created = expect(Outcome.CREATED, hygiene.apply(desired));
    ConfigMap edited =
        OtherWriter.patch(client, created, Map.of("data", Manifests.files("edited")));
    ConfigMap repaired = expect(Outcome.UPDATED, hygiene.apply(desired, edited));
    client.resource(repaired).delete();
    return repaired;
  }

  private ConfigMap inCache(String name) {
    ConfigMap desired = Manifests.configMap(namespace, "original");
    desired.getMetadata().setName(name);
    ConfigMap copy =
        stored.edit().editMetadata().withName(name).withUid(name).endMetadata().build();
    return expect(Outcome.UNCHANGED, hygiene.apply(desired, copy));
  }

  private static ConfigMap expect(Outcome outcome, ApplyResult<ConfigMap> result) {
    if (result.outcome() != outcome) {
      throw new IllegalStateException("Expected " + outcome + ", but: " + result);
    }
    return result.resource();
  }
}
