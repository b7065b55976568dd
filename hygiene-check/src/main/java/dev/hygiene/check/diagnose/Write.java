package dev.hygiene.check.diagnose;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.drift.Fight;
import dev.hygiene.core.internal.compare.Author;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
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
      Pattern.compile("heartbeat|leader-?election|-lock$|^cluster-autoscaler-status$");

  /** Leader election keeps a JSON text with this key in an annotation or a ConfigMap's entry. */
  private static final String LOCK_HOLDER = "\"holderIdentity\"";

  /** Kinds that change whenever a pod comes or goes, whichever controller keeps them. */
  private static final Set<String> ENDPOINTS =
      Set.of("Endpoints", "EndpointSlice.discovery.k8s.io");

  /** The names of status fields that show work going on. */
  private static final Pattern PROGRESS =
      Pattern.compile(
          "(?i)replicas|ready|available|progress|percent|^(phase|state|status|reason)$");

  private static final Pattern OBSERVED = Pattern.compile("observedGeneration");

  /** Argo CD sets this field of an Application to start a sync, and clears it afterwards. */
  private static final Path OPERATION = Path.of("operation");

  /** One changed field. Its {@code raw} values may be secret; those that are shown are masked. */
  record Edit(Difference raw, Finding.Field shown) {
    Path path() {
      return raw.path();
    }
  }

  final ObjectRef ref;
  final Map<String, Object> before;
  final Map<String, Object> after;
  private final List<Difference> differences;

  Write(ObjectRef ref, Map<String, Object> before, Map<String, Object> after) {
    this.ref = ref;
    this.before = before;
    this.after = after;
    List<Difference> found = Diff.between(before, after);
    boolean onlyVersion =
        found.isEmpty() && changes("resourceVersion") && ownership(before).equals(ownership(after));
    differences = onlyVersion ? List.of(differenceAt(VERSION)) : found;
  }

  /** Whether this field of the metadata differs between the two versions. */
  boolean changes(String field) {
    return !Metadata.text(before, field).equals(Metadata.text(after, field));
  }

  /**
   * The changed fields. An item that comes or goes in a list without keys is a change of that list,
   * so that a list that keeps growing is one field with many changes.
   */
  List<Edit> edits() {
    // Whole objects are masked, because a value's siblings can show that it is a credential.
    Masks masks = Metadata.masksOf(ref);
    Object old = masks.show(Path.ROOT, before);
    Object now = masks.show(Path.ROOT, after);
    Map<Path, Edit> edits = new LinkedHashMap<>();
    for (Difference found : differences.subList(0, Math.min(differences.size(), MAX_EDITS))) {
      Path path = found.path();
      if (path.steps().get(path.size() - 1) instanceof Step.Index
          && (found.live() == null || found.desired() == null)) {
        path = path.parent();
      }
      // A path that names an item by a masked value leads nowhere in the masked objects.
      while (path.valueIn(old) == null && path.valueIn(now) == null) {
        path = path.parent();
      }
      Difference raw = path.equals(found.path()) ? found : differenceAt(path);
      var masked = new Difference(path, raw.kind(), path.valueIn(old), path.valueIn(now));
      edits.computeIfAbsent(
          path, unused -> new Edit(raw, Finding.Field.of(masks.show(masked, null))));
    }
    return List.copyOf(edits.values());
  }

  private Difference differenceAt(Path path) {
    return Difference.between(path, path.valueIn(before), path.valueIn(after));
  }

  private static Set<List<Object>> ownership(Map<String, Object> object) {
    return Diff.entries(object).stream()
        .map(entry -> List.<Object>of(entry.manager(), Optional.ofNullable(entry.fields())))
        .collect(toSet());
  }

  String writer() {
    List<ManagedEntry> entries = Diff.entries(after);
    Optional<ManagedEntry> author = Author.of(differences, Diff.entries(before), entries);
    // The scale subresource records no owner for replicas that had none.
    boolean setsReplicas =
        differences.stream().allMatch(each -> isReplicas(each.path()) && each.desired() != null);
    boolean scaled =
        author
            .map(entry -> entry.subresource().equals("scale"))
            .orElse(setsReplicas && !entries.isEmpty());
    return author.map(ManagedEntry::manager).orElse(Fight.UNKNOWN_WRITER)
        + (scaled ? Writers.SCALE : "");
  }

  static boolean isReplicas(Path path) {
    return path.name().equals("replicas");
  }

  /** Whether the object is a Pod, a Node, a Job or the like. No CRD has a group without a dot. */
  boolean isOfBasicKind() {
    return !ObjectRef.groupOf(ref.apiVersion()).contains(".");
  }

  /** Whether the write is a heartbeat, an autoscaler's, or a status that reports progress. */
  boolean isRoutine(String writer) {
    // Without a status subresource, writing observedGeneration raises the generation, for ever.
    boolean catchesUp = changesFieldNamed(OBSERVED) && !changes("generation");
    boolean onlyStatus = differences.stream().allMatch(each -> STATUS.covers(each.path()));
    return HEARTBEAT_OBJECT.matcher(ref.name()).find()
        || changesFieldNamed(HEARTBEAT)
        || differences.stream()
            .anyMatch(each -> each.desired() instanceof String text && text.contains(LOCK_HOLDER))
        || ENDPOINTS.contains(ref.apiKind().withGroup())
        || (Writers.isAutoscaler(writer) && changesPath(Write::isReplicas))
        || (ref.kind().equals("Application") && changesPath(OPERATION::covers))
        || (onlyStatus && (catchesUp || changesFieldNamed(PROGRESS)));
  }

  private boolean changesFieldNamed(Pattern name) {
    return changesPath(path -> name.matcher(path.name()).find());
  }

  boolean changesPath(Predicate<Path> test) {
    return differences.stream().map(Difference::path).anyMatch(test);
  }
}
