package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.OwnerState;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.live.Caches;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.send.ApplyContext;
import dev.hygiene.fabric8.internal.send.Confirmation;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.send.Writer;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the workloads of one pass, each with a restart hash of what its pods read. */
final class Workloads {
  /**
   * How often to check an input that no informer watches. It equals the time for which a 404 is
   * trusted.
   */
  static final Duration POLL = Duration.ofMinutes(1);

  static final Duration SOON = Duration.ofSeconds(1);

  /**
   * A workload with its restart hash.
   *
   * @param added the stored objects that the caller has added to the hash
   */
  private record Hashed(Desired desired, List<HasMetadata> added) {}

  private final ChildrenRequest request;
  private final Wiring wiring;
  private final Writer writer;
  private final RestartHasher hasher;
  private final PodInputs inputs;
  private final Map<ObjectRef, HasMetadata> stored = new HashMap<>();
  private final Map<ObjectRef, String> digests = new HashMap<>();

  /** The listed children whose write was postponed, so that they are not as desired. */
  private final Set<ObjectRef> heldBack = new HashSet<>();

  /** The inputs for whose events the caller reconciles the owner, so that they need no polling. */
  private final Set<ObjectRef> watchedByCaller;

  Workloads(ChildrenRequest request, RestartHasher hasher, PodInputs inputs) {
    this(request, hasher, inputs, Set.of());
  }

  Workloads(
      ChildrenRequest request,
      RestartHasher hasher,
      PodInputs inputs,
      Set<ObjectRef> watchedByCaller) {
    this.watchedByCaller = watchedByCaller;
    this.request = request;
    this.wiring = request.wiring();
    this.writer = request.writer();
    this.hasher = hasher;
    this.inputs = inputs;
  }

  /**
   * Gives an existing workload a baseline with the input names of {@code applyChildren}. This must
   * come before any write to its inputs, while they still hold what its pods have read.
   */
  void prepare(Child workload) {
    prepare(workload, Lookup.Need.TENTATIVE);
  }

  private void prepare(Child workload, Lookup.Need need) {
    stored.remove(workload.ref());
    writer
        .find(workload.desired().target(), workload.named(), need)
        .ifPresent(live -> prepare(workload, live));
  }

  /** As {@link #prepare(Child)}, given a copy of the stored workload. */
  void prepare(Child workload, HasMetadata live) {
    if (isMigrated(workload.ref(), live)) {
      use(workload, live);
    } else {
      writer
          .edit(new MetadataEdit.ChildBaseline(hashed(workload, "").desired()), live)
          .ifPresent(edited -> use(workload, edited));
    }
  }

  /** Takes this copy as the stored workload, whatever its baseline. */
  void use(Child workload, HasMetadata live) {
    stored.put(workload.ref(), live);
  }

  private boolean isMigrated(ObjectRef workload, HasMetadata live) {
    String baseline = Models.annotation(live, RestartFormat.INPUTS);
    return request
            .set()
            .migrated
            .compute(
                workload,
                (unused, known) ->
                    Objects.equals(baseline, known) || HashMigration.isDone(baseline)
                        ? baseline
                        : null)
        != null;
  }

  /**
   * Applies a workload. Before a roll its inputs are confirmed with the server, and if an
   * informer's copy was outdated, the workload is hashed and applied again.
   */
  ApplyResult<HasMetadata> apply(Child workload, ApplyContext context) {
    return apply(workload, stored.containsKey(workload.ref()), context);
  }

  private ApplyResult<HasMetadata> apply(Child workload, boolean exists, ApplyContext context) {
    Hashed hashed = hashed(workload, exists ? "" : Target.NOT_YET_CREATED);
    List<ObjectRef> outdated = new ArrayList<>();
    ApplyResult<HasMetadata> result =
        writer.apply(
            hashed.desired(),
            workload.named(),
            stored.get(workload.ref()),
            context.withConfirmation(
                write -> {
                  Confirmation.Objection objection = context.confirmation().objection(write);
                  return objection != null || write != Confirmation.Write.RESTART
                      ? objection
                      : confirmInputs(workload, hashed, outdated, context);
                }));
    if (!exists && result.outcome() == Outcome.GONE && result.reason().isEmpty()) {
      // The workload exists although the informer lacks it, so it needs its baseline first.
      prepare(workload, Lookup.Need.FRESH);
      return apply(workload, true, context);
    }
    if (!outdated.isEmpty()) {
      outdated.forEach(inputs::reload);
      return apply(workload, exists, context);
    }
    return followUp(workload, hashed, result, context);
  }

