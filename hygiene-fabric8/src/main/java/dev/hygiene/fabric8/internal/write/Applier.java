package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.WriteRefusedException;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import dev.hygiene.fabric8.internal.rollout.Rollout;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings an object or its status to an intent: judges, and where it must, reads, writes and tries
 * again.
 */
final class Applier {

  private final Context context;
  private final Repairs repairs;

  Applier(Context context) {
    this.context = context;
    this.repairs = new Repairs(context);
  }

  /**
   * Applies the intent.
   *
   * @param target names the object; for a status it also tells which incarnation is meant
   */
  <T extends HasMetadata> Report<T> apply(Intent intent, T target, @Nullable T cached) {
    Judge.Verdict verdict =
        cached == null
            ? new Judge.Stale()
            : context.judge.judge(intent, cached, keyOf(intent, cached), false);
    if (cached != null && verdict instanceof Judge.Quiet quiet) {
      return skipped(intent, cached, quiet, false);
    }
    boolean usable =
        cached != null
            && verdict instanceof Judge.Drifted drifted
            && isWhole(cached, drifted.inspection());
    return context.locked(intent.ref, () -> converge(intent, target, usable ? cached : null));
  }

  private <T extends HasMetadata> Report<T> converge(Intent intent, T target, @Nullable T cached) {
    for (int attempt = 1; ; attempt++) {
      boolean fresh = cached == null || attempt > 1;
      T live = fresh ? context.requests.get(target) : cached;
      if (intent.isStatus() && (live == null || !isSameIncarnation(target, live))) {
        return Report.of(target, Outcome.GONE, List.of(), RestartDecision.NONE);
      }
      // Judged again, because another thread may have written while this one waited for the lock.
      Judge.Verdict verdict =
          live == null ? null : context.judge.judge(intent, live, keyOf(intent, live), fresh);
      try {
        if (live == null) {
          return create(intent, target);
        } else if (verdict instanceof Judge.Quiet quiet) {
          return skipped(intent, live, quiet, fresh);
        } else if (verdict instanceof Judge.Drifted drifted) {
          return update(intent, live, drifted);
        }
      } catch (WriteRefusedException explained) {
        throw explained;
      } catch (KubernetesClientException e) {
        Refusal refusal = new Refusal(e);
        if (refusal.isNotFound() && intent.isStatus() && attempt > 1) {
          throw new KubernetesClientException(
              intent.ref
                  + ": .status cannot be written apart from the object. Enable the status subresource in its CRD.",
              404,
              e.getStatus());
        }
        boolean overtaken = refusal.isOutdated() || (refusal.isNotFound() && live != null);
        if (!overtaken || attempt >= Context.MAX_ATTEMPTS) {
          throw refusal.explain(
              intent,
              verdict instanceof Judge.Drifted drifted ? drifted : null,
              context.settings.masksFor(intent.ref));
        }
      }
    }
  }

  private <T extends HasMetadata> Report<T> skipped(
      Intent intent, T live, Judge.Quiet quiet, boolean fresh) {
    Receipt receipt = quiet.receipt();
    Receipt before = receipt == null ? null : context.receipts.get(keyOf(intent, live));
    if (receipt != null && fresh) {
      context.receipts.put(keyOf(intent, live), receipt);
    } else if (receipt != null) {
      context.receipts.offer(keyOf(intent, live), receipt);
    }
    if (quiet.inspection() != null) {
      Warnings.about(intent, live, context.audience);
      announce(live, quiet.pending(), before);
    }
    context.audience.tell(listener -> listener.skipped(live, Outcome.UNCHANGED));
    return Report.of(live, Outcome.UNCHANGED, List.of(), quiet.pending());
  }

  private <T extends HasMetadata> Report<T> create(Intent intent, T desired) {
    context.receipts.markUnknown(intent.ref.key(""));
    T reply = context.requests.create(desired, intent, Rollout.first(intent.tree(), intent.inputs));
    context.receipts.forget(intent.ref.key(""));
    context.receipts.put(
        keyOf(intent, reply), context.judge.receiptFor(intent, reply, RestartDecision.NONE, true));
    context.earlierFiles.created(reply);
    Warnings.about(intent, reply, context.audience);
    List<Change> rewritten =
        rewritten(
            intent, Inspection.of(intent, reply, context.settings, context.models), path -> false);
    return announce(
        new Report<>(
            reply,
            Outcome.CREATED,
            List.of(),
            RestartDecision.NONE,
            rewritten,
            List.of(),
            List.of()));
  }

