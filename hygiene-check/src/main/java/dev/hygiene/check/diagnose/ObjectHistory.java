package dev.hygiene.check.diagnose;

import dev.hygiene.check.diagnose.Write.Edit;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has happened during the watch to the objects of one name. */
final class ObjectHistory {
  /** About what the history of one field takes. */
  private static final int FIELD_BYTES = 1000;

  private static final int MAX_DIFFERENCES = 10;

  final ObjectRef ref;
  final Map<Path, FieldHistory> fields = new LinkedHashMap<>();
  @Nullable ObjectRef owner;

  /** The deployment tool that has written it, if any has. */
  @Nullable String tool;

  /** The ConfigMaps and Secrets that its pods read. */
  List<ObjectRef> inputs = List.of();

  int rolls;

  /** How often it was made again, by each manager. */
  final Map<String, Integer> creators = new TreeMap<>();

  /** How the latest object of this name differed from the one before. */
  List<Finding.Field> differences = List.of();

  private @Nullable Packed deleted;

  ObjectHistory(ObjectRef ref) {
    this.ref = ref;
  }

  void add(Write write, FightDetector detector) {
    owner = Metadata.owner(write.after);
    tool =
        Stream.of(write.after, write.before)
            .flatMap(object -> Diff.entries(object).stream())
            .map(ManagedEntry::manager)
            .filter(Writers::isDeploymentTool)
            .findFirst()
            .orElse(tool);
    if (write.replacesObject()) {
      replaced(write);
      return;
    }
    List<Edit> edits = write.edits();
    String writer = write.writer(edits);
    boolean routine = write.isRoutine(edits, writer);
    Fingerprint key = ref.key(Metadata.text(write.after, "uid"));
    Masks masks = Metadata.masksOf(ref);
    for (Edit edit : edits) {
      // Most of a cluster's writes are these, and they would crowd the other histories out.
      if (Writers.isPlatform(writer) && Write.STATUS.covers(edit.path())) {
        continue;
      }
      FieldHistory field =
          fields.computeIfAbsent(edit.path(), unused -> new FieldHistory(edit, write));
      field.add(edit, write, writer, routine);
      boolean fight = detector.edited(key, edit.raw(), writer, masks).isPresent();
      field.reverted(detector.reverts(key, edit.raw().path()), fight);
    }
    if (Metadata.isWorkload(ref, write.after)
        && !Boolean.TRUE.equals(Trees.get(write.after, "spec", "paused"))
        && edits.stream().anyMatch(edit -> Metadata.TEMPLATE.covers(edit.path()))) {
      rolls++;
      inputs =
          References.of(write.after).keySet().stream()
              .map(input -> input.in(ref.namespace()))
              .toList();
    }
  }

  void deleted(Packed last) {
    deleted = last;
  }

  void created(Map<String, Object> object) {
    if (deleted != null) {
      owner = Metadata.owner(object);
      replaced(new Write(ref, deleted.unpack(), object));
      deleted = null;
    }
  }

  private void replaced(Write write) {
    String creator =
        Diff.entries(write.after).stream()
            .min(Comparator.comparing(ManagedEntry::time))
            .map(ManagedEntry::manager)
            .orElse(Fight.UNKNOWN_WRITER);
    // A StatefulSet's pods are made again at each roll, which is the StatefulSet's own finding.
    boolean ofStatefulSet = owner != null && owner.kind().equals("StatefulSet");
    if (!Writers.isPlatform(creator) && !(ofStatefulSet && ref.apiKind().is("Pod", ""))) {
      creators.merge(creator, 1, Integer::sum);
      Stream.of(write.before, write.after)
          .forEach(object -> Content.strip(object).remove("status"));
      differences =
          write.edits().stream()
              .limit(MAX_DIFFERENCES)
              .map(edit -> Finding.Field.of(edit.shown()))
              .toList();
    }
  }

  int recreations() {
    return creators.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The memory that it takes, counted in fields. */
  int weight() {
    int kept = deleted == null ? 0 : deleted.size() / FIELD_BYTES;
    return 1 + fields.size() + differences.size() + kept;
  }
}
