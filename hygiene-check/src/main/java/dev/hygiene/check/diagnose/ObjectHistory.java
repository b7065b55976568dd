package dev.hygiene.check.diagnose;

import dev.hygiene.check.diagnose.Write.Edit;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.FightDetector;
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
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has happened during the watch to the objects of one name. */
final class ObjectHistory {
  /** About what the history of one field takes. */
  private static final int FIELD_BYTES = 1000;

  private static final int MAX_LISTED = 10;

  final ObjectRef ref;
  final Map<Path, FieldHistory> fields = new LinkedHashMap<>();
  @Nullable ObjectRef owner;

  /** The deployment tool that has written it, if any has. */
  @Nullable String tool;

  /** The ConfigMaps and Secrets that its pods read. */
  List<ObjectRef> inputs = List.of();

  int rolls;

  /** How often it was deleted and made again. */
  int recreations;

  final Set<String> creators = new TreeSet<>();

  /** How the latest object of this name differed from the one before. */
  List<Finding.Field> differences = List.of();

  /** Its last version, while no object has this name. */
  @Nullable Packed deleted;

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
    if (write.changes("uid")) {
      madeAgain(write.before, write.after);
      return;
    }
    String writer = write.writer();
    boolean routine = write.isRoutine(writer);
    Fingerprint key = ref.key(Metadata.text(write.after, "uid"));
    for (Edit edit : write.edits()) {
      // Most of a cluster's writes are the platform's to a status, and would fill the memory.
      if (!Writers.isPlatform(writer) || !Write.STATUS.covers(edit.path())) {
        detector.edited(key, edit.raw(), writer, Metadata.masksOf(ref));
        fields
            .computeIfAbsent(edit.path(), unused -> new FieldHistory(edit, write))
            .add(edit, write, writer, routine, detector.reverts(key, edit.path()));
      }
    }
    if (Metadata.isWorkload(ref, write.after)
        && !Boolean.TRUE.equals(Trees.get(write.after, "spec", "paused"))
        && write.changesPath(Metadata.TEMPLATE::covers)) {
      rolls++;
      inputs =
          References.of(write.after).keySet().stream()
              .map(input -> input.in(ref.namespace()))
              .toList();
    }
  }

  void created(Map<String, Object> object) {
    if (deleted != null) {
      owner = Metadata.owner(object);
      madeAgain(deleted.unpack(), object);
      deleted = null;
    }
  }

  private void madeAgain(Map<String, Object> before, Map<String, Object> after) {
    String manager =
        Diff.entries(after).stream()
            .min(Comparator.comparing(ManagedEntry::time))
            .map(ManagedEntry::manager)
            .orElse(Fight.UNKNOWN_WRITER);
    // A StatefulSet's pods are made again at each roll, which is the StatefulSet's own finding.
    boolean ofStatefulSet = owner != null && owner.kind().equals("StatefulSet");
    if (!Writers.isPlatform(manager) && !(ofStatefulSet && ref.apiKind().is("Pod", ""))) {
      recreations++;
      if (creators.size() < MAX_LISTED) {
        creators.add(manager);
      }
      Stream.of(before, after).forEach(object -> Content.strip(object).remove("status"));
      differences =
          new Write(ref, before, after)
              .edits().stream().limit(MAX_LISTED).map(Edit::shown).toList();
    }
  }

  /** The memory that it takes, counted in fields. */
  int weight() {
    int kept = deleted == null ? 0 : deleted.size() / FIELD_BYTES;
    return 1 + fields.size() + differences.size() + kept;
  }
}
