package dev.hygiene.check.diagnose;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.compare.Author;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What changed between two versions of an object, and who changed it. */
final class Write {
  /** Stands for the change of a write that gave the object a new version, but no value or owner. */
  static final Path VERSION = Path.of("metadata", "resourceVersion");

  static final Path STATUS = Path.of("status");
  private static final int MAX_EDITS = 500;

  /** The names of fields that say that a program is alive, or holds a lock. */
  private static final Pattern HEARTBEAT =
      Pattern.compile("(?i)heart-?beat|keep-?alive|renew-?time|leader|last-?(probe|seen|ping)");

  /** The names of objects that are rewritten for the same purpose. */
  private static final Pattern HEARTBEAT_OBJECT =
      Pattern.compile("heartbeat|^cluster-autoscaler-status$");

  /** The names of status fields that show work going on. */
  private static final Pattern PROGRESS =
      Pattern.compile(
          "(?i)replicas|ready|available|progress|percent|^(phase|state|status|reason)$");

  private static final Pattern OBSERVED = Pattern.compile("observedGeneration");

  /** Argo CD sets this field of an Application to start a sync, and clears it afterwards. */
  private static final Path OPERATION = Path.of("operation");

  /**
   * One changed field.
   *
   * @param raw the values, which may be secret
   * @param path the field, cut off where its path would show a masked value
   */
  record Edit(Difference raw, Path path, Change shown) {}

  final Map<String, Object> before;
  final Map<String, Object> after;
  private final ObjectRef ref;

  Write(ObjectRef ref, Map<String, Object> before, Map<String, Object> after) {
    this.ref = ref;
    this.before = before;
    this.after = after;
  }

  /** False if a new list has only brought the same version again. */
  boolean isNew() {
    return differsIn("resourceVersion");
  }

  boolean replacesObject() {
    return differsIn("uid");
  }

  private boolean differsIn(String field) {
    return !Metadata.text(before, field).equals(Metadata.text(after, field));
  }

  List<Edit> edits() {
    List<Difference> found = Diff.between(before, after);
    if (found.isEmpty() && isNew() && ownership(before).equals(ownership(after))) {
      found = List.of(Difference.between(VERSION, VERSION.valueIn(before), VERSION.valueIn(after)));
    }
    // Whole objects are masked, because a value's siblings can show that it is a credential.
    Masks masks = Metadata.masksOf(ref);
    Object old = masks.show(Path.ROOT, before);
    Object now = masks.show(Path.ROOT, after);
    List<Edit> edits = new ArrayList<>();
    for (Difference raw : found.subList(0, Math.min(found.size(), MAX_EDITS))) {
      Path path = raw.path();
      while (path.valueIn(old) == null && path.valueIn(now) == null) {
        path = path.parent();
      }
      var masked = new Difference(path, raw.kind(), path.valueIn(old), path.valueIn(now));
      edits.add(new Edit(raw, path, masks.show(masked, null)));
    }
    return edits;
  }

  private static Set<List<Object>> ownership(Map<String, Object> object) {
    return Diff.entries(object).stream()
        .map(entry -> List.<Object>of(entry.manager(), Optional.ofNullable(entry.fields())))
        .collect(toSet());
  }

  String writer(List<Edit> edits) {
    List<ManagedEntry> entries = Diff.entries(after);
    Optional<ManagedEntry> author =
        Author.of(edits.stream().map(Edit::raw).toList(), Diff.entries(before), entries);
    // The scale subresource records no owner for replicas that had none.
    boolean scaled =
        author
            .map(entry -> entry.subresource().equals("scale"))
            .orElse(
                !entries.isEmpty()
                    && edits.stream()
                        .allMatch(edit -> isReplicas(edit.path()) && edit.raw().desired() != null));
    return author.map(ManagedEntry::manager).orElse(Fight.UNKNOWN_WRITER)
        + (scaled ? Writers.SCALE : "");
  }

  static boolean isReplicas(Path path) {
    return path.name().equals("replicas");
  }

  /** Whether the write is a heartbeat, an autoscaler's, or a status that reports progress. */
  boolean isRoutine(List<Edit> edits, String writer) {
    boolean builtIn = !ObjectRef.groupOf(ref.apiVersion()).contains(".");
    // Without a status subresource, writing observedGeneration raises the generation, for ever.
    boolean catchesUp = namesAny(edits, OBSERVED) && !differsIn("generation");
    boolean onlyStatus = edits.stream().allMatch(edit -> STATUS.covers(edit.path()));
    return HEARTBEAT_OBJECT.matcher(ref.name()).find()
        || namesAny(edits, HEARTBEAT)
        || (Writers.isAutoscaler(writer) && edits.stream().anyMatch(e -> isReplicas(e.path())))
        || (ref.kind().equals("Application")
            && edits.stream().anyMatch(edit -> OPERATION.covers(edit.path())))
        || (onlyStatus && (builtIn || catchesUp || namesAny(edits, PROGRESS)));
  }

  private static boolean namesAny(List<Edit> edits, Pattern name) {
    return edits.stream().anyMatch(edit -> name.matcher(edit.path().name()).find());
  }
}
