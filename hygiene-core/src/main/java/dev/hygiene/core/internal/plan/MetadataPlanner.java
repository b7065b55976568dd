package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.HashMigration;
import dev.hygiene.core.internal.restart.LastSeenWorkload;
import dev.hygiene.core.internal.restart.PodReplacement;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.RestartCheck;
import dev.hygiene.core.internal.restart.RestartChecker;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Plans a {@link MetadataEdit}, as a patch that carries nothing else. */
record MetadataPlanner(Options options, Live live, Evidence evidence) {
  private static final String METADATA = "metadata";
  private static final String FINALIZERS = "finalizers";
  private static final String ANNOTATIONS = "annotations";

  Decision plan(MetadataEdit edit) {
    if (edit instanceof MetadataEdit.Finalizer finalizer) {
      return finalizer(finalizer);
    }
    if (edit instanceof MetadataEdit.Items items) {
      return items(items);
    }
    if (edit instanceof MetadataEdit.ChildBaseline baseline) {
      return childBaseline(baseline);
    }
    if (edit instanceof MetadataEdit.WaitNote note) {
      return waitNote(note);
    }
    return edit instanceof MetadataEdit.Keys keys
        ? keys(keys, Intent.OBJECT)
        : firstBaseline((MetadataEdit.FirstBaseline) edit);
  }

  private Decision finalizer(MetadataEdit.Finalizer edit) {
    if (!live.showsMetadata(FINALIZERS)) {
      return new Decision.NeedsRead();
    }
    Object stored = live.copy().metadata().get(FINALIZERS);
    List<Object> finalizers = new ArrayList<>(Trees.list(stored));
    // The server refuses new finalizers once deletion has begun.
    if (finalizers.contains(edit.name()) == edit.wanted()
        || (edit.wanted() && live.copy().isDeleting())) {
      return quiet();
    }
    finalizers.removeIf(edit.name()::equals);
    if (edit.wanted()) {
      finalizers.add(edit.name());
    }
    // Admission can add finalizers that have no owner in managedFields, so a stripped copy might go
    // unnoticed. The test operation has the server confirm that our list is complete.
    String pointer = "/metadata/finalizers";
    Patch patch =
        Patch.json(
            "",
            List.of(
                Patch.operation("test", pointer, stored),
                Patch.operation("add", pointer, finalizers)));
    return write(edit, patch, FINALIZERS, finalizers);
  }

  private Decision keys(MetadataEdit.Keys edit, String subresource) {
    if (!live.showsMetadata(edit.map())) {
      return new Decision.NeedsRead();
    }
    Map<String, Object> stored = Trees.map(live.copy().metadata().get(edit.map()));
    Map<String, Object> after = new TreeMap<>(stored);
    edit.wanted().forEach((key, value) -> after.compute(key, (unused, old) -> value));
    if (after.equals(stored)) {
      return quiet();
    }
    // A workload's patch always has a resourceVersion, so that any change to the template in the
    // reply is known to come from this patch.
    boolean guarded = !live.isFresh() || PodTemplates.hasPods(live.copy().content(false));
    Object content = Map.of(METADATA, Map.of(edit.map(), new TreeMap<>(edit.wanted())));
    return write(
        edit, new Patch(Patch.Type.MERGE, subresource, content, guarded), edit.map(), after);
  }

  private Decision firstBaseline(MetadataEdit.FirstBaseline edit) {
    String stored =
        PodTemplates.annotation(Map.of(METADATA, live.copy().metadata()), RestartFormat.INPUTS);
    if (stored != null && !RestartFormat.isNewer(stored)) {
      return quiet();
    }
    if (!live.showsAll(false)) {
      return new Decision.NeedsRead();
    }
    Workload workload = Workload.of(live.copy(), options.manager());
    if (!workload.isAdoption()) {
      return quiet();
    }
    RestartQuestions questions = new RestartQuestions(options, edit, live, workload, evidence);
    RestartCheck check =
        questions.check(
            PodReplacement.of(edit.target().ref().apiKind(), workload.tree(), true, false),
            RestartChecker.Permit.UNDECIDED);
    Decision question = questions.after(check);
    return question != null
        ? question
        : annotate(edit, RestartFormat.INPUTS, requireNonNull(check.baseline()), Intent.OBJECT);
  }

