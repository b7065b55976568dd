package dev.hygiene.fabric8.internal.children;

import static java.util.function.Predicate.not;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.ApplyContext;
import dev.hygiene.fabric8.internal.send.Confirmation;
import dev.hygiene.fabric8.internal.send.Intents;
import dev.hygiene.fabric8.internal.send.Writer;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass over an owner's children in which a framework decides the order, and passes them one at
 * a time. It does for {@link Workloads} and {@link PodInputs} what {@link ChildWrites} does for a
 * list. Nothing is labelled or pruned. Safe across threads: workloads are applied under the owner's
 * lock, and other objects side by side.
 *
 * <p>For example, the framework applies a ConfigMap and then a Deployment that mounts it and a
 * user's Secret. The ConfigMap's digests come from the reply to its write, and the event for that
 * write wakes nobody. The Secret is watched from then on, and its events wake the owner. If the
 * framework applies the Deployment first, the ConfigMap's write asks for another pass.
 */
final class DependentWrites implements DependentCalls {
  /**
   * What the pods of one version of a desired object refer to. Finding that takes its whole tree,
   * so it is handed on to the next pass.
   *
   * @param inputs null if it has no pods, or a restart hash of its own
   */
  record Pods(
      Fingerprint content,
      @Nullable Map<References.Reference, References.Use> inputs,
      List<ObjectRef> reads) {}

  private final ChildrenRequest request;
  private final Writer writer;
  private final Intents intents;
  private final PodInputs inputs;
  private final Map<ObjectRef, Pods> lastPass;
  private final Map<ObjectRef, Pods> pods = new ConcurrentHashMap<>();

  /** The stored workloads that this pass has given a baseline, or has found to have one. */
  private final Map<ObjectRef, HasMetadata> prepared = new HashMap<>();

  /** The objects for whose events the framework reconciles the owner. */
  private final Set<ObjectRef> watchedByCaller = new HashSet<>();

  /** The ConfigMaps and Secrets whose write was postponed. */
  private final Set<ObjectRef> heldBack = new HashSet<>();

  /** The inputs that were read before this pass had applied them, if it applies them at all. */
  private final Set<ObjectRef> read = new HashSet<>();

  /** The caller holds the owner's lock. */
  DependentWrites(ChildrenRequest request, Intents intents) {
    this.request = request;
    this.writer = request.writer();
    this.intents = intents;
    this.inputs = new PodInputs(request);
    this.lastPass = request.set().pods;
    request.set().pods = pods;
    request.set().migrated.keySet().retainAll(lastPass.keySet());
  }

