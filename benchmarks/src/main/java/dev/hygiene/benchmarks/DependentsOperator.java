package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hygiene.josdk.HygienicCrudDependentResource;
import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An operator with one dependent resource for each child: either JOSDK's own, with a checksum
 * annotation on each workload, or the library's, which hash what the pods read.
 *
 * <p>A pass reconciles the dependents in their workflow's order on the calling thread. JOSDK's
 * workflow would hand each of them to a thread pool, which costs both sides the same and depends on
 * the machine's scheduler. Both sides are tuned alike: dependents of one kind share an informer,
 * and each names its object, so that JOSDK calls {@code desired} once and not twice.
 */
final class DependentsOperator extends TimedOperator {
  private final boolean hygienic;
  private final List<KubernetesDependentResource<?, Route>> dependents = new ArrayList<>();
  private final Map<Class<?>, InformerEventSource<?, Route>> informers = new HashMap<>();
  private final JosdkController controller;

  private DependentsOperator(
      ControlPlane plane, KubernetesClient client, AppSize size, boolean hygienic) {
    super(plane, client, size);
    this.hygienic = hygienic;
    controller = new JosdkController(client, namespace, this::eventSources);
  }

  static DependentsOperator plain(ControlPlane plane, KubernetesClient client, AppSize size) {
    return new DependentsOperator(plane, client, size, false);
  }

  static DependentsOperator hygienic(ControlPlane plane, KubernetesClient client, AppSize size) {
    return new DependentsOperator(plane, client, size, true);
  }

  @Override
  void pass() {
    Context<Route> context = controller.newContext(owner());
    dependents.forEach(dependent -> dependent.reconcile(owner(), context));
  }

  @Override
  @Nullable HasMetadata cached(HasMetadata child) {
    return informerOf(child.getClass()).get(ResourceID.fromResource(child)).orElse(null);
  }

  /** JOSDK keeps a recent update in a cache that it reads before the informer's. */
  @Override
  void putInCache(HasMetadata child) {
    this.<HasMetadata>informerOf(child.getClass())
        .handleRecentResourceUpdate(
            ResourceID.fromResource(child), child, requireNonNull(cached(child)));
  }

  @Override
  void forget(HasMetadata object) {
    if (hygienic) {
      JosdkHygiene.of(controller.newContext(owner())).forget(object);
    }
  }

  @Override
  public void close() {
    controller.close();
  }

  private List<EventSource<?, Route>> eventSources(EventSourceContext<Route> context) {
    for (int index = 0; index < desired().size(); index++) {
      addDependent(desired().get(index).getClass(), index, context);
    }
    List<EventSource<?, Route>> sources = new ArrayList<>(informers.values());
    if (hygienic) {
      sources.add(JosdkHygiene.eventSource(context));
    }
    return sources;
  }

  private <R extends HasMetadata> void addDependent(
      Class<R> type, int index, EventSourceContext<Route> context) {
    informers.computeIfAbsent(
        type,
        unused ->
            new InformerEventSource<>(
                InformerEventSourceConfiguration.from(type, Route.class)
                    .withName(type.getSimpleName())
                    .withNamespacesInheritedFromController()
                    .build(),
                context));
    KubernetesDependentResource<R, Route> dependent =
        hygienic ? new HygienicDependent<>(type, index) : new PlainDependent<>(type, index);
    dependent.setEventSource(informerOf(type));
    dependents.add(dependent);
  }

  @SuppressWarnings("unchecked") // Each informer is stored under its own class.
  private <R extends HasMetadata> InformerEventSource<R, Route> informerOf(
      Class<? extends R> type) {
    return (InformerEventSource<R, Route>) requireNonNull(informers.get(type));
  }

  private HasMetadata child(int index) {
    return desired().get(index);
  }

  private final class PlainDependent<R extends HasMetadata>
      extends CRUDKubernetesDependentResource<R, Route> {
    private final int index;

    PlainDependent(Class<R> type, int index) {
      super(type, "child-" + index);
      this.index = index;
    }

    @Override
    protected ResourceID targetSecondaryResourceID(Route primary, Context<Route> context) {
      return ResourceID.fromResource(child(index));
    }

    @Override
    protected R desired(Route primary, Context<Route> context) {
      R child = resourceType().cast(child(index));
      if (AppSize.isWorkload(child)) {
        PlainJosdk.annotatePods(
            child,
            PlainJosdk.checksum(
                context.getSecondaryResource(ConfigMap.class).orElseThrow(),
                context.getSecondaryResource(Secret.class).orElseThrow()));
      }
      return child;
    }
  }

  private final class HygienicDependent<R extends HasMetadata>
      extends HygienicCrudDependentResource<R, Route> {
    private final int index;

    HygienicDependent(Class<R> type, int index) {
      super(type, "child-" + index);
      this.index = index;
    }

    @Override
    protected ResourceID targetSecondaryResourceID(Route primary, Context<Route> context) {
      return ResourceID.fromResource(child(index));
    }

    @Override
    protected R desired(Route primary, Context<Route> context) {
      return resourceType().cast(child(index));
    }
  }
}
