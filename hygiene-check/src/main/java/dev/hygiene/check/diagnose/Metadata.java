package dev.hygiene.check.diagnose;

import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what an object's metadata says of it. */
final class Metadata {
  static final Path ROOT = Path.of("metadata");

  /** Where a workload has the template whose changes roll its pods. */
  static final Path TEMPLATE = Path.of("spec", "template");

  /** Kinds with a pod template that never roll. */
  private static final Set<String> NEVER_ROLL =
      Set.of("ReplicaSet.apps", "ReplicationController", "Job.batch");

  private Metadata() {}

  /** What the library masks in an object of this kind, when its author has named no path. */
  static Masks masksOf(ObjectRef ref) {
    return Masks.of(List.of()).forKind(ref.apiVersion(), ref.kind(), Shape.UNKNOWN);
  }

  /** A field such as the uid; empty if it is missing. */
  static String text(Map<String, Object> object, String field) {
    return Objects.toString(Trees.get(object, "metadata", field), "");
  }

  /** The object's controller, or else its first owner. */
  static @Nullable ObjectRef owner(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "ownerReferences")).stream()
        .map(Trees::map)
        .min(Comparator.comparing(owner -> !Boolean.TRUE.equals(owner.get("controller"))))
        .map(
            owner ->
                new ObjectRef(
                    String.valueOf(owner.get("apiVersion")),
                    String.valueOf(owner.get("kind")),
                    text(object, "namespace"),
                    String.valueOf(owner.get("name"))))
        .orElse(null);
  }

  static boolean isWorkload(ObjectRef ref, Map<String, Object> object) {
    return TEMPLATE.equals(PodTemplates.find(object))
        && !NEVER_ROLL.contains(ref.apiKind().withGroup());
  }

  /** Whether the path is a stamp. The restart hash is none here, since it is meant to roll pods. */
  static boolean isStamp(Map<String, Object> object, Path path) {
    return !path.name().equals(RestartFormat.HASH)
        && Stamps.in(object, MetadataFilter.gitOps())
            .withoutLeftovers()
            .isStamp(path.parent(), path.name());
  }
}