  /** As {@link #apply}, if the stored copy shows that there is nothing to send; otherwise empty. */
  Optional<ApplyResult<HasMetadata>> applyIfUnchanged(Child workload, ApplyContext context) {
    HasMetadata live = stored.get(workload.ref());
    if (live == null) {
      return Optional.empty();
    }
    Hashed hashed = hashed(workload, "");
    return writer
        .applyIfUnchanged(hashed.desired(), workload.named(), live, context)
        .map(result -> followUp(workload, hashed, result, context));
  }

  /** Creates a workload; empty if one of its name exists. */
  Optional<ApplyResult<HasMetadata>> applyIfAbsent(Child workload, ApplyContext context) {
    Hashed hashed = hashed(workload, Target.NOT_YET_CREATED);
    return Optional.of(writer.apply(hashed.desired(), workload.named(), null, context))
        .filter(result -> result.outcome() != Outcome.GONE)
        .map(result -> followUp(workload, hashed, result, context));
  }

  /** Keeps the stored workload, and sees to it that the owner is reconciled when that is needed. */
  private ApplyResult<HasMetadata> followUp(
      Child workload, Hashed hashed, ApplyResult<HasMetadata> result, ApplyContext context) {
    if (!wiring.server().isDryRun() && result.reason().isEmpty()) {
      stored.put(workload.ref(), result.resource());
    }
    if (result.restart().isPending() && !result.restart().paused()) {
      request.wakeUps().add(request, OwnerWakeUps.ANY_ROLL, false);
    }
    pollUnwatchedInputs(workload, hashed, result, context);
    return result;
  }

  /** The stored workload, as {@link #prepare} or a write has left it; null if none was found. */
  @Nullable HasMetadata stored(Child workload) {
    return stored.get(workload.ref());
  }

  /**
   * Leaves a workload behind its closed gate, and returns whether it is as desired. Only its
   * baseline may change, to note that its inputs have.
   */
  boolean hold(Child workload, HasMetadata live) {
    Desired desired = hashed(workload, "").desired();
    return writer
        .edit(
            new MetadataEdit.WaitNote(desired.target(), requireNonNull(desired.inputs()), null),
            live)
        .filter(noted -> writer.isAsDesired(desired, noted))
        .isPresent();
  }

  /** Whether the workload exists, and its running pods may have read this ConfigMap or Secret. */
  boolean isRunningReader(Child workload, ObjectRef input) {
    return stored.containsKey(workload.ref())
        && workload.reads().contains(input)
        && !KindRules.runsOnce(workload.ref().apiKind());
  }

  /**
   * Comes before a write to an input of a {@linkplain #isRunningReader running reader}. If a
   * container has started on content that the baseline does not know, such as a hand edit, this
   * notes that on the workload. Otherwise it writes nothing.
   */
  void beforeOverwriting(Child workload, ObjectRef input) {
    Desired desired = hashed(workload, "").desired();
    String name = new References.Reference(input.kind(), input.name()).inputName();
    writer
        .edit(
            new MetadataEdit.WaitNote(desired.target(), requireNonNull(desired.inputs()), name),
            requireNonNull(stored(workload)))
        .ifPresent(noted -> use(workload, noted));
  }

  /**
   * Records a listed child whose write was postponed. Workloads that read it do not roll, since it
   * may hold another program's values.
   */
  void heldBack(ObjectRef child) {
    heldBack.add(child);
  }

  /** Takes {@link #heldBack} back, for a child that a second attempt has written. */
  void written(ObjectRef child) {
    heldBack.remove(child);
  }

  /**
   * A digest of what a Job's pods read, as of its last hash; empty if it has no hash, or lacks an
   * input.
   */
  String digestOfInputs(Child job) {
    return digests.getOrDefault(job.ref(), "");
  }

