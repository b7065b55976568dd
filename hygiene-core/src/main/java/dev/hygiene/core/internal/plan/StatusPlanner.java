package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.merge.CarriedOver;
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
    Map<String, Object> body = withoutCarriedOver();
    Memory memory = live.memory();
    List<Object> wanted = SharedConditions.in(body);
    Owners owners = conditionOwners();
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
    Desired desired =
        new Desired(
                status.target(),
                STATUS,
                FlatTree.of(body),
                status.fieldOptions().ofStatus(),
                null,
                options.filter())
            .under(evidence.schema());
    return new ApplyPlanner(options, desired, new Live(live.copy(), live.trust(), memory), evidence)
        .plan();
  }

  private Map<String, Object> withoutCarriedOver() {
    Copy seen = status.seen();
    // What a predecessor has not touched since the author read it is ours to take.
    Set<String> giving =
        seen.resourceVersion().equals(live.copy().resourceVersion())
            ? options.predecessors().givingDesired()
            : Set.of();
    try {
      return new CarriedOver(seen.content(true), owners(seen, giving), owners(live.copy(), giving))
          .removeFrom(status.body());
    } catch (IllegalArgumentException malformed) {
      return status.body();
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
