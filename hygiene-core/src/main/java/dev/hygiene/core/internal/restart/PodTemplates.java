package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RetiredTemplateKeys;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the pod template of any kind of workload. */
public final class PodTemplates {

  /** Where nearly all workloads have their containers. */
  private static final Path CONTAINERS = Path.of("spec", "template", "spec", "containers");

  private PodTemplates() {}

  /** Where the object keeps its pod template, or null if it has none. */
  public static @Nullable Path find(Map<String, Object> object) {
    for (Path place : Stamps.TEMPLATES) {
      if (isPod(place.valueIn(object))) {
        return place;
      }
    }
    return null;
  }

  /** Whether the object is a workload or a bare pod. */
  public static boolean hasPods(Map<String, Object> object) {
    return podsOf(object) != null;
  }

  /**
   * Whether a copy of a workload or a bare pod has its containers. An informer may have stripped
   * them.
   */
  public static boolean showsPods(Copy copy) {
    return copy.peek(CONTAINERS) != null || hasPods(copy.content(false));
  }

  /** The path of a workload's pod template or of a bare pod's spec; null for any other object. */
  public static @Nullable Path podsOf(Map<String, Object> object) {
    Path template = find(object);
    return template == null && isPod(object) ? Path.of("spec") : template;
  }

  private static boolean isPod(@Nullable Object tree) {
    return tree != null && Trees.isList(Trees.get(tree, "spec", "containers"));
  }

  /** The restart hash of a workload's pod template, or of a pod. */
  public static @Nullable String hashOf(Map<String, Object> object) {
    return annotation(
        requireNonNullElse(find(object), Path.ROOT).valueIn(object), RestartFormat.HASH);
  }

  /** The {@link RetiredTemplateKeys} on a workload's pod template, or on a pod. */
  public static Map<String, Map<String, Object>> retiredKeys(Map<String, Object> object) {
    return RetiredTemplateKeys.in(requireNonNullElse(find(object), Path.ROOT).valueIn(object));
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
   * Whether a template field that desired lacks must stay with the field manager that we take over
   * from. If it became ours, our apply would remove it and roll the pods for no reason. That holds
   * for an annotation that asks a tool for something, such as restartedAt, and for a default that
   * the server derived from a value that has since changed, such as imagePullPolicy from an earlier
   * image.
   */
  public static boolean staysWith(
      ManagedEntry entry, Path path, DesiredAndLive pair, MetadataFilter filter) {
    Path template = find(pair.live());
    String name = path.name();
    if (template == null || !template.covers(path) || name.isEmpty()) {
      return false;
    }
    if (path.parent().equals(template.field("metadata").field("annotations"))) {
      return !filter.isStampAnnotation(name)
          && !Stamps.isInherited(filter, "annotations", name)
          && path.valueIn(pair.desired()) == null;
    }
    Shape holder = Shape.at(pair.shape(), path.parent());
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
