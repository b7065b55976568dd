package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.report.Masks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;

/** Keeps count of repairs to what others have changed, and slows them down in a fight. */
final class Repairs {
  private final Context context;
  private final FightDetector detector;

  Repairs(Context context) {
    this.context = context;
    this.detector = new FightDetector(context.settings.clock());
  }

  /** Whether to put the write off. If so, a requeue has been asked for. */
  boolean holdBack(HasMetadata live, Judge.Drifted drifted) {
    if (context.settings.requeue() == null || !drifted.satisfiedBefore()) {
      return false;
    }
    Duration delay = detector.delay(Judge.uidOf(live), drifted.rollout().differences());
    if (delay.isZero()) {
      return false;
    }
    context.settings.requeue(live, delay);
    context.audience.tell(listener -> listener.skipped(live, Outcome.HELD_BACK));
    return true;
  }

  /** Notes those differences of a write that someone else had caused. */
  void made(Intent intent, HasMetadata reply, Judge.Drifted drifted) {
    String manager = context.settings.manager();
    Masks masks = context.settings.masksFor(intent.ref);
    for (Difference difference : drifted.rollout().differences()) {
      String writer = drifted.inspection().lastWriter(difference.path());
      if (drifted.satisfiedBefore() || (writer != null && !writer.equals(manager))) {
        detector
            .repaired(Judge.uidOf(reply), difference, manager, writer, masks)
            .filter(fight -> difference.kind().altersValue())
            .ifPresent(fight -> context.audience.tell(listener -> listener.fight(reply, fight)));
      }
    }
  }
}
