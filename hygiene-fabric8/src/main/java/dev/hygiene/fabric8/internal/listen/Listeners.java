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
 * The listeners of one operator. A listener that fails never fails a reconcile, or the other
 * listeners.
 */
public final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");
  private static final int REMEMBERED_WARNINGS = 1000;

  private final HygieneListener[] listeners;
  private final Cache<String, Boolean> warned =
      Caffeine.newBuilder().maximumSize(REMEMBERED_WARNINGS).build();

  /** The log, and these. */
  public Listeners(List<HygieneListener> listeners) {
    this(listeners, false);
  }

  /** The same, where the log may have to say that nothing really happens. */
  public Listeners(List<HygieneListener> listeners, boolean observeOnly) {
    this.listeners =
        Stream.concat(Stream.of(new LoggingListener(observeOnly)), listeners.stream())
            .toArray(HygieneListener[]::new);
  }

  /** Calls each listener. */
  public void tell(Consumer<HygieneListener> news) {
    tell(news, (listener, told) -> told.accept(listener));
  }

  /** The same for news of every pass, where a lambda that captures its subject would show. */
  public <S> void tell(S subject, BiConsumer<HygieneListener, S> news) {
    for (HygieneListener listener : listeners) {
      try {
        news.accept(listener, subject);
      } catch (RuntimeException | LinkageError | AssertionError e) {
        LOG.warn("The listener {} failed", listener.getClass().getName(), e);
      }
    }
  }

  /** Gives a warning once for each scope, such as an object's name, or empty text for all. */
  public void warnOnce(HasMetadata object, String scope, String message) {
    if (warned.asMap().putIfAbsent(scope + message, true) == null) {
      tell(listener -> listener.warning(object, message));
    }
  }
}
