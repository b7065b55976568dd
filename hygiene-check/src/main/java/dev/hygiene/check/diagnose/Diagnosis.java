package dev.hygiene.check.diagnose;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Text;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run: finds the kinds, lists them, watches them for a while, and gathers the report. */
final class Diagnosis implements AutoCloseable {
  private static final int LISTS_AT_ONCE = 8;
  private static final long PROGRESS_SECONDS = 5;
  private static final long POLL_MILLIS = 50;

  private final ReadOnlyClient client;
  private final Report.Cluster cluster;
  private final Consumer<String> progress;
  private final CompletableFuture<?> stop;
  private final Observations observations = new Observations(Observations.MAX_OBJECTS);
  private final ExecutorService listers = Executors.newFixedThreadPool(LISTS_AT_ONCE);
  private final ExecutorService watchers = Executors.newCachedThreadPool();
  private final List<ResourceWatch> watches = new ArrayList<>();
  private final List<Future<?>> running = new ArrayList<>();
  private final List<Report.Skipped> skipped = new ArrayList<>();

  Diagnosis(
      ReadOnlyClient client,
      Report.Cluster cluster,
      Consumer<String> progress,
      CompletableFuture<?> stop) {
    this.client = client;
    this.cluster = cluster;
    this.progress = progress;
    this.stop = stop;
  }

  Report run(List<String> kinds, Duration duration) throws IOException, InterruptedException {
    for (Resource resource : choose(discover(), kinds)) {
      watches.add(new ResourceWatch(resource, cluster.namespace(), client, observations));
    }
    Future<WriteCounters> counters = duration.isZero() ? null : watchers.submit(this::scrape);
    long start = System.nanoTime();
    list(!duration.isZero());
    waitUntil(() -> counters == null || counters.isDone());
    long listed = System.nanoTime();
    var firstList = new FirstList(observations.snapshot());
    int kindCount = (int) watches.stream().filter(watch -> watch.listed).count();
    progress.accept("Listed %d objects of %d kinds.".formatted(observations.objects(), kindCount));
    List<Finding> findings = new ArrayList<>(firstList.stamps);
    long seconds = 0;
    if (counters != null) {
      progress.accept("Watching for %d s. Ctrl-C ends it early.".formatted(duration.toSeconds()));
      waitUntil(() -> since(listed).compareTo(duration) >= 0);
      seconds = since(listed).toSeconds();
      findings.addAll(findingsOfMetrics(counters, since(start)));
    }
    findings.addAll(observations.findings());
    findings.sort(Finding.WORST_FIRST);
    for (ResourceWatch watch : watches) {
      skip(watch.resource.toString(), watch.problem);
    }
    List<String> notes = new ArrayList<>(Report.UNSEEN);
    if (watches.stream().anyMatch(watch -> watch.relisted)) {
      notes.add(0, "A watch broke and resumed from a new list, so some counts may be too low.");
    }
    return new Report(
        cluster,
        seconds,
        observations.objects(),
        kindCount,
        findings,
        firstList.lastRolls,
        skipped,
        notes);
  }

  /** If so, a report without findings does not show that the cluster is healthy. */
  boolean hasLostEveryWatch() {
    return watches.stream().allMatch(watch -> watch.problem != null);
  }

  private Collection<Resource> discover() throws IOException, InterruptedException {
    List<String> apiVersions;
    try {
      apiVersions = await(watchers.submit(() -> Resource.apiVersions(client)));
    } catch (IOException e) {
      throw new IOException(
          "%s: %s. Check that kubectl reaches it.".formatted(cluster.server(), e.getMessage()), e);
    }
    Map<String, Future<List<Resource>>> replies = new LinkedHashMap<>();
    for (String version : apiVersions) {
      replies.put(version, listers.submit(() -> Resource.in(version, client)));
    }
    requireNamespace();
    Map<String, Resource> resources = new LinkedHashMap<>();
    for (var reply : replies.entrySet()) {
      try {
        await(reply.getValue()).forEach(each -> resources.putIfAbsent(each.toString(), each));
      } catch (IOException e) {
        skip(reply.getKey(), String.valueOf(e.getMessage()));
      }
    }
    return resources.values();
  }

