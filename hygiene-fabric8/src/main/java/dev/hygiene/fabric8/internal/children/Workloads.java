package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.KindRules;
import dev.hygiene.core.internal.children.OwnerState;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.cache.Caches;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.write.ApplyContext;
import dev.hygiene.fabric8.internal.write.Confirmation;
import dev.hygiene.fabric8.internal.write.Permission;
import dev.hygiene.fabric8.internal.write.Result;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the workloads of one pass, each with a hash of what its pods read. */
final class Workloads {
  /** As long as a cache is believed that lacks an object. */
  private static final Duration LOOK_AGAIN = Duration.ofMinutes(1);

  private static final Duration SOON = Duration.ofSeconds(1);

  private final ChildrenRequest request;
  private final Wiring wiring;
  private final Writer writer;
  private final Hasher hasher;
  private final Map<ObjectRef, HasMetadata> stored = new HashMap<>();
  private final Map<ObjectRef, HasMetadata> written = new HashMap<>();
  private final Map<ObjectRef, Optional<HasMetadata>> inputs = new HashMap<>();

  /** The inputs that only a cache has shown in this pass. */
  private final Set<ObjectRef> unconfirmed = new HashSet<>();

  /** The inputs that this pass has written, so that the server itself has shown them. */
  private final Set<ObjectRef> fresh = new HashSet<>();

  private final Map<ObjectRef, String> digests = new HashMap<>();

  /** The listed children whose write was put off, so that they are not as desired. */
  private final Set<ObjectRef> heldBack = new HashSet<>();

  /** The stored objects that the author has added to the last hash. */
  private List<HasMetadata> added = List.of();

  Workloads(ChildrenRequest request, Hasher hasher) {
    this.request = request;
    this.wiring = request.wiring();
    this.writer = request.writer();
    this.hasher = hasher;
  }

  /**
   * Gives a stored workload a baseline of this call's making, while its inputs are as its pods have
   * read them.
   */
  void prepare(Child workload) {
    prepare(workload, Lookup.Need.TENTATIVE);
  }

  private void prepare(Child workload, Lookup.Need need) {
    stored.remove(workload.ref());
    writer
        .find(workload.named(), need)
        .flatMap(
            live ->
                HashMigration.isDone(baselineOf(live))
                    ? Optional.of(live)
                    : writer.edit(new MetadataEdit.ChildBaseline(hashed(workload, "")), live))
        .ifPresent(live -> stored.put(workload.ref(), live));
  }

  /**
   * Applies a workload. If the inputs that would roll it turn out to be old copies, it reads them
   * and starts over.
   */
  Result<HasMetadata> apply(Child workload, ApplyContext terms) {
    Set<ObjectRef> outdated = new HashSet<>();
    Confirmation confirmation =
        write -> {
          Confirmation.Objection objection = terms.confirmation().objection(write);
          if (objection != null || write != Confirmation.Write.RESTART) {
            return objection;
          }
          workload
              .reads()
              .filter(unconfirmed::remove)
              .filter(this::isOutdated)
              .forEach(outdated::add);
          boolean current = outdated.isEmpty() && added.stream().allMatch(this::isCurrent);
          if (!current && outdated.isEmpty()) {
            terms.lookAgain(wiring.settings(), workload.named(), SOON);
          }
          return current
              ? null
              : new Confirmation.Objection(Outcome.HELD_BACK, "an input has changed");
        };
    Result<HasMetadata> result = send(workload, terms.asking(confirmation));
    if (!outdated.isEmpty()) {
      outdated.forEach(
          input -> inputs.put(input, writer.find(wiring.models().named(input), Lookup.Need.FRESH)));
      result = send(workload, terms);
    }
    if (result.restart().isPending() && !result.restart().paused()) {
      request.wakes().add(request, OwnerWakeUps.ROLLS, false);
    }
    lookAfterInputs(workload, result, terms);
    return result;
  }

  /**
   * No event tells of a change to an input that nothing watches, nor of one that a selector hides
   * coming into being.
   */
  private void lookAfterInputs(Child workload, Result<HasMetadata> result, ApplyContext terms) {
    boolean again = false;
    for (ObjectRef input :
        Stream.concat(workload.reads().filter(inputs::containsKey), added.stream().map(Names::of))
            .toList()) {
      if (request.known().setListing(input.key()) != null) {
        continue;
      }
      boolean watched =
          wiring.caches().watch(input.apiKind())
              ? writer.isCached(input)
              : request.wakes().hasHeardOf(input.apiKind());
      if (!watched) {
        request.warn(
            "no informer that the library knows shows %s, which the pods of %s read, so its changes may be noticed late. Watch %ss with cache and waking, or on JOSDK with eventSources."
                .formatted(input, workload, input.kind()));
      }
      again |=
          !watched || (result.restart().isPending() && Optional.empty().equals(inputs.get(input)));
    }
    // Its event may have come before any pass had named the input.
    boolean overtaken =
        added.stream()
            .anyMatch(
                input -> {
                  Caches.Found<HasMetadata> cached = wiring.caches().find(Names.of(input), input);
                  return cached != null
                      && cached.copy() != null
                      && cached.copy().version() > request.copyOf(input).version();
                });
    if (again || overtaken) {
      terms.lookAgain(wiring.settings(), result.resource(), overtaken ? SOON : LOOK_AGAIN);
    }
  }

