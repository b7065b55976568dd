package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Refusal;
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
  private final ApiServer server;
  private final Sender sender;
  private final Planning planning;
  private final Reporter reporter;
  private final SavedCopies copies;

  Recreation(Wiring wiring, Sender sender, Planning planning, Reporter reporter) {
    this.wiring = wiring;
    this.options = wiring.settings().options();
    this.server = wiring.server();
    this.sender = sender;
    this.planning = planning;
    this.reporter = reporter;
    this.copies = new SavedCopies(server, wiring.models(), options.manager());
  }

  /**
   * Null if the object has changed since its edit was refused, so that the call must start over.
   */
  <T extends HasMetadata> @Nullable ApplyResult<T> replace(
      Call<T> call, Decided<T> refused, ImmutableFieldException why, ApplyContext context) {
    ObjectCopy<T> live = refused.live();
    Desired desired = (Desired) call.intent();
    if (live == null) {
      throw why;
    }
    // The author's class may lack fields that others have written.
    ObjectCopy<?> old = server.getGeneric(call.ref());
    if (old == null || !old.resourceVersion().equals(live.resourceVersion())) {
      return null;
    }
    if (!RecreatePlan.isOurs(options, desired, old)) {
      throw why;
    }
    RecreatePlan recreate =
        RecreatePlan.of(options, desired, old, refused.seen().memory(), refused.evidence());
    Plan edit = refused.decision() instanceof Plan plan ? plan : recreate.creation();
    if (!recreate.waitReason().isEmpty()) {
      return reporter.notSent(
          live.object(),
          edit,
          new Confirmation.Objection(
              Outcome.HELD_BACK, "it must be replaced, and " + recreate.waitReason()));
    }
    requireNoData(call, live.object(), recreate, why);
    try {
      server.validateCreate(call.ref(), call.object(), recreate.whole());
    } catch (KubernetesClientException e) {
      throw new Refusal(e).explain(options, call.intent(), old, recreate.creation());
    }
    Confirmation.Objection objection = context.confirmation().objection(Confirmation.Write.RESTART);
    if (objection != null) {
      return reporter.notSent(live.object(), edit, objection);
    }
    new ClaimGrowth(wiring).follow(call, old, recreate.whole());
    boolean saved = save(call, old, recreate, why);
    if (!old.isDeleting() && !delete(call, live, recreate, why, saved)) {
      return null;
    }
    ApplyResult<T> result =
        server.isDryRun()
            ? create(call, refused, recreate, saved)
            : awaitAndCreate(call, live, recreate, saved, context);
    return reporter.recreated(result, edit, why.paths());
  }

  /** Creates a missing object from the copy that an earlier call saved; null if there is none. */
  <T extends HasMetadata> @Nullable ApplyResult<T> resume(Call<T> call, Decided<T> absent) {
    ObjectCopy<?> old = copies.find(call.ref());
    return old == null
        ? null
        : create(
            call,
            absent,
            RecreatePlan.of(
                options, (Desired) call.intent(), old, absent.seen().memory(), absent.evidence()),
            true);
  }

  private void requireNoData(
      Call<?> call, HasMetadata old, RecreatePlan recreate, ImmutableFieldException why) {

    String data = DataGuard.ofKind(wiring.settings(), call.ref().apiKind(), old);
    data = data == null && !recreate.orphan() ? new DataGuard(wiring).ofDependents(old) : data;
    if (data != null) {
      throw notReplaced(call, why, data);
    }
  }

  /**
   * A StatefulSet that inherits nothing is saved only to spare its pods a roll, so that may fail.
   */
  private boolean save(
      Call<?> call, ObjectCopy<?> old, RecreatePlan recreate, ImmutableFieldException why) {
    if (!recreate.inherits() && !(recreate.orphan() && call.intent().inputs() != null)) {
      return false;
    }
    try {
      copies.save(call.ref(), old);
      return true;
    } catch (KubernetesClientException e) {
      if (recreate.inherits()) {
        // The server's words may repeat the object.
        throw new Refusal(e).isTransient()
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
      RecreatePlan recreate,
      ImmutableFieldException why,
      boolean saved) {
    wiring.live().markGone(call.key());
    try {
      server.delete(old, recreate.orphan());
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      // A deletion whose reply was lost has perhaps been made, and then the copy is needed.
      if (saved && !refusal.isTransient() && !refusal.isNotFound()) {
        copies.drop(call.ref());
      }
      if (refusal.isOutdated() || refusal.isNotFound()) {
        return false;
      }
      throw e;
    }
    reporter.deleted(
        old.object(), Text.list(why.paths(), ", ") + " cannot be changed, so it is created anew");
    return true;
  }

  private <T extends HasMetadata> ApplyResult<T> awaitAndCreate(
      Call<T> call, ObjectCopy<T> old, RecreatePlan recreate, boolean saved, ApplyContext context) {
    int reads = 0;
    do {
      Decided<T> now = planning.fromServer(call);
      ObjectCopy<T> live = now.live();
      if (live == null || !live.uid().equals(old.uid())) {
        return create(call, now, recreate, saved);
      }
    } while (++reads < MAX_READS && pause());
    context.lookAgain(wiring.settings(), old.object(), REQUEUE);
    return reporter.notSent(
        old.object(),
        recreate.creation(),
        new Confirmation.Objection(
            Outcome.HELD_BACK, "the object that it replaces is still being deleted"));
  }

  private <T extends HasMetadata> ApplyResult<T> create(
      Call<T> call, Decided<T> now, RecreatePlan recreate, boolean saved) {
    ApplyResult<T> result;
    if (server.isDryRun()) {
      // The old object is still there, so no read or apply could find the new one.
      result =
          ApplyResults.of(
              server.create(call.ref(), call.object(), recreate.whole()).object(),
              Outcome.CREATED,
              "");
    } else if (now.live() != null) {
      result = sender.converge(call, now, ApplyContext.PLAIN);
    } else if (recreate.isAllOurs()) {
      result = sender.converge(call, now.withPlan(recreate.creation()), ApplyContext.PLAIN);
    } else {
      createWithOthersFields(call, recreate);
      // That apply is for an object that exists, whichever one the call was for.
      result =
          ApplyResults.with(
              sender.converge(call.with(recreate.desired()), null, ApplyContext.PLAIN),
              Outcome.CREATED,
              List.of());
    }
    if (saved) {
      copies.drop(call.ref());
    }
    return result;
  }

  private void createWithOthersFields(Call<?> call, RecreatePlan recreate) {
    ObjectCopy<?> created;
    try {
      created = server.create(call.ref(), call.object(), recreate.whole());
    } catch (KubernetesClientException e) {
      throw new Refusal(e).explain(options, call.intent(), null, recreate.creation());
    }
    wiring
        .listeners()
        .tell(listener -> listener.written(created.object(), Outcome.CREATED, List.of()));
    // Its controller may be faster, with a status. If it always is, the next apply takes our fields
    // from the stand-in.
    ObjectCopy<?> current = created;
    for (int attempt = 0; attempt < MAX_HANDOVERS && current != null; attempt++) {
      try {
        server.patch(
            call.ref(),
            call.object(),
            Patch.managedFields(recreate.ownership(options.manager(), current)),
            current);
        return;
      } catch (KubernetesClientException e) {
        if (!new Refusal(e).isOutdated()) {
          throw e;
        }
        current = server.get(call.ref(), call.object());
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
