package dev.hygiene.josdk;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.config.NamespaceChangeable;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the SDK start, stop and check the {@link Informers} of a kind that the operator has named.
 * Its secondary resources are the objects that a primary owns. It sends no event itself, since
 * {@link Hygiene#ownersToWake} decides whom an event concerns.
 */
final class KindSource<R extends HasMetadata, P extends HasMetadata>
    extends AbstractEventSource<R, P> implements NamespaceChangeable {
  private static final Logger log = LoggerFactory.getLogger(KindSource.class);

  private final Informers<R> informers;
  private final ConfigurationService operator;

  KindSource(Informers<R> informers, ConfigurationService operator) {
    super(informers.kind(), "hygiene-" + informers.kind().getName());
    this.informers = informers;
    this.operator = operator;
  }

  @Override
  public void start() {
    boolean mustStart = operator.stopOnInformerErrorDuringStartup();
    try {
      informers.start(!mustStart, operator.cacheSyncTimeout());
    } catch (OperatorException e) {
      if (mustStart) {
        informers.stop();
        throw e;
      }
      log.warn("{} It starts all the same, and keeps trying.", e.getMessage());
    }
    super.start();
  }

  @Override
  public void stop() {
    super.stop();
    informers.stop();
  }

  @Override
  public void changeNamespaces(Set<String> namespaces) {
    informers.setNamespaces(namespaces);
    if (isRunning()) {
      start();
    }
  }

  @Override
  public Status getStatus() {
    return informers.isWatching() ? Status.HEALTHY : Status.UNHEALTHY;
  }

  @Override
  public Set<R> getSecondaryResources(P primary) {
    return Set.copyOf(informers.ownedBy(primary.getMetadata().getUid()));
  }
}
