package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Evidence;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memories;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Planner;
import dev.hygiene.core.internal.restart.ConfigWrites;
import dev.hygiene.core.internal.restart.InputHistory;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets the planner's decision on a call: finds the best copy of its object, and fetches what the
 * planner asks for. Whoever reads through it holds the object's lock.
 */
final class Decider {
  private final Wiring wiring;
  private final Settings settings;
  private final Planner planner;
  private final Requests requests;
  private final Schemas schemas;
  private final Memories memories;
  private final ConfigWrites rewrites;
  private final Replies replies;
  private final Absences absences;

  Decider(
      Wiring wiring, Requests requests, Schemas schemas, Memories memories, ConfigWrites rewrites) {
    this.wiring = wiring;
    this.settings = wiring.settings();
    this.planner = new Planner(settings.options());
    this.requests = requests;
    this.schemas = schemas;
    this.memories = memories;
    this.rewrites = rewrites;
    this.replies = new Replies(wiring.models(), settings.clock());
    this.absences = new Absences(settings.clock());
  }

  /** Decides without a request; null if that takes a read. */
  <T extends HasMetadata> @Nullable Decided<T> fromCache(Call<T> call) {
    if (call.cached() != null) {
      return fromCopy(call, true);
    }
    Long version = call.absentAt();
    if (version == null || absences.isHidden(call.key())) {
      return null;
    }
    Memory memory = memories.get(call.key());
    ObjectCopy<T> unseen =
        version == Copy.NO_VERSION ? null : replies.since(call.key(), version + 1, call.object());
    return unseen != null
            || Live.believesAbsence(call.intent(), memory, version, absences.isMissing(call.key()))
        ? decide(call, unseen, false, memory, evidence(call, true))
        : null;
  }

  /** Decides from the call's copy or, if that will not do, from the server's last reply. */
  <T extends HasMetadata> Decided<T> fromCopy(Call<T> call, boolean mayAsk) {
    ObjectCopy<T> copy = requireNonNull(call.cached());
    Memory memory = memories.get(call.key());
    Evidence evidence = evidence(call, mayAsk);
    Decided<T> decided = decide(call, copy, false, memory, evidence);
    // A preview never asks for a read, so it looks at the copy's age.
    boolean doubted =
        mayAsk
            ? decided.decision() instanceof Decision.NeedsRead
            : Live.cached(copy, memory).trust() == Live.Trust.STALE;
    ObjectCopy<T> reply = doubted ? replies.since(call.key(), copy.version(), copy.object()) : null;
    return reply == null ? decided : decide(call, reply, false, memory, evidence);
  }

  /**
   * Fetches what the planner asked for, and asks it again.
   *
   * @param permit says why a roll must wait, or gives empty text
   */
  <T extends HasMetadata> Decided<T> answer(
      Call<T> call, Decided<T> asked, Function<Decision.NeedsPermit, String> permit) {
    if (asked.decision() instanceof Decision.NeedsSchema) {
      Evidence evidence = asked.evidence().withSchema(schemas.fetch(call, null));
      return decide(call, asked.live(), asked.fresh(), asked.memory(), evidence);
    }
    ObjectCopy<T> copy = requireNonNull(asked.live());
    Evidence evidence;
    if (asked.decision() instanceof Decision.NeedsInputs inputs) {
      evidence = asked.evidence().withInputs(requests.getAll(inputs.objects(), inputs.required()));
    } else if (asked.decision() instanceof Decision.NeedsPods pods) {
      evidence =
          asked.evidence().withPods(Lists.pods(wiring, Names.of(copy.object()), pods.selector()));
    } else if (asked.decision() instanceof Decision.NeedsPermit roll) {
      evidence = asked.evidence().withWait(permit.apply(roll));
    } else if (asked.decision() instanceof Decision.NeedsRenewal renewal) {
      evidence = asked.evidence().withRenewal(renews(call, copy, renewal));
    } else if (asked.decision() instanceof Decision.NeedsDryRun dryRun) {
      evidence = asked.evidence().withDryRun(requests.dryRun(call, dryRun.patch(), copy));
    } else if (asked.decision() instanceof Decision.NeedsOwners owners) {
      copy = requests.send(call, owners.patch(), copy);
      evidence = asked.evidence().withOwnersMended();
    } else {
      return read(call);
    }
    return decide(call, copy, asked.fresh(), asked.memory(), evidence);
  }

  /**
   * Some admission acts only on a creation, so that is tried too. Where the server refuses the
   * update, no write could change anything.
   */
  private boolean renews(Call<?> call, Copy live, Decision.NeedsRenewal renewal) {
    Copy updated = unlessRefused(() -> requests.dryRun(call, renewal.patch(), live));
    if (updated == null || renewal.isShownBy(updated, live)) {
      return true;
    }
    Copy created =
        unlessRefused(() -> requests.dryRunTwin(call, Trees.map(renewal.patch().content())));
    return created != null && renewal.isShownBy(created, live);
  }

  private static @Nullable Copy unlessRefused(Supplier<Copy> dryRun) {
    try {
      return dryRun.get();
    } catch (KubernetesClientException e) {
      if (new Refusal(e).isPassing() || new Refusal(e).isOutdated()) {
        throw e;
      }
      return null;
    }
  }

  /** Decides from what the server has now. */
  <T extends HasMetadata> Decided<T> read(Call<T> call) {
    Evidence evidence = evidence(call, true);
    ObjectCopy<T> copy = requests.get(call);
    Memory memory = memories.get(call.key());
    if (settings.observeOnly() && Rehearsal.buildsOnDryRun(call, copy)) {
      return decide(call, call.cached(), true, memory, evidence);
    }
    absences.read(call, copy != null);
    if (copy == null) {
      gone(call.key());
    } else {
      remember(call, copy);
    }
    return decide(call, copy, true, memory, evidence);
  }

  /** Keeps what the server has just sent. */
  void remember(Call<?> call, ObjectCopy<?> stored) {
    replies.put(call, stored);
    absences.exists(call.key());
    if (call.intent().target().holdsFiles()) {
      rewrites.seen(call.ref(), stored, settings.options().manager());
    }
  }

  /** Distrusts every copy of an object that is gone or going. */
  void gone(Fingerprint key) {
    memories.put(key, memories.get(key).inDoubt());
    replies.forget(key);
  }

  boolean isHidden(Fingerprint key) {
    return absences.isHidden(key);
  }

  void forget(ObjectRef ref, Fingerprint key) {
    memories.forget(key);
    replies.forget(key);
    absences.forget(key);
    rewrites.forget(ref);
  }

  private <T extends HasMetadata> Decided<T> decide(
      Call<T> call, @Nullable ObjectCopy<T> copy, boolean fresh, Memory memory, Evidence evidence) {
    if (copy == null) {
      return new Decided<>(
          planner.planAbsent(call.intent(), memory, evidence), null, fresh, memory, evidence);
    }
    Live live = fresh ? Live.fresh(copy, memory) : Live.cached(copy, memory);
    if (fresh) {
      memories.put(call.key(), live.memory());
    }
    return new Decided<>(
        planner.plan(call.intent(), live, evidence), copy, fresh, memory, evidence);
  }

  private Evidence evidence(Call<?> call, boolean mayAsk) {
    InputHistory history = rewrites.historyOf(call.intent().inputs(), call.ref().namespace());
    long now = settings.clock().millis();
    return Evidence.of(now, history, schemas.known(call.intent().target(), mayAsk, now), mayAsk);
  }
}
