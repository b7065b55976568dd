package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.children.ChildList;
import dev.hygiene.fabric8.internal.children.ChildrenReconciler;
import dev.hygiene.fabric8.internal.children.OwnerCalls;
import dev.hygiene.fabric8.internal.send.ObjectCalls;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.send.Writer;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes an operator's objects to a cluster. It never misses a change, and when nothing has changed
 * it sends no write and restarts no pod.
 *
 * <p>Create one for each operator and keep it, because it remembers what the server has answered.
 * It is safe across threads, and never changes an object that it is given, so objects may come
 * straight from an informer's cache. Failed requests throw fabric8's {@link
 * KubernetesClientException}; those that no retry will help throw its subclass {@link
 * WriteRefusedException}.
 */
public final class Hygiene {
  private final ObjectCalls writer;
  private final OwnerCalls children;
  private final MetadataFilter filter;
  private final boolean observing;

  Hygiene(ObjectCalls writer, OwnerCalls children, MetadataFilter filter, boolean observing) {
    this.writer = writer;
    this.children = children;
    this.filter = filter;
    this.observing = observing;
    RestartHash.OPERATOR_FILTERS.add(filter);
  }

  static Hygiene of(Wiring wiring, MetadataFilter filter) {
    Writer writer = new Writer(wiring);
    return new Hygiene(
        writer, new ChildrenReconciler(wiring, writer), filter, wiring.server().isDryRun());
  }

  /**
   * An instance with the default options. It sends no request.
   *
   * @param fieldManager the name that the operator writes under; never change it
   */
  public static Hygiene create(KubernetesClient client, String fieldManager) {
    return builder(client, fieldManager).build();
  }

  /** As {@link #create}, with options. */
  public static HygieneBuilder builder(KubernetesClient client, String fieldManager) {
    return new HygieneBuilder(client, fieldManager);
  }

  /**
   * The filter that this instance was built with. Use it to choose the labels and annotations that
   * children inherit, too.
   */
  public MetadataFilter filter() {
    return filter;
  }

  /**
   * Whether this is a {@linkplain HygieneBuilder#observeOnly() preview}. If so, the operator should
   * skip its own calls to external systems.
   */
  public boolean observesOnly() {
    return observing;
  }

  /**
   * What {@link #apply(HasMetadata, HasMetadata)} would change, including the fields that it would
   * take over from other managers. It sends no request, so whatever only the server can tell counts
   * as drift.
   *
   * @param live null if the object does not exist
   */
  public Drift drift(HasMetadata desired, @Nullable HasMetadata live) {
    return writer.drift(desired, live, null);
  }

  /** As {@link #drift(HasMetadata, HasMetadata)}, for a workload and its restart hash. */
  public Drift drift(HasMetadata desired, @Nullable HasMetadata live, RestartHash hash) {
    return writer.drift(desired, live, hash.inputsFor(filter));
  }