  /**
   * Why the roll must not go on; null if the server has the inputs that were hashed.
   *
   * @param outdated receives the outdated inputs that this pass can read again itself
   */
  private Confirmation.@Nullable Objection confirmInputs(
      Child workload, Hashed hashed, List<ObjectRef> outdated, ApplyContext context) {
    workload.reads().stream().filter(inputs::isOutdated).forEach(outdated::add);
    if (outdated.isEmpty()) {
      if (hashed.added().stream().allMatch(this::isCurrent)) {
        return null;
      }
      // An input that the caller has added is outdated, and only the caller's next pass can read it
      // again.
      context.requeue(wiring.settings(), workload.named(), SOON);
    }
    return new Confirmation.Objection(Outcome.HELD_BACK, "an input has changed");
  }

  /** An input that the operator may not get is taken to be current. */
  private boolean isCurrent(HasMetadata input) {
    ObjectCopy<HasMetadata> now =
        Permission.<@Nullable ObjectCopy<HasMetadata>>orElse(
            () -> wiring.server().get(Names.of(input), input), () -> null);
    MetadataFilter filter = request.options().filter();
    return now == null
        || now.resourceVersion().equals(input.getMetadata().getResourceVersion())
        || OwnerState.of(now, filter).equals(OwnerState.of(request.copyOf(input), filter));
  }

  /**
   * Schedules another pass where no event will come: for an input that no informer watches, and for
   * a missing input that an informer's label selector may hide once it exists.
   */
  private void pollUnwatchedInputs(
      Child workload, Hashed hashed, ApplyResult<HasMetadata> result, ApplyContext context) {
    boolean poll = false;
    for (ObjectRef input : workload.reads()) {
      poll |= inputs.wasRead(input) && needsPolling(input, workload, result);
    }
    boolean hasNewerVersion = false;
    for (HasMetadata input : hashed.added()) {
      poll |= needsPolling(Names.of(input), workload, result);
      // The event for a newer version may have come before any pass had registered the input.
      Caches.Found<HasMetadata> cached = wiring.live().caches().find(Names.of(input), input);
      hasNewerVersion |=
          cached != null
              && cached.copy() != null
              && cached.copy().version() > request.copyOf(input).version();
    }
    if (poll || hasNewerVersion) {
      context.requeue(wiring.settings(), result.resource(), hasNewerVersion ? SOON : POLL);
    }
  }

  private boolean needsPolling(ObjectRef input, Child workload, ApplyResult<HasMetadata> result) {
    if (watchedByCaller.contains(input) || request.known().setListing(input.key()) != null) {
      return false;
    }
    boolean watched = request.isWatched(input);
    if (!watched) {
      request.warn(
          "no informer that the library knows shows %s, which the pods of %s read, so its changes may be noticed late. Watch %ss with cache and waking, or on JOSDK with eventSources."
              .formatted(input, workload, input.kind()));
    }
    return !watched || (result.restart().isPending() && inputs.isMissing(input));
  }

  private Hashed hashed(Child workload, String uid) {
    String namespace = workload.ref().namespace();
    List<RestartHasher.Referenced> references = new ArrayList<>();
    Iterator<ObjectRef> reads = workload.reads().iterator();
    requireNonNull(workload.inputs())
        .forEach(
            (input, use) -> {
              ObjectRef ref = reads.next();
              references.add(
                  new RestartHasher.Referenced(input.inputName(), use, () -> inputs.get(ref)));
            });
    RestartHasher.Hashed built = hasher.of(workload.given(), references);
    RestartInputs hash = writer.keyed(built.inputs(), workload.named());
    List<HasMetadata> added = new ArrayList<>(built.added());
    added.removeIf(
        input ->
            input.getMetadata() == null
                || input.getMetadata().getResourceVersion() == null
                || request.target().uid().equals(input.getMetadata().getUid()));
    added.forEach(input -> request.wakeUps().add(request, Names.of(input).key(), true));
    if (KindRules.runsOnce(workload.ref().apiKind())) {
      digests.put(workload.ref(), hash.lacking().isEmpty() ? Encoding.hex(hash.value(), 8) : "");
    }
    Desired desired = workload.desired().with(hash, uid);
    for (Source source : hash.sources().values()) {
      if (heldBack.contains(source.ref(namespace))) {
        desired = desired.waiting("the write of " + source.ref(namespace) + " is held back");
      }
    }
    return new Hashed(desired, added);
  }
}
