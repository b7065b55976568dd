package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an object whose edit was refused as immutable. Everything that can fail comes before the
 * deletion: the rule on data, a dry run of the successor, the confirmation and a saved copy. After
 * a crash between the deletion and the creation, the next apply goes on from that copy.
 */
final class Recreation {
  /**
   * Without finalizers an object goes at once, and the garbage collector takes a moment to orphan
   * pods.
   */
  private static final int MAX_READS = 25;

  private static final Duration BETWEEN_READS = Duration.ofMillis(200);
  private static final Duration REQUEUE = Duration.ofSeconds(10);

  private static final int MAX_HANDOVERS = 5;

  private final Wiring wiring;
  private final Options options;
  private final Requests requests;
  private final Decider decider;
  private final Reporter announcer;
  private final @Nullable Rehearsal rehearsal;
  private final SavedCopies copies;

  Recreation(
      Wiring wiring,
      Requests requests,
      Decider decider,
      Reporter announcer,
      @Nullable Rehearsal rehearsal) {
    this.wiring = wiring;
    this.options = wiring.settings().options();
    this.requests = requests;
    this.decider = decider;
    this.announcer = announcer;
    this.rehearsal = rehearsal;
    this.copies = new SavedCopies(wiring.client(), wiring.models(), options.manager());
  }

  /**
   * Null if the object has changed since its edit was refused, so that the call must start over.
   */
  <T extends HasMetadata> @Nullable Result<T> replace(
      Sender sender,
      Call<T> call,
      Decided<T> refused,
      ImmutableFieldException why,
      Confirmation confirmation) {
    ObjectCopy<T> live = refused.live();
    Desired desired = (Desired) call.intent();
    if (live == null) {
      throw why;
    }
    // The author's class may lack fields that others have written.
    ObjectCopy<?> old = requests.getUntyped(call.ref());
    if (old == null || !old.resourceVersion().equals(live.resourceVersion())) {
      return null;
    }
    if (!RecreatePlan.isOurs(options, desired, old)) {
      throw why;
    }
    RecreatePlan succession =
        RecreatePlan.of(options, desired, old, refused.memory(), refused.evidence());
    Plan edit = refused.decision() instanceof Plan plan ? plan : succession.creation();
    if (!succession.waitReason().isEmpty()) {
      return announcer.notSent(
          live.object(),
          edit,
          new Confirmation.Objection(
              Outcome.HELD_BACK, "it must be replaced, and " + succession.waitReason()));
    }
    requireNoData(call, live.object(), succession, why);
    try {
      requests.proveCreation(call, succession.whole());
    } catch (KubernetesClientException e) {
      throw sender.explain(new Refusal(e), call, old, succession.creation());
    }
    Confirmation.Objection objection =
        rehearsal == null ? confirmation.objection(Confirmation.Write.RESTART) : null;
    if (objection != null) {
      return announcer.notSent(live.object(), edit, objection);
    }
    new ClaimGrowth(wiring, requests).follow(call, old, succession.whole());
    boolean saved = rehearsal == null && save(call, old, succession, why);
    if (!old.isDeleting() && !delete(call, live, succession, why, saved)) {
      return null;
    }
    Result<T> result =
        rehearsal == null
            ? awaitAndCreate(sender, call, live, succession, saved)
            : Result.of(
                rehearsal.predicted(call, succession.creation().lastPatch()).object(),
                Outcome.CREATED,
                List.of(),
                RestartDecision.NONE);
    return announcer.recreated(result, edit, why.paths());
  }

  /** Creates a missing object from the copy that an earlier call saved; null if there is none. */
  <T extends HasMetadata> @Nullable Result<T> resume(
      Sender sender, Call<T> call, Decided<T> absent) {
    ObjectCopy<?> old = copies.find(call.ref());
    return old == null
        ? null
        : create(
            sender,
            call,
            absent,
            RecreatePlan.of(
                options, (Desired) call.intent(), old, absent.memory(), absent.evidence()),
            true);
  }

  private void requireNoData(
      Call<?> call, HasMetadata old, RecreatePlan succession, ImmutableFieldException why) {
    DataGuard guard = new DataGuard(wiring);
    String data = guard.ofKind(old);
    data = data == null && !succession.orphan() ? guard.ofDependents(old) : data;
    if (data != null) {
      throw notReplaced(call, why, data);
    }
  }

