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
 * Deletes and re-creates an object whose update the server has refused as immutable.
 *
 * <p>A deletion cannot be undone, so the checks come first. For example, the operator changes the
 * selector of a Deployment that an autoscaler has scaled to 5 replicas:
 *
 * <ol>
 *   <li>{@link DataGuard} checks that the deletion destroys no data.
 *   <li>A dry-run create checks that the replacement is valid.
 *   <li>The call's {@link Confirmation} checks that the change is still wanted.
 *   <li>{@link SavedCopies} stores the Deployment in a Secret, because nothing else records the 5.
 *   <li>The Deployment is deleted, provided that it is still at the version that was read.
 *   <li>Once it is gone, the replacement is created with 5 replicas, and the Secret is deleted.
 * </ol>
 *
 * <p>If the operator crashes between the last two steps, the next apply finds the Deployment
 * missing, and {@link #resume} creates it from the Secret.
 */
final class Recreation {
  /**
   * How many times to check whether the deleted object is gone. An object without finalizers goes
   * at once, but the garbage collector needs a moment to orphan a StatefulSet's pods.
   */
  private static final int MAX_READS = 25;

  private static final Duration BETWEEN_READS = Duration.ofMillis(200);
  private static final Duration REQUEUE = Duration.ofSeconds(10);

  private static final int MAX_OWNERSHIP_PATCHES = 5;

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
   * Replaces the object. Returns null if it has changed since its update was refused, in which case
   * the caller must start over.
   */
  <T extends HasMetadata> @Nullable ApplyResult<T> replace(
      Call<T> call, Decided<T> refused, ImmutableFieldException immutable, ApplyContext context) {
    ObjectCopy<T> live = refused.live();
    Desired desired = (Desired) call.intent();
    if (live == null) {
      throw immutable;
    }
    // Read it as a generic object, because the caller's class may lack fields that others have
    // written.
    ObjectCopy<?> old = server.getGeneric(call.ref());
    if (old == null || !old.resourceVersion().equals(live.resourceVersion())) {
      return null;
    }
    if (!RecreatePlan.isOurs(options, desired, old)) {
      throw immutable;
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
    requireNoData(call, live.object(), recreate, immutable);
    try {
      server.validateCreate(call.ref(), call.object(), recreate.whole());
    } catch (KubernetesClientException e) {
      throw new Refusal(e).explain(options, call.intent(), old, recreate.creation());
    }
    Confirmation.Objection objection = context.confirmation().objection(Confirmation.Write.RESTART);
    if (objection != null) {
      return reporter.notSent(live.object(), edit, objection);
    }
    new ClaimGrowth(wiring).resizeClaims(call, old, recreate.whole());
    boolean saved = save(call, old, recreate, immutable);
    if (!old.isDeleting() && !delete(call, live, recreate, immutable, saved)) {
      return null;
    }
    ApplyResult<T> result =
        server.isDryRun()
            ? create(call, refused, recreate, saved)
            : awaitAndCreate(call, live, recreate, saved, context);
    return reporter.recreated(result, edit, immutable.paths());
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
      Call<?> call, HasMetadata old, RecreatePlan recreate, ImmutableFieldException immutable) {

    String reason = DataGuard.ofKind(wiring.settings(), call.ref().apiKind(), old);
    reason =
        reason == null && !recreate.orphan() ? new DataGuard(wiring).ofDependents(old) : reason;
    if (reason != null) {
      throw notReplaced(call, immutable, reason);
    }
  }

  /**
   * Saves the old object if the replacement needs it, and returns whether it did. A StatefulSet
   * that inherits no value is saved only for its baseline, which spares its pods a roll, so that
   * failure is ignored.
   */
  private boolean save(
      Call<?> call, ObjectCopy<?> old, RecreatePlan recreate, ImmutableFieldException immutable) {
    if (!recreate.inherits() && !(recreate.orphan() && call.intent().inputs() != null)) {
      return false;
    }
    try {
      copies.save(call.ref(), old);
      return true;
    } catch (KubernetesClientException e) {
      if (recreate.inherits()) {
        // Leave out the server's message, which may quote the object's values.
        throw new Refusal(e).isTransient()
            ? new KubernetesClientException(
                call.ref() + ": a copy for its successor could not be saved.", e.getCode(), null)
            : notReplaced(
                call,
                immutable,
                "its successor must inherit values from it, and the Secret that keeps them meanwhile was refused with %d. Let the operator get, create and delete Secrets"
                    .formatted(e.getCode()));
      }
      return false;
    }
  }

  /**
   * Returns false if the object is no longer at the version that the replacement was built from.
   */
  private boolean delete(
      Call<?> call,
      ObjectCopy<?> old,
      RecreatePlan recreate,
      ImmutableFieldException immutable,
      boolean saved) {
    wiring.live().markGone(call.key());
    try {
      server.delete(old, recreate.orphan());
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      // After a timeout or a 404 the object may be gone, so the saved copy is still needed.
      if (saved && !refusal.isTransient() && !refusal.isNotFound()) {
        copies.drop(call.ref());
      }
      if (refusal.isOutdated() || refusal.isNotFound()) {
        return false;
      }
      throw e;
    }
    reporter.deleted(
        old.object(),
        Text.list(immutable.paths(), ", ") + " cannot be changed, so it is created anew");
    return true;
  }

  private <T extends HasMetadata> ApplyResult<T> awaitAndCreate(
      Call<T> call, ObjectCopy<T> old, RecreatePlan recreate, boolean saved, ApplyContext context) {
    int reads = 0;
    do {
      Decided<T> latest = planning.fromServer(call);
      ObjectCopy<T> live = latest.live();
      if (live == null || !live.uid().equals(old.uid())) {
        return create(call, latest, recreate, saved);
      }
    } while (++reads < MAX_READS && pause());
    context.requeue(wiring.settings(), old.object(), REQUEUE);
    return reporter.notSent(
        old.object(),
        recreate.creation(),
        new Confirmation.Objection(
            Outcome.HELD_BACK, "the object that it replaces is still being deleted"));
  }

  private <T extends HasMetadata> ApplyResult<T> create(
      Call<T> call, Decided<T> latest, RecreatePlan recreate, boolean saved) {
    ApplyResult<T> result;
    if (server.isDryRun()) {
      // A dry run has not deleted the old object, so a read or an apply would still find that one.
      result =
          ApplyResults.of(
              server.create(call.ref(), call.object(), recreate.whole()).object(),
              Outcome.CREATED,
              "");
    } else if (latest.live() != null) {
      result = sender.converge(call, latest, ApplyContext.PLAIN);
    } else if (recreate.isAllOurs()) {
      result = sender.converge(call, latest.withPlan(recreate.creation()), ApplyContext.PLAIN);
    } else {
      createWithOthersFields(call, recreate);
      // The original call may have been limited to a missing object, and this one now exists.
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
    // Give each field back to its manager. The object's controller may write its status first,
    // which makes this patch conflict. If every attempt does, the next apply takes our fields from
    // the temporary manager.
    ObjectCopy<?> current = created;
    for (int attempt = 0; attempt < MAX_OWNERSHIP_PATCHES && current != null; attempt++) {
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
        current = wiring.live().read(call).copy();
      }
    }
  }

  private static ImmutableFieldException notReplaced(
      Call<?> call, ImmutableFieldException immutable, String reason) {
    return new ImmutableFieldException(
        call.ref().toString(), immutable.paths(), "It is not replaced: " + reason + ".");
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
