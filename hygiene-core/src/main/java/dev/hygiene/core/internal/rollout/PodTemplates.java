package dev.hygiene.core.internal.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.canonical.DefaultRule;
import dev.hygiene.core.internal.canonical.Leftovers;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the pod template of any kind of workload. */
public final class PodTemplates {
  private static final List<Path> PLACES =
      List.of(
          Path.of("spec", "template"),
          Path.of("spec", "jobTemplate", "spec", "template"),
          Path.of("template"));

  private PodTemplates() {}

  /** Where the object keeps its pod template, or null if it has none. */
  public static @Nullable Path find(Map<String, Object> object) {
    for (Path place : PLACES) {
      if (isPod(place.valueIn(object))) {
        return place;
      }
    }
    return null;
  }

  /** Whether the object is a workload or a bare pod. */
  public static boolean hasPods(Map<String, Object> object) {
    return find(object) != null || isPod(object);
  }

  private static boolean isPod(@Nullable Object tree) {
    return Trees.get(tree, "spec", "containers") instanceof List;
  }

  /** The restart hash of a workload's pod template, or of a pod. */
  public static @Nullable String hashOf(Map<String, Object> object) {
    return annotation(
        requireNonNullElse(find(object), Path.ROOT).valueIn(object), RestartFormat.HASH);
  }

  /** The {@link Leftovers} on a workload's pod template, or on a pod. */
  public static Map<String, Map<String, Object>> leftovers(Map<String, Object> object) {
    return Leftovers.in(requireNonNullElse(find(object), Path.ROOT).valueIn(object));
  }

  /** Where the template at this path has its restart hash. */
  static Path hashIn(Path template) {
    return template.field("metadata").field("annotations").field(RestartFormat.HASH);
  }

  /** An annotation of an object or a template. */
  public static @Nullable String annotation(@Nullable Object tree, String key) {
    return Trees.get(tree, "metadata", "annotations", key) instanceof String value ? value : null;
  }

  /**
   * Whether a field that desired lacks must stay with the manager that we take over from, because
   * dropping it would roll pods for no reason. That is so for a request to a tool, such as
   * restartedAt, and for a default that the server once derived from a value that has since
   * changed, such as imagePullPolicy.
   */
  public static boolean staysWith(
      ManagedEntry entry, Path path, DesiredAndLive pair, MetadataFilter filter) {
    Path template = find(pair.live());
    String name = path.name();
    if (template == null || !template.covers(path) || name.isEmpty()) {
      return false;
    }
    if (path.parent().equals(template.field("metadata").field("annotations"))) {
      boolean directive =
          !filter.isStampAnnotation(name) && filter.inheritAnnotations(Map.of(name, "")).isEmpty();
      return directive && path.valueIn(pair.desired()) == null;
    }
    Shape holder = pair.shape();
    for (Step step : path.parent().steps()) {
      holder =
          step instanceof Step.Field field ? holder.field(field.name()).shape() : holder.item();
    }
    List<DefaultRule> rules = holder.field(name).defaults();
    if (entry.isApply() || rules.stream().noneMatch(DefaultRule::dependsOnSiblings)) {
      return false;
    }
    Object stored =
        pair.canonical().fieldOf(path, Trees.map(path.parent().valueIn(pair.live())), holder);
    return stored != null
        && rules.stream().anyMatch(rule -> stored.equals(rule.value()))
        && path.parent().valueIn(pair.desired()) instanceof Map<?, ?> wanted
        && !wanted.containsKey(name);
  }
}