  private <T extends HasMetadata> Report<T> update(Intent intent, T live, Judge.Drifted drifted) {
    Inspection inspection = drifted.inspection();
    Strangers.refuse(intent, live, context.settings);
    Warnings.about(intent, live, context.audience);
    Masks masks = context.settings.masksFor(intent.ref);
    if (repairs.holdBack(live, drifted)) {
      return Report.of(
          live,
          Outcome.HELD_BACK,
          inspection.show(drifted.rollout().differences(), masks),
          RestartDecision.NONE);
    }
    Rollout rollout =
        intent.inputs == null
            ? drifted.rollout()
            : inspection.rollout(context.earlierFiles.evidenceFor(live));
    Fingerprint key = keyOf(intent, live);
    Receipt before = context.receipts.get(key);
    context.receipts.markUnknown(key);
    context.earlierFiles.rewriting(live);

    Update<T> update = new Update<>(context, intent, live, inspection, rollout);
    T reply = update.send();
    RestartDecision restart = update.restart();
    RestartDecision pending = rollout.leavesPending() ? restart : RestartDecision.NONE;
    boolean ownsAll = !intent.isStatus() || inspection.pair.desired().equals(intent.tree());
    context.receipts.put(key, context.judge.receiptFor(intent, reply, pending, ownsAll));

    boolean changed =
        !Objects.equals(
            reply.getMetadata().getResourceVersion(), live.getMetadata().getResourceVersion());
    if (changed) {
      repairs.made(intent, reply, drifted);
    }
    announce(reply, restart, before);
    if (rollout.differences().isEmpty()) {
      context.audience.tell(listener -> listener.skipped(live, Outcome.UNCHANGED));
      return Report.of(live, Outcome.UNCHANGED, List.of(), restart);
    }
    return announce(
        new Report<>(
            reply,
            changed ? Outcome.UPDATED : Outcome.UNCHANGED,
            inspection.show(rollout.differences(), masks),
            restart,
            rewritten(intent, update.afterwards(), rollout::holds),
            List.copyOf(inspection.takeover.predecessors()),
            List.of()));
  }

  /** What still differs in the server's reply. Extra fields in it are defaults, and no news. */
  private List<Change> rewritten(Intent intent, Inspection reply, Predicate<Path> heldBack) {
    Masks masks = context.settings.masksFor(intent.ref);
    return reply.compared().stream()
        .filter(
            difference ->
                difference.kind().altersValue()
                    && difference.kind() != Change.Kind.UNSURE
                    && !heldBack.test(difference.path()))
        .map(difference -> masks.show(difference, null))
        .toList();
  }

  private void announce(HasMetadata workload, RestartDecision restart, @Nullable Receipt before) {
    if (!restart.reasons().isEmpty() && (before == null || !restart.equals(before.pending()))) {
      context.audience.tell(listener -> listener.restart(workload, restart));
    }
  }

  private <T extends HasMetadata> Report<T> announce(Report<T> report) {
    context.audience.tell(
        listener -> listener.written(report.resource(), report.outcome(), report.changes()));
    if (!report.rewritten().isEmpty()) {
      context.audience.tell(listener -> listener.rewritten(report.resource(), report.rewritten()));
    }
    return report;
  }

  /** A copy that an informer has stripped, or that was built by hand, is no basis for a write. */
  private static boolean isWhole(HasMetadata cached, Inspection inspection) {
    ObjectMeta metadata = cached.getMetadata();
    return inspection.comparable
        && !Models.entries(cached).isEmpty()
        && metadata.getUid() != null
        && metadata.getResourceVersion() != null;
  }

  static boolean isSameIncarnation(HasMetadata given, HasMetadata live) {
    return given.getMetadata().getUid() == null
        || given.getMetadata().getUid().equals(live.getMetadata().getUid());
  }

  static Fingerprint keyOf(Intent intent, HasMetadata live) {
    return ObjectRef.of(live).key(intent.subresource);
  }
}
