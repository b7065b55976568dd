package dev.hygiene.fabric8;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.children.DependentCalls;
import dev.hygiene.fabric8.internal.children.RestartHasher;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One reconcile of an owner's children, for a framework that writes them one at a time, as the Java
 * Operator SDK does with dependent resources. Workloads roll as under {@link
 * Hygiene#applyChildren}, and their inputs wake the {@linkplain Hygiene#ownersToWake owner}. Owner
 * references, order, deletion, and watching the children themselves are left to the framework. Safe
 * across threads.
 */
public final class Dependents {
  /**
   * One desired child.
   *
   * @param <T> its class
   */
  public static final class Child<T extends HasMetadata> {
    private final DependentCalls calls;
    private final DependentCalls.Wanted<T> wanted;

    private Child(DependentCalls calls, DependentCalls.Wanted<T> wanted) {
      this.calls = calls;
      this.wanted = wanted;
    }

    /**
     * As {@link Hygiene#recordBaseline}, and nothing for a child without pods. It also notes on the
     * workload if a container has read an edit that the write may undo. Call it for each child
     * before you write a ConfigMap or Secret.
     */
    public void recordBaseline(T cachedLive) {
      calls.recordBaseline(wanted, cachedLive);
    }

    /** As {@link Hygiene#applyIfUnchanged}, except that a workload may first get its baseline. */
    public Optional<ApplyResult<T>> applyIfUnchanged(T cachedLive) {
      return calls.applyIfUnchanged(wanted, cachedLive);
    }

    /** As {@link Hygiene#applyIfAbsent}. */
    public Optional<ApplyResult<T>> applyIfAbsent() {
      return calls.applyIfAbsent(wanted);
    }

    /**
     * As {@link Hygiene#apply(HasMetadata, HasMetadata)}. Before a roll, the owner and the inputs
     * are confirmed with the server.
     */
    public ApplyResult<T> apply(T cachedLive) {
      return calls.apply(wanted, cachedLive);
    }
  }

  private final DependentCalls calls;
  private final HasMetadata owner;
  private final MetadataFilter filter;

  Dependents(DependentCalls calls, HasMetadata owner, MetadataFilter filter) {
    this.calls = calls;
    this.owner = owner;
    this.filter = filter;
  }

  /**
   * A child that, if it has pods, rolls when the ConfigMaps and Secrets that they read have
   * changed. Caches are {@linkplain ObjectCache#startWatching asked to watch} those. One that the
   * operator may not read is left out, with a warning.
   *
   * @param inputs may add inputs or {@linkplain RestartHash.Builder#leaveOut leave some out}. It is
   *     called only for a workload, and perhaps more than once
   */
  public <T extends HasMetadata> Child<T> child(T desired, Consumer<RestartHash.Builder> inputs) {
    RestartHasher hasher =
        RestartHash.hasher(filter, owner, (workload, hash) -> inputs.accept(hash));
    return new Child<>(calls, new DependentCalls.Wanted<>(desired, hasher, false));
  }

  /** A workload that rolls by this hash alone, whatever its pods refer to. */
  public <T extends HasMetadata> Child<T> child(T desired, RestartHash hash) {
    RestartHasher hasher =
        (workload, references) -> new RestartHasher.Hashed(hash.inputsFor(filter), List.of());
    return new Child<>(calls, new DependentCalls.Wanted<>(desired, hasher, true));
  }

  /**
   * A stored object for a restart hash, from a cache or else from the server. The owner is
   * reconciled again when it changes or, if nothing watches it, each minute.
   *
   * @param namespace is ignored for a cluster-scoped kind
   * @return empty only if it does not exist
   */
  public <T extends HasMetadata> Optional<T> input(Class<T> type, String namespace, String name) {
    return calls.input(type, namespace, name);
  }
}