  /**
   * Takes note of a listed child whose write was put off. No pod rolls onto what a rival has left
   * in it.
   */
  void heldBack(ObjectRef child) {
    heldBack.add(child);
  }

  /**
   * A digest of what the workload's pods read, as of its last hash; empty if it has no hash, or
   * lacks an input.
   */
  String digestOfInputs(Child workload) {
    return digests.getOrDefault(workload.ref(), "");
  }

  /** Takes note of a child as this pass has left it; with null, of its deletion. */
  void changed(ObjectRef child, @Nullable Result<HasMetadata> result) {
    unconfirmed.remove(child);
    if (result == null || wiring.settings().observeOnly()) {
      inputs.put(child, Optional.ofNullable(result).map(Result::resource));
    } else {
      inputs.remove(child);
      written.put(child, result.resource());
      if (result.outcome() != Outcome.UNCHANGED) {
        fresh.add(child);
      }
    }
  }

  private Result<HasMetadata> send(Child workload, ApplyContext terms) {
    if (!stored.containsKey(workload.ref())) {
      Result<HasMetadata> created =
          writer.apply(hashed(workload, Target.UNBORN), workload.named(), null, terms);
      if (created.outcome() != Outcome.GONE || !created.reason().isEmpty()) {
        return remember(workload, created);
      }
      prepare(workload, Lookup.Need.FRESH);
    }
    HasMetadata live = stored.get(workload.ref());
    return remember(workload, writer.apply(hashed(workload, ""), workload.named(), live, terms));
  }

  private boolean isOutdated(ObjectRef input) {
    ObjectCopy<HasMetadata> now = writer.peek(wiring.models().named(input));
    return !Objects.equals(
        now == null ? null : now.resourceVersion(),
        requireNonNull(inputs.get(input))
            .map(used -> used.getMetadata().getResourceVersion())
            .orElse(null));
  }

  /**
   * Only the author can read such an input again. One that the operator may not get is taken at
   * their word.
   */
  private boolean isCurrent(HasMetadata input) {
    ObjectCopy<HasMetadata> now =
        Permission.<@Nullable ObjectCopy<HasMetadata>>orElse(() -> writer.peek(input), () -> null);
    MetadataFilter filter = request.options().filter();
    return now == null
        || now.resourceVersion().equals(input.getMetadata().getResourceVersion())
        || OwnerState.of(now, filter).equals(OwnerState.of(request.copyOf(input), filter));
  }

  private Result<HasMetadata> remember(Child workload, Result<HasMetadata> result) {
    if (!wiring.settings().observeOnly() && result.reason().isEmpty()) {
      stored.put(workload.ref(), result.resource());
    }
    return result;
  }

  private Desired hashed(Child workload, String uid) {
    List<Hasher.Referenced> references = new ArrayList<>();
    requireNonNull(workload.inputs())
        .forEach(
            (input, use) ->
                references.add(
                    new Hasher.Referenced(
                        input.inputName(),
                        use,
                        () ->
                            inputs
                                .computeIfAbsent(input.in(workload.ref().namespace()), this::read)
                                .orElse(null))));
    Hasher.Hashed hashed = hasher.of(workload.given(), references);
    RestartInputs hash = writer.keyed(hashed.inputs(), workload.named());
    added =
        hashed.added().stream()
            .filter(
                input ->
                    input.getMetadata() != null
                        && input.getMetadata().getResourceVersion() != null
                        && !request.target().uid().equals(input.getMetadata().getUid()))
            .toList();
    List<ObjectRef> read =
        hash.sources().values().stream()
            .map(source -> source.ref(workload.ref().namespace()))
            .toList();
    added.forEach(input -> request.wakes().add(request, Names.of(input).key(), true));
    if (KindRules.runsOnce(workload.ref().apiKind())) {
      digests.put(workload.ref(), hash.lacking().isEmpty() ? Encoding.hex(hash.value(), 8) : "");
    }
    return workload
        .desired()
        .with(hash, uid)
        .waiting(
            read.stream()
                .filter(heldBack::contains)
                .map(input -> "the write of " + input + " is held back")
                .findFirst()
                .orElse(""));
  }

  /** A child that needed no write may be a cache's copy, which may lack its data. */
  private Optional<HasMetadata> read(ObjectRef input) {
    if (writer.isCached(input) && !fresh.contains(input)) {
      unconfirmed.add(input);
    }
    HasMetadata child = written.get(input);
    return child == null
        ? writer.find(wiring.models().named(input), Lookup.Need.WHOLE)
        : writer.latest(child, Lookup.Need.WHOLE);
  }

  private static @Nullable String baselineOf(HasMetadata workload) {
    return Models.annotation(workload, RestartFormat.INPUTS);
  }
}