  /** A list in a misspelt namespace succeeds, and would pass for a healthy one. */
  private void requireNamespace() throws IOException, InterruptedException {
    try {
      if (cluster.namespace() != null) {
        await(watchers.submit(() -> client.text("/api/v1/namespaces/" + cluster.namespace())));
      }
    } catch (ReadOnlyClient.Refusal refusal) {
      if (refusal.code == HttpURLConnection.HTTP_NOT_FOUND) {
        throw new IOException("There is no namespace " + cluster.namespace() + ".", refusal);
      }
    }
  }

  private List<Resource> choose(Collection<Resource> all, List<String> kinds) {
    for (String kind : kinds) {
      if (all.stream().noneMatch(resource -> resource.isNamed(kind))) {
        throw new IllegalArgumentException(
            Text.value(kind) + " is no kind that can be diagnosed. See kubectl api-resources.");
      }
    }
    Predicate<Resource> inScope = resource -> resource.namespaced() || cluster.namespace() == null;
    Predicate<Resource> named = resource -> kinds.stream().anyMatch(resource::isNamed);
    return all.stream().filter(kinds.isEmpty() ? inScope : named).toList();
  }

  /** Waits for the first lists. Each watch begins as soon as its own list is complete. */
  private void list(boolean follow) throws IOException, InterruptedException {
    List<Future<Boolean>> lists = new ArrayList<>();
    for (ResourceWatch watch : watches) {
      Future<Boolean> listed = listers.submit(watch::start);
      lists.add(listed);
      Callable<ResourceWatch> thenWatch =
          () -> {
            if (resultOf(listed) && follow) {
              watch.follow();
            }
            return watch;
          };
      running.addAll(List.of(listed, watchers.submit(thenWatch)));
    }
    waitUntil(() -> lists.stream().allMatch(Future::isDone));
    if (watches.stream().noneMatch(watch -> watch.listed)) {
      var problems = watches.stream().map(watch -> watch.resource + " " + watch.problem).toList();
      throw new IOException("No kind could be listed: " + Text.list(problems, ", "));
    }
  }

  private WriteCounters scrape() throws IOException, InterruptedException {
    return new WriteCounters(client.text("/metrics"));
  }

  private List<Finding> findingsOfMetrics(Future<WriteCounters> first, Duration time)
      throws InterruptedException {
    String problem = "two scrapes reached different servers, or the server restarted";
    try {
      WriteCounters earlier = await(first);
      WriteCounters now = scrape();
      if (now.isOfSameServer(earlier)) {
        return watches.stream()
            .filter(watch -> observations.hasAny(watch.resource.kind()))
            .flatMap(watch -> now.since(earlier, time, watch.resource).stream())
            .toList();
      }
    } catch (IOException e) {
      problem = String.valueOf(e.getMessage());
    }
    skip("/metrics", problem);
    return List.of();
  }

  private void skip(String name, @Nullable String problem) {
    if (problem != null) {
      skipped.add(new Report.Skipped(name, problem));
    }
  }

  /** Waits for the condition or for Ctrl-C, and passes on the failure of any watch's thread. */
  private void waitUntil(BooleanSupplier done) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long next = 1;
    while (true) {
      // Checked first, so that a thread's failure is seen even if it is what ends the wait.
      boolean isOver = done.getAsBoolean() || stop.isDone();
      for (Future<?> thread : running) {
        if (thread.isDone()) {
          resultOf(thread);
        }
      }
      if (isOver) {
        return;
      }
      if (since(start).toSeconds() >= next) {
        progress.accept(
            "%4d s  %d objects, %d changes"
                .formatted(next, observations.objects(), observations.changes()));
        next += next < PROGRESS_SECONDS ? 1 : PROGRESS_SECONDS;
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  private <T> T await(Future<T> result) throws IOException, InterruptedException {
    waitUntil(result::isDone);
    if (!result.isDone()) {
      throw new IOException("stopped before it answered");
    }
    return resultOf(result);
  }

  private static <T> T resultOf(Future<T> result) throws IOException, InterruptedException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
    }
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  @Override
  public void close() {
    listers.shutdownNow();
    watchers.shutdownNow();
    client.close();
  }
}
