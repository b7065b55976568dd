package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.rollout.Handover;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.write.Result;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

  Result<HasMetadata> apply(Child workload, boolean mayRecreate) {
    if (!stored.containsKey(workload.ref())) {
      Result<HasMetadata> created =
          writer.apply(hashed(workload, null, Target.UNBORN), workload.named(), null, false);
      if (created.outcome() != Outcome.GONE) {
        return remember(workload, created);
      }
      prepare(workload, Lookup.Need.FRESH);
    }
    HasMetadata live = stored.get(workload.ref());
    return remember(
        workload, writer.apply(hashed(workload, live, ""), workload.named(), live, mayRecreate));
  }

  /** Takes note of a child as this pass has left it; with null, of its deletion. */
  void changed(ObjectRef child, @Nullable HasMetadata object) {
    if (object == null || wiring.settings().observeOnly()) {
      inputs.put(child, Optional.ofNullable(object));
    } else {
      inputs.remove(child);
      written.put(child, object);
    }
  }

  private Result<HasMetadata> remember(Child workload, Result<HasMetadata> result) {
    if (!wiring.settings().observeOnly()) {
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
    return workload
        .desired()
        .with(hash.keeping(missing, live == null ? null : baselineOf(live)), uid);
  }

  /** A child that needed no write may be a cache's copy, which may lack its data. */
  private Optional<HasMetadata> read(ObjectRef input) {
    HasMetadata child = written.get(input);
    return child == null
        ? writer.find(wiring.models().named(input), Lookup.Need.WHOLE)
        : writer.latest(child, Lookup.Need.WHOLE);
  }

  private static @Nullable String baselineOf(HasMetadata workload) {
    return Models.annotation(workload, RestartFormat.INPUTS);
  }
}
