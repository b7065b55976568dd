package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import java.time.Duration;

/**
 * Counts how often we restore fields that other writers have changed, and slows those repairs down
 * when a field keeps flipping.
 */
final class Fights {
  private final Settings settings;
  private final Listeners listeners;
  private final FightDetector detector;

  Fights(Settings settings, Listeners listeners) {
    this.settings = settings;
    this.listeners = listeners;
    this.detector = new FightDetector(settings.clock());
  }

  /** Whether to postpone the write. If so, a requeue has been scheduled. */
  boolean holdBack(ObjectCopy<?> live, Plan plan) {
    if (settings.requeue() == null || !plan.onlyRepairs()) {
      return false;
    }
    Duration delay = detector.delay(Fingerprint.ofText(live.uid()), plan.differences());
    if (!delay.isZero()) {
      settings.requeue(live.object(), delay);
    }
    return !delay.isZero();
  }

  /** Records which of the differences that a write corrected were caused by another writer. */
  void repaired(Call<?> call, ObjectCopy<?> reply, Plan plan) {
    Fingerprint object = Fingerprint.ofText(reply.uid());
    Masks masks = settings.options().masksFor(call.intent());
    for (Plan.Reason reason : plan.reasons()) {
      if (reason.isRepair()) {
        detector
            .repaired(
                object,
                reason.difference(),
                settings.options().manager(),
                reason.change().lastWriter(),
                masks)
            .filter(fight -> reason.difference().kind().altersValue())
            .ifPresent(fight -> listeners.tell(listener -> listener.fight(reply.object(), fight)));
      }
    }
  }
}
