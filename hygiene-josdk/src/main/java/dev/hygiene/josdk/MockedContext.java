package dev.hygiene.josdk;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.Recording;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.EventSourceManager;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What takes the place of the controller for a context that a unit test has mocked. Any method of
 * such a context may return null, whatever its contract says.
 */
record MockedContext(Hygiene hygiene, Reconcile reconcile) {
  private static final String DEFAULT_MANAGER = "unit-test";

  private static final Cache<Context<?>, MockedContext> BY_CONTEXT =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** Whether no running controller has made this context. */
  static boolean isMock(@Nullable Context<?> context) {
    return !(context != null
        && context.eventSourceRetriever() instanceof EventSourceManager<?> sources
        && sources.getControllerEventSource() != null);
  }

  static boolean isMock(@Nullable EventSourceContext<?> context) {
    return context == null
        || context.getClient() == null
        || context.getClient().getKubernetesSerialization() == null
        || context.getControllerConfiguration() == null
        || context.getControllerConfiguration().fieldManager() == null;
  }

  /** Unless a test has attached a Hygiene, it writes through a real client, or else records. */
  static MockedContext of(Context<?> context) {
    return requireNonNull(
        BY_CONTEXT.get(
            required(context),
            unused ->
                new MockedContext(
                    isReal(context.getClient())
                        ? Hygiene.create(context.getClient(), managerOf(context))
                        : new Recording().hygiene(),
                    new Reconcile())));
  }

  static void attach(Context<?> context, Hygiene hygiene) {
    BY_CONTEXT.put(required(context), new MockedContext(hygiene, new Reconcile()));
  }

  /** The controller's field manager, also for a context that is no mock. */
  static String managerOf(Context<?> context) {
    return Optional.ofNullable(context.getControllerConfiguration())
        .map(controller -> controller.fieldManager())
        .orElse(DEFAULT_MANAGER);
  }

  static <P extends HasMetadata> P primaryOf(Context<P> context) {
    P primary = required(context).getPrimaryResource();
    if (primary == null) {
      throw new IllegalStateException(
          "This Context has no primary resource. In a unit test, let the mock's getPrimaryResource() return the one that is reconciled.");
    }
    return primary;
  }

  private static <C> C required(@Nullable C context) {
    if (context == null) {
      throw new IllegalStateException("The Context is null. In a unit test, pass a mock of it.");
    }
    return context;
  }

  private static boolean isReal(@Nullable KubernetesClient client) {
    return client != null && client.getHttpClient() instanceof StandardHttpClient;
  }
}
