package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches ConfigMaps or Secrets from the moment that the pods of a dependent read one which no
 * other dependent writes. An operator whose role does not allow that goes on without it, and the
 * library then reads such an input each minute.
 */
final class OnDemandInformers<R extends HasMetadata> extends Informers<R> {
  private static final Logger log = LoggerFactory.getLogger(OnDemandInformers.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Duration RETRY = Duration.ofMinutes(10);

  private volatile boolean started;
  private boolean stopped;

  /** Once it has had events, the library no longer polls. So from then on this never gives up. */
  private boolean hasWatched;

  private Instant nextAttempt = Instant.MIN;

  OnDemandInformers(
      Class<R> kind, EventSourceContext<?> controller, ResourceEventHandler<HasMetadata> handler) {
    super(kind, "", controller, handler);
  }

  @Override
  public void startWatching(String apiVersion, String kind) {
    if (!started && isOf(apiVersion, kind)) {
      tryToStart();
    }
  }

  synchronized void changeNamespaces(Set<String> namespaces) {
    setNamespaces(namespaces);
    if (started) {
      started = false;
      tryToStart();
    }
  }

  /** While the controller is stopped, a reconcile that is still running starts no informer. */
  synchronized void setStopped(boolean stopped) {
    this.stopped = stopped;
    if (stopped) {
      started = false;
      stop();
    }
  }

  private synchronized void tryToStart() {
    if (started || stopped || Instant.now().isBefore(nextAttempt)) {
      return;
    }
    try {
      start(hasWatched, TIMEOUT);
      started = true;
      hasWatched = true;
    } catch (OperatorException e) {
      if (hasWatched) {
        started = true;
        log.warn("{} It keeps trying.", e.getMessage());
        return;
      }
      stop();
      nextAttempt = Instant.now().plus(RETRY);
      log.warn("{} Meanwhile those that pods read are checked each minute.", e.getMessage());
    }
  }
}
