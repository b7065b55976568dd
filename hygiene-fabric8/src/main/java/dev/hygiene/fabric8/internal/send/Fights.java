package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import java.time.Duration;

/** Keeps count of repairs to what others have changed, and slows them down in a fight. */
final class Fights {
  private final Settings settings;
  private final Listeners listeners;
  private final FightDetector detector;

  Fights(Settings settings, Listeners listeners) {
    this.settings = settings;
    this.listeners = listeners;
    this.detector = new FightDetector(settings.clock());
  }

  /** Whether to put the write off. If so, a requeue has been asked for. */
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

  /** Notes those differences of a write that someone else had caused. */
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
