package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a cluster without ever missing a change, and otherwise sends nothing and restarts no
 * pod.
 *
 * <p>Make one for each operator and keep it: it remembers what the server has answered. It is safe
 * across threads, and never changes an object that it is given, so objects may come straight from
 * an informer's cache. Failed requests throw fabric8's {@link KubernetesClientException}; those
 * that no retry will help throw its subclass {@link WriteRefusedException}.
 */
public final class Hygiene {
  private final Writer writer;
  private final MetadataFilter filter;
  private final boolean observing;

  Hygiene(Writer writer, MetadataFilter filter, boolean observing) {
    this.writer = writer;
    this.filter = filter;
    this.observing = observing;
  }

  /**
   * An instance with the default options. It sends no request.
   *
   * @param fieldManager the name that the operator writes under; keep it the same for good
   */
  public static Hygiene create(KubernetesClient client, String fieldManager) {
    return builder(client, fieldManager).build();
  }

  /** As {@link #create}, with options. */
  public static HygieneBuilder builder(KubernetesClient client, String fieldManager) {
    return new HygieneBuilder(client, fieldManager);
  }

  /** The filter that it was built with. Use it for what children inherit, too. */
  public MetadataFilter filter() {
    return filter;
  }

  /**
   * Whether it {@linkplain HygieneBuilder#observeOnly() only observes}. Then skip calls to other
   * systems.
   */
  public boolean observesOnly() {
    return observing;
  }

  /**
   * What {@link #apply(HasMetadata, HasMetadata)} would change, taking over included. It sends no
   * request, so whatever only the server can tell counts as drift.
   *
   * @param live null if the object does not exist
   */
  public Drift drift(HasMetadata desired, @Nullable HasMetadata live) {
    return writer.drift(desired, live, null);
  }

  /** As {@link #drift(HasMetadata, HasMetadata)}, for a workload and its restart hash. */
  public Drift drift(HasMetadata desired, @Nullable HasMetadata live, RestartHash hash) {
    return writer.drift(desired, live, hash.inputs());
  }

  /** Reads the live object, and applies desired if it has drifted. */
  public <T extends HasMetadata> ApplyResult<T> apply(T desired) {
    return apply(desired, null);
  }

  /**
   * Server-side applies desired, unless nothing has drifted: then it sends no request. A pod
   * template that means the same as the stored one stays exactly as it is stored.
   *
   * @param cachedLive the object from a cache, which may be stale or partial; if null it is read
   *     first
   */
  public <T extends HasMetadata> ApplyResult<T> apply(T desired, @Nullable T cachedLive) {
    return new ApplyResult<>(writer.apply(desired, cachedLive, null));
  }

  /**
   * Applies a workload, and rolls it if, and only if, its template or an input of the hash means
   * something else than before. Apply its ConfigMaps and Secrets first. A workload that has no
   * baseline yet is adopted without a roll.
   */
  public <T extends HasMetadata> ApplyResult<T> apply(
      T desired, @Nullable T cachedLive, RestartHash hash) {
    return new ApplyResult<>(writer.apply(desired, cachedLive, hash.inputs()));
  }

  /**
   * Creates desired, unless an object of its name exists: that one is not touched.
   *
   * @param hash for a workload that has one; otherwise null
   * @return empty if the object exists
   */
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(
      T desired, @Nullable RestartHash hash) {
    return writer.applyIfAbsent(desired, hash == null ? null : hash.inputs()).map(ApplyResult::new);
  }

  /**
   * Stores on a workload that has no baseline yet what its ConfigMaps and Secrets hold now. Call it
   * before rewriting those. Without it, that knowledge is kept only in memory until the workload is
   * applied, and a crash in between would lose a roll. It sends no request once the copy shows a
   * baseline.
   *
   * @return the workload, to pass to {@code apply}; null if it was null
   */
  public <T extends HasMetadata> @Nullable T recordBaseline(
      @Nullable T liveWorkload, RestartHash hash) {
    return liveWorkload == null ? null : writer.recordBaseline(liveWorkload, hash.inputs());
  }

  /**
   * Applies a status through the status subresource, unless live already has it. Fields that the
   * installed CRD lacks are left out, reported, and tried again later. A deleted object stays
   * deleted.
   *
   * @param status the whole of what this operator has to say, as a DTO or a map
   */
  public <T extends HasMetadata> ApplyResult<T> applyStatus(T live, Object status) {
    return new ApplyResult<>(writer.applyStatus(live, status));
  }

  /**
   * Adds a finalizer and touches nothing else.
   *
   * @return the object with the finalizer; empty if it is gone or going, so create nothing for it
   */
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return writer.addFinalizer(resource, finalizer);
  }

  /**
   * Removes a finalizer, whoever added it, and touches nothing else.
   *
   * @return the object; empty if it is gone, or if this was the last thing that held it
   */
  public <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer) {
    return writer.removeFinalizer(resource, finalizer);
  }

  /** Sets these labels and touches nothing else. The result is empty if the object is gone. */
  public <T extends HasMetadata> Optional<T> addLabels(T resource, Map<String, String> labels) {
    return writer.keys(resource, "labels", new HashMap<>(labels));
  }

  /** Removes these labels and touches nothing else. The result is empty if the object is gone. */
  public <T extends HasMetadata> Optional<T> removeLabels(T resource, String... keys) {
    return writer.keys(resource, "labels", removing(keys));
  }

  /** Sets these annotations and touches nothing else. The result is empty if the object is gone. */
  public <T extends HasMetadata> Optional<T> addAnnotations(
      T resource, Map<String, String> annotations) {
    return writer.keys(resource, "annotations", new HashMap<>(annotations));
  }

  /**
   * Removes these annotations and touches nothing else. The result is empty if the object is gone.
   */
  public <T extends HasMetadata> Optional<T> removeAnnotations(T resource, String... keys) {
    return writer.keys(resource, "annotations", removing(keys));
  }

  /**
   * Deletes the object, and never a later one of its name.
   *
   * @return false if it was gone or going already
   */
  public boolean delete(HasMetadata live) {
    return writer.delete(live);
  }

  /**
   * Whether an informer's event shows nothing but a recent write of this instance, and so need wake
   * no one. If a write to the object is on its way, it waits up to two seconds for the reply.
   *
   * @param before null if the object was added
   */
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return writer.wrote(before, after);
  }

  /**
   * Drops what is remembered of a deleted object. Memory is bounded without this; it only frees the
   * room sooner.
   */
  public void forget(HasMetadata object) {
    writer.forget(object);
  }

  private static Map<String, @Nullable String> removing(String... keys) {
    Map<String, @Nullable String> patch = new HashMap<>();
    for (String key : keys) {
      patch.put(key, null);
    }
    return patch;
  }
}
