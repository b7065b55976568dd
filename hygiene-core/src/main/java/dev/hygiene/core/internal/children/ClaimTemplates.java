package dev.hygiene.core.internal.children;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The PersistentVolumeClaims that a StatefulSet creates from its volumeClaimTemplates. Each is
 * named TEMPLATE-STATEFULSET-ORDINAL.
 */
public final class ClaimTemplates {
  /** Where a claim, or a template for one, asks for its size. */
  public static final Path SIZE = Path.of("spec", "resources", "requests", "storage");

  private static final Path TEMPLATES = Path.parse(".spec.volumeClaimTemplates[*]");

  /**
   * The most pods that Kubernetes supports in one cluster. It bounds the work for an absurd replica
   * count.
   */
  private static final int MAX_PODS = 150_000;

  private ClaimTemplates() {}

  /** Whether the workload asks the garbage collector to delete its claims along with it. */
  public static boolean goWithWorkload(Map<String, Object> workload) {
    return "Delete"
        .equals(Trees.get(workload, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"));
  }

  /**
   * The storage that the workload's templates request for the claim of this name; null if the claim
   * comes from none of them.
   */
  public static @Nullable Object sizeOf(String claim, ObjectRef ref, Map<String, Object> workload) {
    return TEMPLATES
        .valuesIn(workload)
        .filter(template -> claim.matches(Pattern.quote(prefixOf(template, ref)) + "\\d+"))
        .map(SIZE::valueIn)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** Whether an edit asks for more storage in any template. */
  public static boolean grow(ObjectRef ref, Map<String, Object> live, Map<String, Object> edited) {
    return TEMPLATES
        .valuesIn(live)
        .anyMatch(
            template ->
                isLarger(sizeOf(prefixOf(template, ref) + 0, ref, edited), SIZE.valueIn(template)));
  }

  /** Whether both are quantities, and the first is the larger. */
  public static boolean isLarger(@Nullable Object size, @Nullable Object other) {
    Canonical canonical = new Canonical(Stamps.in(null, MetadataFilter.gitOps()));
    return canonical.of(SIZE, size, Shape.QUANTITY) instanceof Number first
        && canonical.of(SIZE, other, Shape.QUANTITY) instanceof Number second
        && first.doubleValue() > second.doubleValue();
  }

  /** The claims of the pods that a stored workload asks for, as {@link Needs} names them. */
  static Set<String> claimsInUse(ObjectRef ref, Map<String, Object> workload) {
    int first =
        Trees.get(workload, "spec", "ordinals", "start") instanceof Number start
            ? start.intValue()
            : 0;
    int count =
        Trees.get(workload, "spec", "replicas") instanceof Number pods ? pods.intValue() : 0;
    return TEMPLATES
        .valuesIn(workload)
        .flatMap(
            template ->
                IntStream.range(first, first + Math.min(count, MAX_PODS))
                    .mapToObj(
                        ordinal -> "PersistentVolumeClaim/" + prefixOf(template, ref) + ordinal))
        .collect(toSet());
  }

  private static String prefixOf(Object template, ObjectRef workload) {
    return Trees.get(template, "metadata", "name") + "-" + workload.name() + "-";
  }
}
