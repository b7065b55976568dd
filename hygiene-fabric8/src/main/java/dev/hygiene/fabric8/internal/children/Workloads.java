package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.KindRules;
import dev.hygiene.core.internal.format.Encoding;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.rollout.Handover;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.write.Confirmation;
import dev.hygiene.fabric8.internal.write.Result;
import dev.hygiene.fabric8.internal.write.Terms;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the workloads of one pass, each with a hash of what its pods read. */
final class Workloads {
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

  Workloads(Wiring wiring, Writer writer, Hasher hasher) {
    this.wiring = wiring;
    this.writer = writer;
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
                Handover.isDone(baselineOf(live))
                    ? Optional.of(live)
                    : writer.edit(new MetadataEdit.ChildBaseline(hashed(workload, live, "")), live))
        .ifPresent(live -> stored.put(workload.ref(), live));
  }

  /**
   * Applies a workload. If the inputs that would roll it turn out to be old copies, it reads them
   * and starts over.
   */
  Result<HasMetadata> apply(Child workload, Terms terms) {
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
          return outdated.isEmpty()
              ? null
              : new Confirmation.Objection(Outcome.HELD_BACK, "an input has changed");
        };
    Result<HasMetadata> result = send(workload, new Terms(terms.recreate(), confirmation));
    if (outdated.isEmpty()) {
      return result;
    }
    outdated.forEach(
        input -> inputs.put(input, writer.find(wiring.models().named(input), Lookup.Need.FRESH)));
    return send(workload, terms);
  }

  /**
   * A digest of what the workload's pods read, as of its last hash; empty if it has no hash, or
   * lacks an input. The uids of its Secrets are in it, so it confirms no guess at their values.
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

  private Result<HasMetadata> send(Child workload, Terms terms) {
    if (!stored.containsKey(workload.ref())) {
      Result<HasMetadata> created =
          writer.apply(hashed(workload, null, Target.UNBORN), workload.named(), null, terms);
      if (created.outcome() != Outcome.GONE || !created.reason().isEmpty()) {
        return remember(workload, created);
      }
      prepare(workload, Lookup.Need.FRESH);
    }
    HasMetadata live = stored.get(workload.ref());
    return remember(
        workload, writer.apply(hashed(workload, live, ""), workload.named(), live, terms));
  }

  private boolean isOutdated(ObjectRef input) {
    ObjectCopy<HasMetadata> now = writer.peek(wiring.models().named(input));
    return !Objects.equals(
        now == null ? null : now.resourceVersion(),
        requireNonNull(inputs.get(input))
            .map(used -> used.getMetadata().getResourceVersion())
            .orElse(null));
  }

  private Result<HasMetadata> remember(Child workload, Result<HasMetadata> result) {
    if (!wiring.settings().observeOnly() && result.reason().isEmpty()) {
      stored.put(workload.ref(), result.resource());
    }
    return result;
  }

  private Desired hashed(Child workload, @Nullable HasMetadata live, String uid) {
    Set<String> missing = new HashSet<>();
    List<Hasher.Referenced> references = new ArrayList<>();
    requireNonNull(workload.inputs())
        .forEach(
            (input, use) ->
                references.add(
                    new Hasher.Referenced(
                        input.inputName(),
                        use.keys(),
                        () -> {
                          Optional<HasMetadata> object =
                              inputs.computeIfAbsent(
                                  input.in(workload.ref().namespace()), this::read);
                          if (object.isEmpty() && use.required()) {
                            missing.add(input.inputName());
                          }
                          return object.orElse(null);
                        })));
    // New pods could not start without a required input, so the running ones stay.
    RestartInputs hash = hasher.of(workload.given(), references);
    if (KindRules.runsOnce(workload.ref().apiKind())) {
      List<String> secrets =
          workload
              .reads()
              .filter(input -> input.kind().equals("Secret"))
              .flatMap(input -> inputs.getOrDefault(input, Optional.empty()).stream())
              .map(secret -> secret.getMetadata().getUid())
              .sorted()
              .toList();
      digests.put(
          workload.ref(), missing.isEmpty() ? Encoding.hex(List.of(hash.value(), secrets), 8) : "");
    }
    return workload
        .desired()
        .with(hash.keeping(missing, live == null ? null : baselineOf(live)), uid);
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
