package dev.hygiene.fabric8.internal.listen;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The listeners of one operator. An exception in a listener is logged, and affects neither the
 * reconcile nor the other listeners.
 */
public final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");
  private static final int REMEMBERED_WARNINGS = 1000;

  private final HygieneListener[] listeners;
  private final Cache<String, Boolean> warned =
      Caffeine.newBuilder().maximumSize(REMEMBERED_WARNINGS).build();

  /** These listeners, after the one that logs. */
  public Listeners(List<HygieneListener> listeners) {
    this(listeners, false);
  }

  /** These listeners, after one that logs and, in a preview, marks each line as such. */
  public Listeners(List<HygieneListener> listeners, boolean observeOnly) {
    this.listeners =
        Stream.concat(Stream.of(new LoggingListener(observeOnly)), listeners.stream())
            .toArray(HygieneListener[]::new);
  }

  /** Calls each listener. */
  public void tell(Consumer<HygieneListener> call) {
    tell(call, (listener, consumer) -> consumer.accept(listener));
  }

  /**
   * Calls each listener with an argument. Idle passes use this, because it allocates no capturing
   * lambda.
   */
  public <S> void tell(S subject, BiConsumer<HygieneListener, S> call) {
    for (HygieneListener listener : listeners) {
      try {
        call.accept(listener, subject);
      } catch (RuntimeException | LinkageError | AssertionError e) {
        LOG.warn("The listener {} failed", listener.getClass().getName(), e);
      }
    }
  }

  /**
   * Gives a warning once for each scope, such as an object's name. With an empty scope it is given
   * once for all objects.
   */
  public void warnOnce(HasMetadata object, String scope, String message) {
    if (warned.asMap().putIfAbsent(scope + message, true) == null) {
      tell(listener -> listener.warning(object, message));
    }
  }
}
