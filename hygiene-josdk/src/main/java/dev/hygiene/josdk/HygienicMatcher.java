package dev.hygiene.josdk;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.SSABasedGenericKubernetesResourceMatcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The library's comparison for a dependent that cannot change its base class:
 * {@code @KubernetesDependent(matcher = HygienicMatcher.class)}. It uses the options of {@link
 * JosdkHygiene#eventSource} if the controller has that source, and else the defaults.
 *
 * <p>The SDK still does the writing, so there are no receipts, restart hash or back-off, and a
 * write sends the desired pod template as it is. The SDK asks a matcher about a ConfigMap or Secret
 * only with {@code useSSA = TRUE}, and on Quarkus never.
 *
 * @param <R> the dependent's class
 */
public final class HygienicMatcher<R extends HasMetadata>
    extends SSABasedGenericKubernetesResourceMatcher<R> {
  private static final Logger log = LoggerFactory.getLogger(HygienicMatcher.class);

  /** For the SDK. */
  public HygienicMatcher() {}

  @Override
  public boolean matches(R actual, R desired, Context<?> context) {
    String manager = context.getControllerConfiguration().fieldManager();
    Drift drift =
        HygieneSource.find(context.eventSourceRetriever())
            .map(source -> source.hygiene(context))
            .orElseGet(() -> Hygiene.create(context.getClient(), manager))
            .drift(desired, actual);
    if (!drift.isEmpty()) {
      log.info("{} {} drifted: {}", actual.getKind(), Cache.metaNamespaceKeyFunc(actual), drift);
    }
    return drift.isEmpty();
  }
}
