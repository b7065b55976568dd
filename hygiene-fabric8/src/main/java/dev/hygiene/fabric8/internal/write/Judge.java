package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.plan.Receipt;
import dev.hygiene.core.internal.plan.Receipts;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.rollout.Rollout;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an intent needs a write: by receipt if it can, else by comparison. It sends
 * nothing.
 */
final class Judge {
  /** What is known without the server. */
  sealed interface Verdict {}

  /**
   * Nothing to do.
   *
   * @param receipt one that is worth keeping; null if the one on file says it all
   */
  record Quiet(RestartDecision pending, @Nullable Receipt receipt, @Nullable Inspection inspection)
      implements Verdict {}

  /** The copy may lack a write of ours, so it proves nothing. */
  record Stale() implements Verdict {}

  /**
   * Something differs.
   *
   * @param satisfiedBefore whether the object once satisfied this very intent, so that someone else
   *     changed it
   */
  record Drifted(Inspection inspection, Rollout rollout, boolean satisfiedBefore)
      implements Verdict {}

  private final Settings settings;
  private final Models models;
  private final Receipts receipts;

  Judge(Settings settings, Models models, Receipts receipts) {
    this.settings = settings;
    this.models = models;
    this.receipts = receipts;
  }

  /**
   * Judges an intent against a live object.
   *
   * @param fresh whether live has just come from the server, and not from a cache
   */
  Verdict judge(Intent intent, HasMetadata live, Fingerprint key, boolean fresh) {
    Receipt receipt = receipts.get(key);
    long version = versionOf(live);
    boolean satisfied =
        receipt != null && receipt.uid().equals(uidOf(live)) && intent.matches(receipt);
    if (receipt != null && !fresh && Receipts.isAhead(receipt, version)) {
      return satisfied && receipts.isRecent(receipt)
          ? new Quiet(receipt.pending(), null, null)
          : new Stale();
    }
    if (receipt != null
        && satisfied
        && version != Receipt.NO_VERSION
        && version == receipt.version()) {
      return new Quiet(
          receipt.pending(),
          intent.text.equals(receipt.text()) ? null : receipt.renewed(version, intent.text),
          null);
    }
    if (receipt != null
        && satisfied
        && receipt.fields() != null
        && receipt.fields().equals(Inspection.fieldsOf(intent, live, settings, models))) {
      return new Quiet(receipt.pending(), receipt.renewed(version, intent.text), null);
    }
    Inspection inspection = Inspection.of(intent, live, settings, models);
    Rollout rollout = inspection.rollout(RestartInputs.Evidence.NONE);
    if (!rollout.differences().isEmpty() || rollout.holdsTemplateChanges()) {
      return new Drifted(inspection, rollout, satisfied);
    }
    RestartDecision pending = rollout.preview();
    return new Quiet(
        pending,
        new Receipt(uidOf(live), version, intent.text, null, null, receipts.now(), pending),
        inspection);
  }

  /**
   * The receipt for the server's reply to an intent.
   *
   * @param ownsAll whether the body held all that the intent wants, so that our fields alone tell
   *     if it still holds
   */
  Receipt receiptFor(Intent intent, HasMetadata reply, RestartDecision pending, boolean ownsAll) {
    Fingerprint fields = ownsAll ? Inspection.fieldsOf(intent, reply, settings, models) : null;
    return new Receipt(
        uidOf(reply),
        versionOf(reply),
        intent.text,
        intent.meaning(),
        fields,
        receipts.now(),
        pending);
  }

  static long versionOf(HasMetadata object) {
    return Receipt.version(object.getMetadata().getResourceVersion());
  }

  static Fingerprint uidOf(HasMetadata object) {
    return Fingerprint.ofText(String.valueOf(object.getMetadata().getUid()));
  }
}
