package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.merge.CopiedStatusFields;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans {@code applyStatus}. It first makes sure that the body overwrites nothing of other
 * controllers', and then hands it to {@link ApplyPlanner} like any other apply.
 *
 * <p>For example, the author reads {@code {phase: Pending, address: a}}, where another controller
 * owns the address, and applies {@code {phase: Ready, address: a}}. The author did not change the
 * address, so {@link CopiedStatusFields} leaves it out and only the phase is sent. Conditions are
 * merged by type, in {@link SharedConditions}.
 *
 * <p>The body depends on the live object, so it would have to be built before a receipt could be
 * checked. To avoid that, a call that had nothing to send is remembered by its {@link
 * DesiredStatus#fingerprint}, and the same call is then answered without parsing the status.
 */
record StatusPlanner(Options options, DesiredStatus status, Live live, Evidence evidence) {
  private static final String STATUS = DesiredStatus.STATUS;

  Decision plan() {
    Memory memory = live.memory();

    Map<String, Object> body = withoutCopiedFields(status.snapshot().tree());
    Set<String> conditions = memory.lastStatus().conditions();
    List<Object> wanted = SharedConditions.in(body);
    Owners owners = conditionOwners();
    boolean repeatable = !status.seen().resourceVersion().isEmpty();
    if (!wanted.isEmpty() || owners.ours() != null) {
      List<Object> stored = SharedConditions.in(live.copy().content(true));
      SharedConditions shared =
          SharedConditions.of(
              wanted, SharedConditions.in(status.seen().content(true)), stored, conditions);
      List<Object> merged = shared.merge(wanted, stored, owners);
      body = SharedConditions.with(body, merged);
      // A condition may have been kept only because the author's copy lacked it. A whole copy of
      // the same version would drop it.
      repeatable &= typesOf(wanted).containsAll(typesOf(merged));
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
            .withSchema(evidence.schema());
    Live known =
        new Live(live.copy(), live.trust(), memory.with(new Memory.LastStatus(conditions, 0)));
    Decision decision = new ApplyPlanner(options, desired, known, evidence).plan();
    return decision instanceof Decision.Quiet quiet
        ? new Decision.Quiet(
            quiet.pending(),
            quiet
                .memory()
                .with(
                    new Memory.LastStatus(
                        conditions, repeatable ? status.fingerprint(live.copy()) : 0)),
            quiet.warnings())
        : decision;
  }

  private Map<String, Object> withoutCopiedFields(Map<String, Object> body) {
    Copy seen = status.seen();
    // If the author's copy is current, fields of an adoptDesiredFrom manager do not count as copied
    // from another controller, so that the apply takes them over.
    Set<String> givingUp =
        seen.resourceVersion().equals(live.copy().resourceVersion())
            ? options.predecessors().givingUpDesiredFields()
            : Set.of();
    try {
      return new CopiedStatusFields(
              seen.content(true), owners(seen, givingUp), owners(live.copy(), givingUp))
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

  /** The owners of the status as if adoptFrom had been carried out, ignoring the given managers. */
  private Owners owners(Copy copy, Set<String> without) {
    Takeover takeover =
        new Takeover(copy.managedFields(), options.manager(), status.target().ref().apiVersion());
    options.predecessors().takeWholeStatus(takeover);
    List<ManagedEntry> entries = new ArrayList<>(takeover.entries());
    entries.removeAll(takeover.entriesOf(without, STATUS));
    return Owners.of(entries, options.manager(), STATUS);
  }

  private static List<String> typesOf(List<Object> conditions) {
    return conditions.stream()
        .map(condition -> String.valueOf(Trees.get(condition, "type")))
        .toList();
  }
}