  @Override
  public <T extends HasMetadata> void recordBaseline(Wanted<T> wanted, T live) {
    Child child = childOf(wanted, live);
    if (!isHashed(wanted, child)) {
      return;
    }
    synchronized (request.known()) {
      // The inputs are not followed yet. Some may be children that this pass is about to apply.
      RestartHasher hasher =
          (workload, references) ->
              hash(wanted, child, references, input -> isReadable(input, child));
      Workloads workloads = new Workloads(request, hasher, inputs, watchedByCaller);
      if (wanted.handBuilt()) {
        workloads.use(
            child, writer.recordBaseline(live, hasher.of(child.given(), List.of()).inputs()));
      } else {
        List<ObjectRef> unread = child.reads().stream().filter(not(inputs::wasRead)).toList();
        workloads.prepare(child, live);
        child.reads().stream()
            .filter(input -> workloads.isRunningReader(child, input))
            .forEach(input -> workloads.beforeOverwriting(child, input));
        // A change between this read and the start of the watch would cause no event.
        unread.forEach(inputs::forget);
      }
      prepared.compute(child.ref(), (unused, old) -> workloads.stored(child));
    }
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      Wanted<T> wanted, T live) {
    Child child = childOf(wanted, live);
    ApplyContext context = contextOf(child, ApplyContext.Recreate.NEVER);
    if (isHashed(wanted, child)) {
      return withWorkloads(
          wanted, child, live, workloads -> workloads.applyIfUnchanged(child, context));
    }
    Optional<ApplyResult<T>> result =
        writer.applyIfUnchanged(child.desired(), wanted.object(), live, context);
    result.ifPresent(unchanged -> note(child, unchanged));
    return result;
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(Wanted<T> wanted) {
    Child child = childOf(wanted, null);
    ApplyContext context = contextOf(child, ApplyContext.Recreate.LATER);
    if (isHashed(wanted, child)) {
      return withWorkloads(
          wanted, child, null, workloads -> workloads.applyIfAbsent(child, context));
    }
    var absent = child.desired().with(null, Target.NOT_YET_CREATED);
    return Optional.of(write(child, () -> writer.apply(absent, wanted.object(), null, context)))
        .filter(result -> result.outcome() != Outcome.GONE);
  }

  @Override
  public <T extends HasMetadata> ApplyResult<T> apply(Wanted<T> wanted, T live) {
    Child child = childOf(wanted, live);
    ApplyContext context = contextOf(child, ApplyContext.Recreate.NOW);
    return isHashed(wanted, child)
        ? withWorkloads(wanted, child, live, all -> Optional.of(all.apply(child, context)))
            .orElseThrow()
        : write(child, () -> writer.apply(child.desired(), wanted.object(), live, context));
  }

  @Override
  public <T extends HasMetadata> Optional<T> input(Class<T> type, String namespace, String name) {
    ObjectRef given =
        new ObjectRef(HasMetadata.getApiVersion(type), HasMetadata.getKind(type), namespace, name);
    T named = request.wiring().models().named(given, type);
    ObjectRef ref = intents.target(named, given, "").ref();
    synchronized (request.known()) {
      follow(ref);
    }
    Optional<T> stored = writer.find(named, Lookup.Need.WHOLE);
    if (!request.isWatched(ref)) {
      request.requeue(Workloads.POLL);
    }
    return stored;
  }

  private static boolean isHashed(Wanted<?> wanted, Child child) {
    return wanted.handBuilt() || child.isHashed();
  }

  /**
   * Runs a step for a workload that has its baseline.
   *
   * @param live null if the workload is thought not to exist
   */
  @SuppressWarnings("unchecked") // A result has the class of its desired object.
  private <T extends HasMetadata> Optional<ApplyResult<T>> withWorkloads(
      Wanted<T> wanted,
      Child child,
      @Nullable HasMetadata live,
      Function<Workloads, Optional<ApplyResult<HasMetadata>>> step) {
    synchronized (request.known()) {
      Workloads workloads =
          new Workloads(
              request,
              (workload, references) -> hashAndFollow(wanted, child, references),
              inputs,
              watchedByCaller);
      heldBack.forEach(workloads::heldBack);
      HasMetadata stored = prepared.get(child.ref());
      if (live != null && (stored != null || wanted.handBuilt())) {
        workloads.use(child, stored == null ? live : stored);
      } else if (live != null) {
        workloads.prepare(child, live);
      }
      Optional<ApplyResult<HasMetadata>> result = step.apply(workloads);
      prepared.compute(child.ref(), (unused, old) -> workloads.stored(child));
      return result.map(applied -> (ApplyResult<T>) applied);
    }
  }

  /** Builds a workload's hash, and follows its inputs. */
  private RestartHasher.Hashed hashAndFollow(
      Wanted<?> wanted, Child workload, List<RestartHasher.Referenced> references) {
    RestartHasher.Hashed hashed =
        hash(
            wanted,
            workload,
            references,
            input -> {
              follow(input);
              return isReadable(input, workload);
            });
    for (HasMetadata added : hashed.added()) {
      if (added.getMetadata() != null && added.getMetadata().getResourceVersion() != null) {
        ObjectRef input = Names.of(added);
        if (KindRules.holdsFiles(input.apiVersion(), input.kind())) {
          follow(input);
        } else {
          watchedByCaller.add(input);
        }
      }
    }
    return hashed;
  }

  private RestartHasher.Hashed hash(
      Wanted<?> wanted,
      Child workload,
      List<RestartHasher.Referenced> references,
      Predicate<ObjectRef> readable) {
    List<RestartHasher.Referenced> guarded = new ArrayList<>();
    for (RestartHasher.Referenced reference : references) {
      ObjectRef input = workload.reads().get(guarded.size());
      guarded.add(reference.readableIf(() -> readable.test(input)));
    }
    RestartHasher.Hashed hashed = wanted.hasher().of(workload.given(), guarded);
    return wanted.handBuilt()
        ? new RestartHasher.Hashed(writer.checked(hashed.inputs(), workload.named()), List.of())
        : hashed;
  }

  /**
   * Fetches an input, and returns false if that is forbidden. An operator needs no right to the
   * objects that its pods mount, so it must go on working without one.
   */
  private boolean isReadable(ObjectRef input, Child workload) {
    return Permission.orElse(
        () -> {
          inputs.get(input);
          return true;
        },
        () -> {
          request.warn(
              "the operator may not read %s, so the pods of %s do not roll when it changes. Grant it get, list and watch on %ss, or name the object in leaveOut."
                  .formatted(input, workload, input.kind()));
          return false;
        });
  }

  /** Has an input's changes wake the owner. It comes before the read, so that none is lost. */
  private void follow(ObjectRef input) {
    if (!watchedByCaller.contains(input)) {
      request
          .wiring()
          .settings()
          .caches()
          .forEach(cache -> cache.startWatching(input.apiVersion(), input.kind()));
      request.wakeUps().add(request, input.key(), true);
      read.add(input);
    }
  }

  /** Writes an object that has no restart hash. */
  private <T extends HasMetadata> ApplyResult<T> write(
      Child child, Supplier<ApplyResult<T>> apply) {
    LiveObjects live = request.wiring().live();
    // The write's event waits for this lock, and so finds the writer recorded.
    ApplyResult<T> result =
        live.locked(
            live.keyOf(child.ref()),
            () -> {
              ApplyResult<T> applied = apply.get();
              if (child.desired().target().holdsFiles() && hasChanged(applied)) {
                live.ownWrites()
                    .addWriter(request.target().uid(), request.copyOf(applied.resource()));
              }
              return applied;
            });
    note(child, result);
    return result;
  }

  /** Makes an applied ConfigMap or Secret known to the workloads that read it. */
  @SuppressWarnings("unchecked") // The result is only read.
  private void note(Child child, ApplyResult<?> result) {
    if (!child.desired().target().holdsFiles() || result.outcome() == Outcome.GONE) {
      return;
    }
    ObjectRef ref = child.ref();
    synchronized (request.known()) {
      watchedByCaller.add(ref);
      if (result.outcome() == Outcome.HELD_BACK) {
        heldBack.add(ref);
        return;
      }
      heldBack.remove(ref);
      inputs.appliedFromCache(ref, (ApplyResult<HasMetadata>) result);
      if (hasChanged(result) && read.contains(ref)) {
        request.requeue(Workloads.SOON);
      }
    }
  }

  private boolean hasChanged(ApplyResult<?> result) {
    return (result.outcome() == Outcome.CREATED || result.outcome() == Outcome.UPDATED)
        && !request.wiring().server().isDryRun();
  }

  private ApplyContext contextOf(Child child, ApplyContext.Recreate ifChosen) {
    return request.context(
        child.recreated() ? ifChosen : ApplyContext.Recreate.NEVER,
        write -> write == Confirmation.Write.RESTART ? new OwnerCheck(request).confirm() : null);
  }

  private Child childOf(Wanted<?> wanted, @Nullable HasMetadata live) {
    HasMetadata object = wanted.object();
    ObjectRef name =
        live == null ? Names.of(object) : Live.locate(Names.of(object), Names.of(live));
    Snapshot snapshot = request.wiring().models().snapshot(name, object);
    Target target = intents.target(object, name, "");
    Desired desired = intents.desired(target, snapshot, object, null);
    Pods known = podsOf(desired, snapshot.fingerprint());
    return new Child(
        object,
        object,
        desired,
        wanted.handBuilt() ? Map.of() : known.inputs(),
        wanted.handBuilt() ? List.of() : known.reads(),
        request.wiring().settings().recreated().test(object),
        Gate.OPEN,
        null);
  }

  private Pods podsOf(Desired desired, Fingerprint content) {
    ObjectRef ref = desired.target().ref();
    Pods known = pods.getOrDefault(ref, lastPass.get(ref));
    if (known == null || !known.content().equals(content)) {
      Map<String, Object> tree = desired.tree();
      var uses = PodTemplates.hasPods(tree) && !hasOwnHash(tree) ? References.of(tree) : null;
      known = new Pods(content, uses, Child.readsOf(uses, ref.namespace()));
    }
    pods.put(ref, known);
    return known;
  }

  /** Whether the author has put the annotations of a restart hash on the object by hand. */
  private static boolean hasOwnHash(Map<String, Object> tree) {
    return PodTemplates.hashOf(tree) != null
        || PodTemplates.annotation(tree, RestartFormat.INPUTS) != null;
  }
}