  private Decision waitNote(MetadataEdit.WaitNote edit) {
    if (!live.showsAll(false)) {
      return new Decision.NeedsRead();
    }
    Workload workload = Workload.of(live.copy(), options.manager());
    if (workload.isAdoption()) {
      return quiet();
    }
    RestartQuestions questions = new RestartQuestions(options, edit, live, workload, evidence);
    PodReplacement replacement =
        PodReplacement.of(edit.target().ref().apiKind(), workload.tree(), true, true);
    RestartCheck check =
        edit.overwritten() == null
            ? questions.check(replacement, RestartChecker.Permit.WAITS)
            : questions.beforeOverwriting(edit.overwritten(), replacement);
    Decision question = questions.after(check);
    if (question != null) {
      return question;
    }
    if (!Objects.equals(check.baseline(), workload.annotation())) {
      return annotate(edit, RestartFormat.INPUTS, check.baseline(), Intent.OBJECT);
    }
    if (edit.overwritten() != null) {
      return quiet();
    }
    Memory memory = live.memory();
    LastSeenWorkload seen =
        memory.pods().next(workload, check.lastConfigWrite(), evidence.now(), RestartDecision.NONE);
    return new Decision.Quiet(RestartDecision.NONE, memory.with(seen), List.of());
  }

  private Decision childBaseline(MetadataEdit.ChildBaseline edit) {
    if (!live.showsAll(false)) {
      return new Decision.NeedsRead();
    }
    Workload workload = Workload.of(live.copy(), options.manager());
    if (Owner.objection(options, edit.workload(), live.copy()) != null) {
      return quiet();
    }
    if (workload.isAdoption()) {
      return firstBaseline(new MetadataEdit.FirstBaseline(edit.target(), edit.inputs()));
    }
    if (!HashMigration.isDue(workload.baseline())) {
      return quiet();
    }
    Decision question = new RestartQuestions(options, edit, live, workload, evidence).inputs();
    return question != null
        ? question
        : annotate(
            edit,
            RestartFormat.INPUTS,
            workload
                .notes()
                .addTo(
                    HashMigration.baseline(
                        edit.inputs(), workload, evidence.inputs(), options::isOurs)),
            Intent.OBJECT);
  }

  private Decision items(MetadataEdit.Items edit) {
    String key = edit.record().key();
    Object stored = Trees.get(live.copy().metadata(), ANNOTATIONS, key);
    Set<String> items = OwnerRecord.parse(stored);
    items.removeAll(edit.dropped());
    items.addAll(edit.added());
    String wanted = OwnerRecord.format(items);
    return (wanted != null && wanted.equals(stored))
            || edit.record().otherWriter(live.copy(), options.manager()) != null
        ? quiet()
        : annotate(
            edit, key, wanted, KindRules.subresourceForAnnotations(edit.target().ref().apiKind()));
  }

  private Decision annotate(
      MetadataEdit edit, String key, @Nullable String value, String subresource) {
    return keys(
        new MetadataEdit.Keys(edit.target(), ANNOTATIONS, Collections.singletonMap(key, value)),
        subresource);
  }

  private Decision quiet() {
    return Decision.Quiet.of(live);
  }

  private Decision write(MetadataEdit edit, Patch patch, String field, Object after) {
    // The copy must be complete, because the reply is compared with it to see whether a webhook has
    // rolled the pods.
    if (!live.showsAll(false)) {
      return new Decision.NeedsRead();
    }
    Masks masks = options.masksFor(edit);
    Map<String, Object> before = new HashMap<>(live.copy().metadata());
    before.keySet().retainAll(Set.of(field));
    return Plan.ofMetadata(
        patch,
        Diff.between(Map.of(METADATA, before), Map.of(METADATA, Map.of(field, after))),
        masks,
        live);
  }
}
