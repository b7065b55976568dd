package dev.hygiene.josdk;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls {@link Hygiene#cleanUpChildren} for primaries that are being deleted. The SDK does not
 * reconcile such a primary, and notifies only a reconciler that implements {@code Cleaner}.
 */
final class ChildCleanup {
  private static final Logger log = LoggerFactory.getLogger(ChildCleanup.class);
  private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
  private static final Duration LAST_RETRY = Duration.ofMinutes(5);

  private final Hygiene hygiene;
  private final Supplier<Executor> executor;
  private final Set<String> inProgress = ConcurrentHashMap.newKeySet();
  private volatile boolean stopped;

  ChildCleanup(Hygiene hygiene, Supplier<Executor> executor) {
    this.hygiene = hygiene;
    this.executor = executor;
  }

  /** Runs the cleanup on another thread, because this is called on the informer's thread. */
  void cleanUpIfDeleting(HasMetadata primary) {
    if (primary.isMarkedForDeletion() && inProgress.add(primary.getMetadata().getUid())) {
      executor.get().execute(() -> run(primary, FIRST_RETRY));
    }
  }

  void setStopped(boolean stopped) {
    this.stopped = stopped;
  }

  private void run(HasMetadata primary, Duration retry) {
    try {
      if (!stopped) {
        hygiene.cleanUpChildren(primary);
      }
      inProgress.remove(primary.getMetadata().getUid());
    } catch (RuntimeException e) {
      log.warn(
          "The children of {} could not be cleaned up yet", ResourceID.fromResource(primary), e);
      Duration next = Collections.min(List.of(retry.multipliedBy(2), LAST_RETRY));
      CompletableFuture.delayedExecutor(retry.toMillis(), TimeUnit.MILLISECONDS, executor.get())
          .execute(() -> run(primary, next));
    }
  }
}
