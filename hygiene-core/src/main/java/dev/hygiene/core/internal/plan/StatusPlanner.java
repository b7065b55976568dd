package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.merge.CopiedStatusFields;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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
    if (status.partial() && !(live.showsOwners() && live.showsStatus())) {
      return new Decision.NeedsRead();
    }
    Memory.LastStatus last = live.memory().lastStatus();
    Owners owners = ownersAt(SharedConditions.PATH);
    List<Object> stored = SharedConditions.in(live.copy().content(true));
    ConditionWriters writers =
        ConditionWriters.of(options.manager(), live.copy(), stored, owners, last);
    Map<String, Object> body = status.snapshot().tree();
    Set<String> known = new HashSet<>(last.conditions());
    if (status.partial()) {
      known.addAll(SharedConditions.typesOf(SharedConditions.in(body)));
      body = withOurOtherFields(body, writers.ours(), stored);
    } else {
      body = withoutCopiedFields(body);
    }
    List<Object> wanted = SharedConditions.in(body);
    boolean repeatable = !status.seen().resourceVersion().isEmpty();
    if (!wanted.isEmpty() || owners.ours() != null) {
      List<Object> seen =
          status.partial() ? stored : SharedConditions.in(status.seen().content(true));
      SharedConditions shared =
          SharedConditions.of(wanted, seen, stored, known, writers::mayBeOurs);
      List<Object> merged = shared.merge(wanted, stored, owners);
      body = SharedConditions.with(body, merged);
      Set<String> left = shared.leftToOthers(wanted, merged);
      // One of our conditions may have stayed only because the author's copy lacked it.
      // A whole copy of the same version would drop it, so this call is not remembered.
      repeatable &= left.stream().noneMatch(writers::mayBeOurs);
      Set<String> passed = SharedConditions.typesOf(wanted);
      // A type that was only presumed to be ours is forgotten, so that it stays if another
      // controller adds it again.
      Set<String> ours =
          shared.ourTypes().stream()
              .filter(type -> known.contains(type) || passed.contains(type))
              .collect(Collectors.toUnmodifiableSet());
      // Until a reply shows that a dropped condition is gone, each attempt must drop it again.
      passed.addAll(shared.ourTypes());
      last =
          new Memory.LastStatus(
              ours, Set.copyOf(passed), writers.othersAfter(left, merged, shared.ourTypes()), 0);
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
    Live updated = new Live(live.copy(), live.trust(), live.memory().with(last.settledFor(0)));
    Decision decision = new ApplyPlanner(options, desired, updated, evidence).plan();
    if (decision instanceof Decision.Quiet quiet) {
      long call = repeatable ? status.fingerprint(live.copy()) : 0;
      return new Decision.Quiet(
          quiet.pending(),
          quiet.memory().with(last.stored(stored).settledFor(call)),
          quiet.warnings());
    }
    Patch record =
        decision instanceof Plan && !evidence.ownersPatched()
            ? writers.toRecord(last, SharedConditions.in(body))
            : null;
    return record == null ? decision : new Decision.NeedsOwners(record, true);
  }

  /**
   * All that we have written to the status before, with the body's fields and conditions in the
   * place of their old values.
   */
  private Map<String, Object> withOurOtherFields(
      Map<String, Object> body, List<Object> ourConditions, List<Object> stored) {
    Object ours = OwnedPart.of(live.copy().content(true).get(STATUS), ownersAt(Path.of(STATUS)));
    Map<String, Object> fields = new LinkedHashMap<>(Trees.map(ours));
    fields.putAll(Trees.map(body.get(STATUS)));
    return SharedConditions.with(
        Map.of(STATUS, fields),
        SharedConditions.updated(ourConditions, SharedConditions.in(body), stored));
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

  private Owners ownersAt(Path path) {
    try {
      return owners(live.copy(), Set.of()).at(path);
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
}