  /**
   * Applies the listed objects as the owner's children. Each gets a controller reference to the
   * owner, and by default its namespace, and is {@linkplain #apply(HasMetadata) applied} before the
   * workloads that read it. A workload rolls when the ConfigMaps and Secrets that its pods read
   * have changed, unless the owner has {@link RestartHash#PAUSE_ANNOTATION}.
   *
   * <p><b>A child that an earlier list had, and this one lacks, is deleted</b> once no pod needs
   * it, unless it {@linkplain HygieneBuilder#alsoPrune holds data}. Before a deletion, a roll or a
   * new owner reference, the owner is read from the server; if its spec, labels or annotations have
   * changed, those steps wait for the next call. If a write fails, the others are still made,
   * nothing is pruned, and the first failure is thrown, with the others as suppressed exceptions:
   * {@link ChildrenResult#from} then gives each child's result. An owner that is being deleted is
   * only {@linkplain #cleanUpChildren cleaned up}.
   *
   * <p>Namespaces and CRDs are written first, then service accounts, all other kinds, role
   * bindings, and workloads last. A workload is not written if the write of a ConfigMap or Secret
   * that it reads has failed. The owner gets annotations and may get finalizers; its spec and
   * generation never change.
   *
   * <p>A workload is a Pod, a CronJob, or any object with a pod template at {@code .spec.template},
   * including a custom resource. Its ConfigMaps and Secrets are hashed as they are stored, so the
   * operator must be allowed to {@code get} them. One that already has a hand-built {@link
   * RestartHash} switches to this one without a roll. A Job gets a restart hash only if {@link
   * HygieneBuilder#recreateIfImmutable} accepts it.
   *
   * <p>A Job that {@code ttlSecondsAfterFinished} has deleted is not created again until you change
   * it, or leave it out of the list once. Its outcome is {@code UNCHANGED}, with a reason. A Job
   * that someone deletes before it ends runs again. If a Job vanishes while the operator is down,
   * and its time to live has passed since it was last seen, it is assumed to have completed, with a
   * warning. It runs again instead if another child comes {@linkplain ChildOption#after after} it.
   *
   * <p>{@link ChildrenResult.Unlisted} lists the cases in which a child is not deleted.
   *
   * @param owner as the server or a cache gave it
   * @throws IllegalArgumentException before any write, if a child is listed twice, cannot have this
   *     owner (it names another controller, or is outside a namespaced owner's namespace), or waits
   *     for one that is not listed or that waits for it
   */
  public ChildrenResult applyChildren(HasMetadata owner, List<? extends HasMetadata> children) {
    return applyChildren(owner, Children.of(children));
  }

  /**
   * As {@link #applyChildren(HasMetadata, List)}, for children with options or for one of several
   * sets.
   */
  public ChildrenResult applyChildren(HasMetadata owner, Children children) {
    return applyChildren(owner, children, (workload, hash) -> {});
  }

  /**
   * As {@link #applyChildren(HasMetadata, List)}, with a callback that adjusts each workload's
   * restart hash.
   *
   * <p>If you add a stored object, such as one from an informer, its later changes {@linkplain
   * #ownersToWake wake the owner}. Adding an input to a running workload rolls it once, unless you
   * mark it as {@linkplain RestartHash.Builder#introduced introduced}.
   *
   * @param inputs is called with each workload of the list, and may add inputs or {@linkplain
   *     RestartHash.Builder#leaveOut leave some out}. It may be called more than once
   */
  public ChildrenResult applyChildren(
      HasMetadata owner,
      List<? extends HasMetadata> children,
      BiConsumer<HasMetadata, RestartHash.Builder> inputs) {
    return applyChildren(owner, Children.of(children), inputs);
  }

  /**
   * As {@link #applyChildren(HasMetadata, List, BiConsumer)}, for children with options or for one
   * of several sets.
   */
  public ChildrenResult applyChildren(
      HasMetadata owner, Children children, BiConsumer<HasMetadata, RestartHash.Builder> inputs) {
    ChildList list = children.list();
    return ChildrenResult.orThrow(
        owner,
        list.entries(),
        this.children.apply(owner, list, RestartHash.hasher(filter, owner, inputs)));
  }

  /**
   * Begins a reconcile of an owner's children, for a framework that writes them one at a time. Call
   * it once in each reconcile. It sends no request.
   *
   * @param owner as the server or a cache gave it
   */
  public Dependents dependents(HasMetadata owner) {
    return new Dependents(children.dependents(owner), owner, filter);
  }

  /**
   * Removes the owner's records in {@linkplain ExternalSystem outside systems}, deletes the
   * children that are {@linkplain ChildOption#cleanedUpByFinalizer cleaned up by a finalizer}, and
   * removes those finalizers. It does nothing unless the owner has one of them and is being
   * deleted. Call it if your reconciler does not call {@link #applyChildren} for such an owner; on
   * JOSDK it is called for you.
   */
  public void cleanUpChildren(HasMetadata owner) {
    children.cleanUp(owner);
  }

