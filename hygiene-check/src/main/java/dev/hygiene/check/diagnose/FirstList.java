package dev.hygiene.check.diagnose;

import dev.hygiene.check.diagnose.Write.Edit;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the first list shows with no waiting: stamps on pod templates, and each last roll. */
final class FirstList {
  private static final Path REVISION_ANNOTATION =
      Path.of("metadata", "annotations", "deployment.kubernetes.io/revision");

  /** Where a kind of revision has its number, and the part of the workload that it copies. */
  private record Layout(Path number, Path workload) {}

  private static final Map<String, Layout> REVISIONS =
      Map.of(
          "ReplicaSet.apps", new Layout(REVISION_ANNOTATION, Path.ROOT),
          "ControllerRevision.apps", new Layout(Path.of("revision"), Path.of("data")));

  private record Revision(long number, String created, Layout layout, Packed object) {}

  /**
   * How a workload's newest revision differs from the one before.
   *
   * @param created when that revision was first made; a rollback uses an old one again
   * @param writers who owns these fields now, since a revision does not say who caused it
   */
  record LastRoll(
      ObjectRef object,
      @Nullable ObjectRef owner,
      long revision,
      String created,
      List<String> writers,
      List<Finding.Field> fields) {}

  final List<Finding> stamps = new ArrayList<>();
  final List<LastRoll> lastRolls = new ArrayList<>();

  FirstList(Map<ObjectRef, Packed> objects) {
    Map<Object, List<Revision>> byOwnerUid = new HashMap<>();
    objects.forEach((ref, packed) -> addRevision(ref, packed, byOwnerUid));
    objects.forEach(
        (ref, packed) -> {
          Map<String, Object> object = packed.unpack();
          if (Metadata.isWorkload(ref, object)) {
            findStamps(ref, object);
            findLastRoll(
                ref, object, byOwnerUid.getOrDefault(Metadata.text(object, "uid"), List.of()));
          }
        });
    lastRolls.sort(Comparator.comparing(LastRoll::created).reversed());
  }

  private static void addRevision(
      ObjectRef ref, Packed packed, Map<Object, List<Revision>> byOwnerUid) {
    Layout layout = REVISIONS.get(ref.apiKind().withGroup());
    if (layout == null) {
      return;
    }
    Map<String, Object> object = packed.unpack();
    String number = String.valueOf(layout.number().valueIn(object));
    if (number.matches("\\d{1,18}")) {
      String created = Metadata.text(object, "creationTimestamp");
      var revision = new Revision(Long.parseLong(number), created, layout, packed);
      Path.parse(".metadata.ownerReferences[*].uid")
          .valuesIn(object)
          .forEach(uid -> byOwnerUid.computeIfAbsent(uid, key -> new ArrayList<>()).add(revision));
    }
  }

  private void findStamps(ObjectRef ref, Map<String, Object> workload) {
    Masks masks = Metadata.masksOf(ref);
    List<Edit> found = new ArrayList<>();
    for (String name : Stamps.MAPS) {
      Path map = Metadata.TEMPLATE.field("metadata").field(name);
      for (var entry : Trees.map(map.valueIn(workload)).entrySet()) {
        Path path = map.field(entry.getKey());
        if (Metadata.isStamp(workload, path)) {
          var same = Difference.between(path, entry.getValue(), entry.getValue());
          found.add(new Edit(same, Finding.Field.of(masks.show(same, null))));
        }
      }
    }
    if (!found.isEmpty()) {
      ObjectRef owner = Metadata.owner(workload);
      stamps.add(
          Finding.of(FindingType.STAMPS, ref, owner, 0, owners(workload, found), shown(found)));
    }
  }

  private void findLastRoll(ObjectRef ref, Map<String, Object> workload, List<Revision> all) {
    if (all.size() < 2) {
      return;
    }
    List<Revision> newestFirst =
        all.stream().sorted(Comparator.comparing(Revision::number).reversed()).toList();
    Revision newest = newestFirst.get(0);
    Map<String, Object> rolled = asOf(newest, workload);
    List<Edit> edits = new Write(ref, asOf(newestFirst.get(1), workload), rolled).edits();
    if (!edits.isEmpty()) {
      ObjectRef owner = Metadata.owner(workload);
      // A workload can be ahead of its revisions. Whoever wrote a later value caused no roll yet.
      List<Edit> standing =
          edits.stream()
              .filter(
                  edit ->
                      Objects.equals(edit.path().valueIn(rolled), edit.path().valueIn(workload)))
              .toList();
      List<String> writers = owners(workload, standing);
      lastRolls.add(
          new LastRoll(ref, owner, newest.number(), newest.created(), writers, shown(edits)));
    }
  }

  /** The workload with a revision's template. Its own managedFields show the keys of the lists. */
  private static Map<String, Object> asOf(Revision revision, Map<String, Object> workload) {
    Object copied = revision.layout().workload().valueIn(revision.object().unpack());
    Map<String, Object> template = Trees.copyMap(Trees.map(Metadata.TEMPLATE.valueIn(copied)));
    Trees.open(template, "metadata", "labels").remove("pod-template-hash");
    Map<String, Object> result = Trees.copyMap(workload);
    Trees.open(result, "spec").put("template", template);
    return result;
  }

  private static List<String> owners(Map<String, Object> workload, List<Edit> edits) {
    OwnerIndex index = OwnerIndex.ofReadable(Diff.entries(workload));
    return edits.stream()
        .flatMap(edit -> Stream.ofNullable(index.lastWriter(edit.path())))
        .distinct()
        .toList();
  }

  private static List<Finding.Field> shown(List<Edit> edits) {
    return edits.stream().map(Edit::shown).toList();
  }
}
