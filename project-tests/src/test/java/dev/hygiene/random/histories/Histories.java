package dev.hygiene.random.histories;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.watch.ObjectCache;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Plays the histories of a range of seeds on a real server, several at a time. */
public final class Histories {
  /** How many steps one history has. */
  public static final int STEPS_EACH = History.LENGTH;

  private static final int THREADS = 12;

  private final ControlPlane plane;
  private final String namespace;
  private final UnaryOperator<HygieneBuilder> options;
  private final Tally tally;
  private final AtomicLong names = new AtomicLong();

  private Histories(ControlPlane plane, UnaryOperator<HygieneBuilder> options, Tally tally) {
    plane.installCrd(Cluster.crd(plane.client(), true));
    plane.installCrd(Cluster.crd(plane.client(), false));
    this.tally = tally;
    this.plane = plane;
    this.namespace = plane.newNamespace();
    this.options = options;
  }

  /**
   * Plays until the seeds are used up or a history has a fault.
   *
   * @param options changes the operator's options; a test passes a wrong one to provoke a fault
   * @param shrink whether to remove the steps that a faulty history does not need in order to fail
   * @return the faulty history with its seed; empty if there was none
   */
  public static Optional<String> play(
      ControlPlane plane,
      long firstSeed,
      int count,
      UnaryOperator<HygieneBuilder> options,
      Tally tally,
      boolean shrink) {
    Histories histories = new Histories(plane, options, tally);
    AtomicLong next = new AtomicLong(firstSeed);
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<CompletableFuture<Optional<String>>> workers =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () -> histories.work(next, firstSeed + count, shrink), pool))
              .limit(THREADS)
              .toList();
      return workers.stream().map(CompletableFuture::join).toList().stream()
          .flatMap(Optional::stream)
          .findFirst();
    } finally {
      pool.shutdownNow();
    }
  }

  /** Plays a history that a test has written out. */
  static Optional<String> play(ControlPlane plane, History history, Tally tally) {
    Connection connection = new Connection();
    try (KubernetesClient client = connection.client(plane)) {
      return new Histories(plane, UnaryOperator.identity(), tally)
          .play(history, client, connection);
    }
  }

  private Optional<String> work(AtomicLong next, long end, boolean shrink) {
    Connection connection = new Connection();
    try (KubernetesClient client = connection.client(plane)) {
      Function<History, Optional<String>> play = history -> play(history, client, connection);
      for (long seed = next.getAndIncrement(); seed < end; seed = next.getAndIncrement()) {
        History history = History.of(seed);
        Optional<String> fault = play.apply(history);
        if (fault.isPresent()) {
          next.set(end);
          if (!shrink) {
            return fault;
          }
          return play.apply(history.shrunk(play.andThen(Optional::isPresent)::apply))
              .or(() -> fault);
        }
      }
      return Optional.empty();
    }
  }

  private Optional<String> play(History history, KubernetesClient client, Connection connection) {
    BiFunction<String, List<ObjectCache>, Hygiene> start =
        (manager, caches) -> {
          HygieneBuilder builder =
              Option.configure(Hygiene.builder(client, manager), history.options());
          caches.forEach(builder::cache);
          return options.apply(builder).build();
        };
    if (history.has(Option.DELETIONS)) {
      // The library lists a whole namespace to find children, so each of these gets its own.
      return new DeletionRun(
              history,
              new DeletionCluster(plane.client(), plane.newNamespace(), history.has(Option.ORDER)),
              connection,
              caches -> start.apply("operator", caches),
              tally)
          .play();
    }
    Cluster cluster =
        new Cluster(plane.client(), namespace, "h" + names.incrementAndGet(), history);
    List<ObjectCache> caches =
        history.has(Option.ONE_CALL)
            ? cluster.all().stream().map(object -> object.asCache(history.store())).toList()
            : List.of();
    return new HistoryRun(
            history, cluster, connection, () -> start.apply(cluster.manager(), caches), tally)
        .play();
  }
}