  /**
   * A StatefulSet that inherits nothing is saved only to spare its pods a roll, so that may fail.
   */
  private boolean save(
      Call<?> call, ObjectCopy<?> old, RecreatePlan succession, ImmutableFieldException why) {
    if (!succession.inherits() && !(succession.orphan() && call.intent().inputs() != null)) {
      return false;
    }
    try {
      copies.save(call.ref(), old);
      return true;
    } catch (KubernetesClientException e) {
      if (succession.inherits()) {
        // The server's words may repeat the object.
        throw new Refusal(e).isPassing()
            ? new KubernetesClientException(
                call.ref() + ": a copy for its successor could not be saved.", e.getCode(), null)
            : notReplaced(
                call,
                why,
                "its successor must inherit values from it, and the Secret that keeps them meanwhile was refused with %d. Let the operator get, create and delete Secrets"
                    .formatted(e.getCode()));
      }
      return false;
    }
  }

  /** False if the object is no longer at the version from which its successor was made. */
  private boolean delete(
      Call<?> call,
      ObjectCopy<?> old,
      RecreatePlan succession,
      ImmutableFieldException why,
      boolean saved) {
    decider.gone(call.key());
    try {
      requests.delete(call, old, succession.orphan());
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      // A deletion whose reply was lost has perhaps been made, and then the copy is needed.
      if (saved && !refusal.isPassing() && !refusal.isNotFound()) {
        copies.drop(call.ref());
      }
      if (refusal.isOutdated() || refusal.isNotFound()) {
        return false;
      }
      throw e;
    }
    announcer.deleted(
        old.object(), Text.list(why.paths(), ", ") + " cannot be changed, so it is created anew");
    return true;
  }

  private <T extends HasMetadata> Result<T> awaitAndCreate(
      Sender sender, Call<T> call, ObjectCopy<T> old, RecreatePlan succession, boolean saved) {
    int reads = 0;
    do {
      Decided<T> now = decider.read(call);
      ObjectCopy<T> live = now.live();
      if (live == null || !live.uid().equals(old.uid())) {
        return create(sender, call, now, succession, saved);
      }
    } while (++reads < MAX_READS && pause());
    wiring.settings().requeue(old.object(), REQUEUE);
    return announcer.notSent(
        old.object(),
        succession.creation(),
        new Confirmation.Objection(
            Outcome.HELD_BACK, "the object that it replaces is still being deleted"));
  }

  private <T extends HasMetadata> Result<T> create(
      Sender sender, Call<T> call, Decided<T> now, RecreatePlan succession, boolean saved) {
    Result<T> result;
    if (now.live() != null) {
      result = sender.converge(call, now, ApplyContext.PLAIN);
    } else if (succession.isAllOurs()) {
      result = sender.converge(call, now.instead(succession.creation()), ApplyContext.PLAIN);
    } else {
      createWithOthersFields(sender, call, succession);
      // That apply is for an object that exists, whichever one the call was for.
      Call<T> again =
          new Call<>(
              succession.desired(), call.key(), call.object(), call.cached(), call.absentAt());
      result = sender.converge(again, null, ApplyContext.PLAIN).with(Outcome.CREATED, "");
    }
    if (saved) {
      copies.drop(call.ref());
    }
    return result;
  }

  private void createWithOthersFields(Sender sender, Call<?> call, RecreatePlan succession) {
    ObjectCopy<?> created;
    try {
      created = requests.create(call, succession.whole());
    } catch (KubernetesClientException e) {
      throw sender.explain(new Refusal(e), call, null, succession.creation());
    }
    wiring
        .listeners()
        .tell(listener -> listener.written(created.object(), Outcome.CREATED, List.of()));
    // Its controller may be faster, with a status. If it always is, the next apply takes our fields
    // from the stand-in.
    ObjectCopy<?> current = created;
    for (int attempt = 0; attempt < MAX_HANDOVERS && current != null; attempt++) {
      try {
        requests.send(
            call, Patch.managedFields(succession.ownership(options.manager(), current)), current);
        return;
      } catch (KubernetesClientException e) {
        if (!new Refusal(e).isOutdated()) {
          throw e;
        }
        current = requests.get(call);
      }
    }
  }

  private static ImmutableFieldException notReplaced(
      Call<?> call, ImmutableFieldException why, String reason) {
    return new ImmutableFieldException(
        call.ref().toString(), why.paths(), "It is not replaced: " + reason + ".");
  }

  private static boolean pause() {
    try {
      Thread.sleep(BETWEEN_READS.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
