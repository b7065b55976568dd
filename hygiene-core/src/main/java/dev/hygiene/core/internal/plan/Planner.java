package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.rollout.Rollout;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;
import java.util.Map;

/**
 * Decides what a call must send. It is pure: it changes nothing and calls nothing back, and what it
 * needs from the server it returns as a {@link Decision}, to be asked again with the answer.
 */
public record Planner(Options options) {
  /** Decides for an object that exists. */
  public Decision plan(Intent intent, Live live, Evidence evidence) {
    if (evidence.mayAsk()
        && (live.trust() == Live.Trust.STALE || live.trust() == Live.Trust.REDUCED)) {
      return new Decision.NeedsRead();
    }
    if (live.isSuccessorOf(intent.target())) {
      return new Decision.Gone();
    }
    if (intent instanceof MetadataEdit edit) {
      return new MetadataPlanner(options, live, evidence).plan(edit);
    }
    return intent instanceof DesiredStatus status
        ? planStatus(status, live, evidence)
        : new ApplyPlanner(options, (Desired) intent, live, evidence).plan();
  }

  /** Decides for an object that does not exist. Only an apply of the object itself creates it. */
  public Decision planAbsent(Intent intent, Memory memory) {
    if (!(intent instanceof Desired desired)) {
      return new Decision.Gone();
    }
    Map<String, Object> body = Rollout.first(desired.tree(), desired.inputs());
    return new Plan(
        List.of(new Patch(Patch.Type.APPLY, "", body, true)),
        List.of(),
        RestartDecision.NONE,
        Plan.TakenOver.NOTHING,
        Warnings.about(desired, Map.of()),
        memory.inDoubt(),
        new Plan.Apply(desired, false, false, null));
  }

  /** A status is applied like an object, once others' conditions are as they are stored. */
  private Decision planStatus(DesiredStatus status, Live live, Evidence evidence) {
    Map<String, Object> body = status.body();
    Memory memory = live.memory();
    List<Object> wanted = SharedConditions.in(body);
    Owners owners = ThreeWayDiff.statusOwners(options, status.target(), live.copy());
    if (!wanted.isEmpty() || owners.ours() != null) {
      List<Object> stored = SharedConditions.in(live.copy().content(true));
      SharedConditions shared =
          SharedConditions.of(
              wanted,
              SharedConditions.in(status.seen().content(true)),
              stored,
              memory.conditions());
      body = SharedConditions.with(body, shared.merge(wanted, stored, owners));
      memory = memory.withConditions(shared.ourTypes());
    }
    Map<String, Object> merged = body;
    Desired desired =
        new Desired(
            status.target(),
            DesiredStatus.STATUS,
            Fingerprint.spelling(merged),
            () -> Trees.copyMap(merged),
            status.leftToOthers(),
            null,
            options.filter());
    return new ApplyPlanner(options, desired, new Live(live.copy(), live.trust(), memory), evidence)
        .plan();
  }
}