  /**
   * The owners to reconcile for an informer's event: those for which {@link #applyChildren} has
   * written or read the object. A change to stamps alone, such as a GitOps tool's checksum, gives
   * none. Our own write gives only the owners whose pods read the object, and that do not own it. A
   * change to a child's status does give its owner.
   *
   * <p>When a workload finishes its roll, the result also has the owners whose rolls are waiting.
   * An owner is known only from its last {@code applyChildren} on this instance, so reconcile every
   * owner at start-up.
   *
   * @param before null if the object was added
   * @param after null if it was deleted
   */
  public Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    return children.ownersToWake(before, after);
  }

  /**
   * An event handler that calls the consumer with each of the {@link #ownersToWake}. Add it to the
   * informers of the children and of the Secrets that they read. If the builder has no {@linkplain
   * HygieneBuilder#requeue requeue}, the consumer is also called when a waiting roll may start.
   */
  public ResourceEventHandler<HasMetadata> waking(Consumer<OwnerName> wake) {
    children.wakeThrough(wake);
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(HasMetadata object) {
        ownersToWake(null, object).forEach(wake);
      }

      @Override
      public void onUpdate(HasMetadata before, HasMetadata after) {
        ownersToWake(before, after).forEach(wake);
      }

      @Override
      public void onDelete(HasMetadata object, boolean finalStateUnknown) {
        ownersToWake(object, null).forEach(wake);
      }
    };
  }

  /**
   * The cached object or, if the cache has not yet seen a write of this instance, a version that
   * includes the write. Within a minute of the write, that needs no request.
   *
   * @return empty if the object has turned out to be gone
   */
  public <T extends HasMetadata> Optional<T> latest(T cached) {
    return writer.latest(cached, Lookup.Need.NEWEST);
  }

  /**
   * Applies desired if it has drifted from the live object, which comes from a {@linkplain
   * HygieneBuilder#cache(SharedIndexInformer) cache} or else is read.
   */
  public <T extends HasMetadata> ApplyResult<T> apply(T desired) {
    return apply(desired, null);
  }

  /**
   * Server-side applies desired, unless nothing has drifted: then it sends no request. If the
   * desired pod template is equivalent to the stored one, the stored one is left exactly as it is,
   * so no pod restarts.
   *
   * <p>Desired is sent as you built it, except that a Secret's {@code stringData} is sent as {@code
   * data}. The metadata that the server sets and the status of a built-in kind are left out. If the
   * object is changed or deleted during the write, it is read and compared again. After ten such
   * attempts, the 409 is thrown.
   *
   * @param cachedLive the object from a cache, which may be stale or partial; if null it comes from
   *     the builder's caches, or is read
   */
  public <T extends HasMetadata> ApplyResult<T> apply(T desired, @Nullable T cachedLive) {
    return writer.apply(desired, cachedLive, null, null);
  }

  /**
   * Applies a workload, and rolls it if, and only if, its pod template or an input of the hash has
   * really changed. Apply its ConfigMaps and Secrets first. A workload that has no baseline yet is
   * adopted without a roll, unless its pods are older than the last change to such a ConfigMap or
   * Secret.
   *
   * <p>On adoption, other kinds of input are assumed to be unchanged, because nothing records when
   * they last changed. A ConfigMap or Secret that this instance has just rewritten counts with its
   * earlier content, so that edit rolls the pods once; see {@link #recordBaseline}.
   *
   * <p>An {@code apply} without a hash leaves the stored hash and baseline in place, so a later
   * call with a hash still knows what the pods have read.
   */
  public <T extends HasMetadata> ApplyResult<T> apply(
      T desired, @Nullable T cachedLive, RestartHash hash) {
    return writer.apply(desired, cachedLive, hash.inputsFor(filter), hash.owner());
  }

  /**
   * Creates desired if no object of that name exists. An existing object is not touched.
   *
   * @param hash for a workload that has one; otherwise null
   * @return empty if the object exists
   */
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(
      T desired, @Nullable RestartHash hash) {
    return writer.applyIfAbsent(desired, hash == null ? null : hash.inputsFor(filter));
  }

  /**
   * Does what {@code apply} does if the cached copy shows that there is nothing to write, and
   * otherwise nothing. It is for frameworks that compare and write in two steps, and spares them a
   * {@link #drift} before each idle apply.
   *
   * @param hash for a workload that has one; otherwise null
   * @return empty if an apply might write, or would have to ask the server
   */
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      T desired, T cachedLive, @Nullable RestartHash hash) {
    return hash == null
        ? writer.applyIfUnchanged(desired, cachedLive, null, null)
        : writer.applyIfUnchanged(desired, cachedLive, hash.inputsFor(filter), hash.owner());
  }

  /**
   * Records the current content of a workload's ConfigMaps and Secrets as its baseline, if it has
   * none yet. Call it before you update them. Otherwise their old content is remembered only in
   * memory until the workload is applied, and a crash in between would lose a roll. It sends no
   * request if the given copy has a baseline.
   *
   * @return the workload, to pass to {@code apply}; null if it was null
   */
  public <T extends HasMetadata> @Nullable T recordBaseline(
      @Nullable T liveWorkload, RestartHash hash) {
    return liveWorkload == null
        ? null
        : writer.recordBaseline(liveWorkload, hash.inputsFor(filter));
  }

  /**
   * Applies a status through the status subresource, unless live already has it. Fields that the
   * installed CRD lacks are left out, reported, and tried again later. A deleted object stays
   * deleted, and other controllers' fields and conditions stay.
   *
   * <p>Given one {@link Condition}, such as {@link ChildrenResult#ready}, it stores that and
   * changes no other condition or field, except {@code observedGeneration} if the status class has
   * one. If you have more to say, pass a whole status that includes the condition, and do not make
   * both calls.
   *
   * <p>A whole status removes the fields and conditions that this operator set before and now
   * leaves out. You need not copy other controllers' conditions into it. If you do, and leave them
   * unchanged, the stored ones win, even if your copy is out of date.
   *
   * <p>Declare the conditions as {@code x-kubernetes-list-type: map} in the CRD if several
   * controllers write them. Otherwise the server records only who last wrote the whole list, which
   * has these effects:
   *
   * <ul>
   *   <li>The library notes the other controllers' condition types in an annotation, so the
   *       operator needs {@code patch} on the resource itself.
   *   <li>If another controller wrote the list last, and you drop a condition of yours in the first
   *       call after a restart, it is mistaken for theirs and stays.
   *   <li>A condition of theirs that you have been copying can be mistaken for yours. When you stop
   *       copying it, it is removed until its controller adds it again.
   * </ul>
   *
   * @param status every status field that this operator sets, as a DTO or a map; or one condition
   * @throws IllegalArgumentException if it is given the whole resource in place of its status
   */
  public <T extends HasMetadata> ApplyResult<T> applyStatus(T live, Object status) {
    return writer.applyStatus(live, status);
  }

  /**
   * Adds a finalizer and touches nothing else.
   *
   * <p>It sends no request if the finalizer is there, and a later {@code apply} of the object does
   * not remove it. A stale copy is safe to pass, but a write from it costs a conflict and a read.
   * To avoid that, pass the returned object to the next call. An object that has been replaced by
   * another of the same name counts as deleted.
   *
   * @return the object with the finalizer; empty if it is deleted or being deleted, in which case
   *     create no children for it
   */
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return writer.addFinalizer(resource, finalizer);
  }

  /**
   * Removes a finalizer, whoever added it, and touches nothing else.
   *
   * @return the object; empty if it is gone, or if removing the finalizer has let its deletion
   *     finish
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
   * Deletes the object with this uid, and never a later one of the same name.
   *
   * @return false if it was already deleted or being deleted
   */
  public boolean delete(HasMetadata live) {
    return writer.delete(live);
  }

  /**
   * Whether an informer's event shows only a recent write of this instance, and so needs no
   * reconcile. If a write to the object is in flight, it waits up to two seconds for the reply.
   *
   * @param before null if the object was added
   */
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return writer.wrote(before, after);
  }

  /**
   * Drops what is remembered of a deleted object. Memory is bounded without this; it only frees it
   * sooner.
   */
  public void forget(HasMetadata object) {
    writer.forget(object);
    children.forget(object);
  }

  private static Map<String, @Nullable String> removing(String... keys) {
    Map<String, @Nullable String> patch = new HashMap<>();
    for (String key : keys) {
      patch.put(key, null);
    }
    return patch;
  }
}
