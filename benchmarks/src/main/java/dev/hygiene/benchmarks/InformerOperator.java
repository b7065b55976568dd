package dev.hygiene.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operator without dependent resources, which reads its children from fabric8 informers. */
abstract class InformerOperator extends TimedOperator {
  final List<SharedIndexInformer<? extends HasMetadata>> informers = new ArrayList<>();
  private final Map<Class<?>, ItemStore<HasMetadata>> stores = new HashMap<>();

  private InformerOperator(ControlPlane plane, KubernetesClient client, AppSize size) {
    super(plane, client, size);
    desired().stream().map(HasMetadata::getClass).distinct().forEach(this::startInformer);
  }

  @SuppressWarnings("unchecked") // The store only ever gets objects of this class.
  private <T extends HasMetadata> void startInformer(Class<T> type) {
    ItemStore<HasMetadata> store = new BasicItemStore<>(Cache::metaNamespaceKeyFunc);
    stores.put(type, store);
    informers.add(
        client
            .resources(type)
            .inNamespace(namespace)
            .runnableInformer(0)
            .itemStore((ItemStore<T>) store)
            .run());
  }

  @Override
  final @Nullable HasMetadata cached(HasMetadata child) {
    return requireNonNull(stores.get(child.getClass())).get(Cache.metaNamespaceKeyFunc(child));
  }

  @Override
  final void putInCache(HasMetadata child) {
    requireNonNull(stores.get(child.getClass())).put(Cache.metaNamespaceKeyFunc(child), child);
  }

  @Override
  public final void close() {
    informers.forEach(SharedIndexInformer::close);
  }

  /** Computes one checksum for all workloads, and runs JOSDK's matcher on each child. */
  static final class JosdkMatcher extends InformerOperator {
    private final PlainJosdk josdk;

    JosdkMatcher(ControlPlane plane, KubernetesClient client, AppSize size) {
      super(plane, client, size);
      josdk = new PlainJosdk(client);
    }

    @Override
    void complete(HasMetadata child) {
      child.addOwnerReference(owner());
    }

    @Override
    void pass() {
      String checksum =
          PlainJosdk.checksum((ConfigMap) desired().get(0), (Secret) desired().get(1));
      for (HasMetadata child : desired()) {
        if (AppSize.isWorkload(child)) {
          PlainJosdk.annotatePods(child, checksum);
        }
        josdk.reconcile(child, cached(child));
      }
    }
  }

  /** An operator whose {@link Hygiene} has the informers as its caches. */
  abstract static class WithHygiene extends InformerOperator {
    private final HygieneBuilder builder;
    Hygiene hygiene;

    private WithHygiene(ControlPlane plane, KubernetesClient client, AppSize size) {
      super(plane, client, size);
      builder = Hygiene.builder(client, Manifests.MANAGER);
      informers.forEach(builder::cache);
      hygiene = builder.build();
    }

    @Override
    final void forget(HasMetadata object) {
      hygiene.forget(object);
    }
  }

  /** Calls {@code applyChildren}. */
  static final class ApplyChildren extends WithHygiene {
    ApplyChildren(ControlPlane plane, KubernetesClient client, AppSize size) {
      super(plane, client, size);
    }

    @Override
    void pass() {
      hygiene.applyChildren(owner(), desired());
    }

    /**
     * A Hygiene lists each kind once for all owners, and again for an owner that is newer than that
     * list. After a real restart the list is newer than the owners, so a new Hygiene takes over.
     */
    @Override
    void onChildrenCreated() {
      hygiene = super.builder.build();
    }
  }

  /** Builds one restart hash in each pass, and calls {@code apply} for each child. */
  static final class ApplyWithHash extends WithHygiene {
    ApplyWithHash(ControlPlane plane, KubernetesClient client, AppSize size) {
      super(plane, client, size);
    }

    @Override
    void complete(HasMetadata child) {
      child.addOwnerReference(owner());
    }

    @Override
    void pass() {
      RestartHash hash =
          RestartHash.builder()
              .add(AppSize.CONFIG_MAP, desired().get(0))
              .add(AppSize.SECRET, desired().get(1))
              .pausedBy(owner())
              .build();
      for (HasMetadata child : desired()) {
        if (AppSize.isWorkload(child)) {
          hygiene.apply(child, null, hash);
        } else {
          hygiene.apply(child);
        }
      }
    }
  }
}
