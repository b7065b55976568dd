package dev.hygiene.josdk;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.watch.ObjectCache;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An informer that serves as a cache for {@link Hygiene#applyChildren}. Its events trigger a
 * reconcile of the primaries that {@link Hygiene#ownersToWake} returns.
 */
final class ChildSource<R extends HasMetadata, P extends HasMetadata>
    extends InformerEventSource<R, P> {
  private static final String BY_OWNER = "hygiene.dev/owners";

  private volatile @Nullable Hygiene hygiene;

  ChildSource(Class<R> kind, EventSourceContext<P> context) {
    super(configurationOf(kind, context), context);
    addIndexers(
        Map.of(
            BY_OWNER,
            object ->
                object.getMetadata().getOwnerReferences().stream()
                    .map(OwnerReference::getUid)
                    .toList()));
    // Turn off the SDK's own events. Its filters decide for all primaries at once, but our write to
    // a shared object must reconcile every primary except the one that made it.
    setGenericFilter(object -> false);
  }

  private static <R extends HasMetadata> InformerEventSourceConfiguration<R> configurationOf(
      Class<R> kind, EventSourceContext<?> context) {
    var builder =
        InformerEventSourceConfiguration.from(
                kind, context.getControllerConfiguration().getResourceClass())
            .withName("hygiene-" + kind.getName());
    return (Namespaced.class.isAssignableFrom(kind)
            ? builder.withNamespacesInheritedFromController()
            : builder.withWatchAllNamespaces())
        .build();
  }

  void setHygiene(Hygiene controller) {
    hygiene = controller;
  }

  ObjectCache asCache() {
    return new ObjectCache() {
      @Override
      public boolean watches(String apiVersion, String kind) {
        // The SDK calls an informer healthy while it has listed and its watch is open.
        return kind.equals(HasMetadata.getKind(resourceType()))
            && apiVersion.equals(HasMetadata.getApiVersion(resourceType()))
            && isRunning()
            && getStatus() == Status.HEALTHY;
      }

      @Override
      public boolean spansNamespaces() {
        return informerHealthIndicators().containsKey(Constants.WATCH_ALL_NAMESPACES);
      }

      @Override
      public @Nullable HasMetadata get(String namespace, String name) {
        return ChildSource.this.get(id(namespace, name)).orElse(null);
      }

      @Override
      public List<R> ownedBy(String uid) {
        return isRunning() ? byIndex(BY_OWNER, uid) : List.of();
      }

      @Override
      public String resourceVersion() {
        return "";
      }
    };
  }

  @Override
  public void onAdd(R object) {
    super.onAdd(object);
    wake(null, object);
  }

  @Override
  public void onUpdate(R before, R after) {
    super.onUpdate(before, after);
    wake(before, after);
  }

  @Override
  public void onDelete(R object, boolean finalStateUnknown) {
    super.onDelete(object, finalStateUnknown);
    wake(object, null);
  }

  private void wake(@Nullable R before, @Nullable R after) {
    for (OwnerName owner : requireNonNull(hygiene).ownersToWake(before, after)) {
      getEventHandler().handleEvent(new Event(id(owner.namespace(), owner.name())));
    }
  }

  private static ResourceID id(String namespace, String name) {
    return new ResourceID(name, namespace.isEmpty() ? null : namespace);
  }
}
