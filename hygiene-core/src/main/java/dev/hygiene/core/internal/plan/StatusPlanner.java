package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.merge.CopiedStatusFields;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.tree.FlatTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans a status as an apply, once all that is others' has been left as it is stored. */
record StatusPlanner(Options options, DesiredStatus status, Live live, Evidence evidence) {
  private static final String STATUS = DesiredStatus.STATUS;

  Decision plan() {
    Memory memory = live.memory();
    long call = status.fingerprint(live.copy());
    if (memory.lastStatus().settledCall() == call
        && memory.status() != null
        && memory.status().isAt(memory.version().number(), evidence.now())) {
      return Decision.Quiet.of(live);
    }
    Map<String, Object> body = withoutCarriedOver(status.snapshot().tree());
    Set<String> conditions = memory.lastStatus().conditions();
    List<Object> wanted = SharedConditions.in(body);
    Owners owners = conditionOwners();
    if (!wanted.isEmpty() || owners.ours() != null) {
      List<Object> stored = SharedConditions.in(live.copy().content(true));
      SharedConditions shared =
          SharedConditions.of(
              wanted, SharedConditions.in(status.seen().content(true)), stored, conditions);
      body = SharedConditions.with(body, shared.merge(wanted, stored, owners));
      conditions = shared.ourTypes();
    }
    Desired desired =
        new Desired(
                status.target(),
                STATUS,
                FlatTree.of(body),
                status.fieldOptions().ofStatus(),
                null,
                options.filter())
            .under(evidence.schema());
    Live known =
        new Live(live.copy(), live.trust(), memory.with(new Memory.LastStatus(conditions, 0)));
    Decision decision = new ApplyPlanner(options, desired, known, evidence).plan();
    return decision instanceof Decision.Quiet quiet
        ? new Decision.Quiet(
            quiet.pending(),
            quiet.memory().with(new Memory.LastStatus(conditions, call)),
            quiet.warnings())
        : decision;
  }

  private Map<String, Object> withoutCarriedOver(Map<String, Object> body) {
    Copy seen = status.seen();
    // What a predecessor has not touched since the author read it is ours to take.
    Set<String> giving =
        seen.resourceVersion().equals(live.copy().resourceVersion())
            ? options.predecessors().givingDesired()
            : Set.of();
    try {
      return new CopiedStatusFields(
              seen.content(true), owners(seen, giving), owners(live.copy(), giving))
          .removeFrom(body);
    } catch (IllegalArgumentException malformed) {
      return body;
    }
  }

  private Owners conditionOwners() {
    try {
      return owners(live.copy(), Set.of()).at(SharedConditions.PATH);
    } catch (IllegalArgumentException malformed) {
      return Owners.NOBODY;
    }
  }

  /** The owners as if all that adoptFrom names had been taken over, less some managers. */
  private Owners owners(Copy copy, Set<String> without) {
    Takeover takeover =
        new Takeover(copy.managedFields(), options.manager(), status.target().ref().apiVersion());
    options.predecessors().takeWholeStatus(takeover);
    List<ManagedEntry> entries = new ArrayList<>(takeover.entries());
    entries.removeAll(takeover.entriesOf(without, STATUS));
    return Owners.of(entries, options.manager(), STATUS);
  }
}
