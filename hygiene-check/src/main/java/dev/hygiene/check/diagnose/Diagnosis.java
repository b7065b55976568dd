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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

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
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Semaphore turns = new Semaphore(LISTS_AT_ONCE);
  private final List<ResourceWatch> watches = new ArrayList<>();
  private final List<Future<?>> running = new ArrayList<>();
  private final List<Report.Skipped> skipped = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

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
    Future<WriteCounters> counters = duration.isZero() ? null : threads.submit(this::scrape);
    long start = System.nanoTime();
    list(!duration.isZero());
    waitUntil(() -> counters == null || counters.isDone());
    long listed = System.nanoTime();
    var firstList = new FirstList(observations.snapshot());
    int kindCount = (int) watches.stream().filter(ResourceWatch::isListed).count();
    progress.accept("Listed %d objects of %d kinds.".formatted(observations.objects(), kindCount));
    List<Finding> findings = new ArrayList<>(firstList.stamps);
    long seconds = 0;
    if (counters != null) {
      progress.accept("Watching for %d s. Ctrl-C ends it early.".formatted(duration.toSeconds()));
      waitUntil(() -> since(listed).compareTo(duration) >= 0);
      seconds = since(listed).toSeconds();
      findings.addAll(countedFindings(counters, since(start)));
    }
    findings.addAll(observations.findings());
    findings.sort(Finding.WORST_FIRST);
    noteProblems();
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

  /** Whether no kind is being watched, so that having no finding says nothing. */
  boolean isBlind() {
    return watches.stream().allMatch(watch -> watch.problem() != null);
  }

  private Collection<Resource> discover() throws IOException, InterruptedException {
    List<String> apiVersions;
    try {
      apiVersions = await(threads.submit(() -> Resource.apiVersions(client)));
    } catch (IOException e) {
      throw new IOException(
          "%s: %s. Check that kubectl reaches it.".formatted(cluster.server(), e.getMessage()), e);
    }
    Map<String, Future<List<Resource>>> replies = new LinkedHashMap<>();
    for (String version : apiVersions) {
      replies.put(version, threads.submit(() -> inTurn(() -> Resource.in(version, client))));
    }
    requireNamespace();
    Map<String, Resource> resources = new LinkedHashMap<>();
    for (var reply : replies.entrySet()) {
      try {
        await(reply.getValue()).forEach(each -> resources.putIfAbsent(each.toString(), each));
      } catch (IOException e) {
        skipped.add(new Report.Skipped(reply.getKey(), String.valueOf(e.getMessage())));
      }
    }
    return resources.values();
  }

  /** A list in a misspelt namespace succeeds, and would pass for a healthy one. */
  private void requireNamespace() throws IOException, InterruptedException {
    try {
      if (cluster.namespace() != null) {
        await(threads.submit(() -> client.text("/api/v1/namespaces/" + cluster.namespace())));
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
    return all.stream()
        .filter(
            resource ->
                kinds.isEmpty()
                    ? resource.namespaced() || cluster.namespace() == null
                    : kinds.stream().anyMatch(resource::isNamed))
        .toList();
  }

  /** Waits for the first lists. Each watch begins as soon as its own list is complete. */
  private void list(boolean follow) throws IOException, InterruptedException {
    var pending = new CountDownLatch(watches.size());
    for (ResourceWatch watch : watches) {
      Callable<ResourceWatch> work =
          () -> {
            boolean listed = inTurn(watch::start);
            pending.countDown();
            if (listed && follow) {
              watch.follow();
            }
            return watch;
          };
      running.add(threads.submit(work));
    }
    waitUntil(() -> pending.getCount() == 0);
    if (watches.stream().noneMatch(ResourceWatch::isListed)) {
      throw new IOException(
          "No kind could be listed: "
              + Text.list(
                  watches.stream().map(w -> w.resource + " " + w.problem()).toList(), ", "));
    }
  }

  private WriteCounters scrape() throws IOException, InterruptedException {
    return new WriteCounters(client.text("/metrics"));
  }

  private List<Finding> countedFindings(Future<WriteCounters> first, Duration time)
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
    skipped.add(new Report.Skipped("/metrics", problem));
    return List.of();
  }

  private void noteProblems() {
    for (ResourceWatch watch : watches) {
      String problem = watch.problem();
      if (problem != null) {
        skipped.add(new Report.Skipped(watch.resource.toString(), problem));
      }
    }
    if (watches.stream().anyMatch(ResourceWatch::hasGap)) {
      notes.add("A watch broke and resumed from a new list, so some counts may be too low.");
    }
    notes.addAll(Report.UNSEEN);
  }

  /** Waits for the condition or for Ctrl-C, and passes on the failure of any watch's thread. */
  private void waitUntil(BooleanSupplier done) throws IOException, InterruptedException {
    long start = System.nanoTime();
    long next = 1;
    while (!done.getAsBoolean() && !stop.isDone()) {
      for (Future<?> thread : running) {
        if (thread.isDone()) {
          await(thread);
        }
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

  /** Runs a request when fewer than {@link #LISTS_AT_ONCE} others are running. */
  private <T> T inTurn(Callable<T> request) throws Exception {
    turns.acquire();
    try {
      return request.call();
    } finally {
      turns.release();
    }
  }

  private <T> T await(Future<T> result) throws IOException, InterruptedException {
    while (true) {
      try {
        return result.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (stop.isDone()) {
          throw new IOException("stopped before it answered", e);
        }
      } catch (ExecutionException e) {
        Throwable cause = requireNonNull(e.getCause());
        throw cause instanceof IOException io ? io : new IOException(cause.getMessage(), cause);
      }
    }
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  @Override
  public void close() {
    threads.shutdownNow();
    client.close();
  }
}
