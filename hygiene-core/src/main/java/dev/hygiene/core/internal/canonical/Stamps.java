package dev.hygiene.core.internal.canonical;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Recognises tools' stamps in the metadata of one object, at any depth. */
public final class Stamps {
  /** The maps of metadata that hold stamps. */
  public static final List<String> MAPS = List.of("labels", "annotations");

  private final @Nullable Object object;
  private final MetadataFilter filter;
  private final Set<String> selected;

  private Stamps(@Nullable Object object, MetadataFilter filter, Set<String> selected) {
    this.object = object;
    this.filter = filter;
    this.selected = selected;
  }

  /** The stamps of an object. A label that its own selector uses is never one. */
  public static Stamps in(@Nullable Object object, MetadataFilter filter) {
    Map<String, Object> selector = Trees.map(Trees.get(object, "spec", "selector"));
    Set<String> selected = new TreeSet<>(selector.keySet());
    selected.addAll(Trees.map(selector.get("matchLabels")).keySet());
    for (Object expression : Trees.list(selector.get("matchExpressions"))) {
      selected.add(String.valueOf(Trees.get(expression, "key")));
    }
    return new Stamps(object, filter, selected);
  }

  /**
   * Whether the path is that of an object's or a template's metadata, or of one of its two maps.
   */
  public static boolean mayHoldStamps(Path path) {
    return path.name().equals("metadata") || isMap(path);
  }

  /**
   * Whether the key of the map at this path is a stamp. In a template, one of the {@link Leftovers}
   * counts as one too, unless the object sets it.
   */
  public boolean isStamp(Path map, String key) {
    if (!isMap(map) || (map.name().equals("labels") && selected.contains(key))) {
      return false;
    }
    return (map.name().equals("labels") ? filter.isStampLabel(key) : filter.isStampAnnotation(key))
        || (map.size() > 2
            && !sets(object, map.steps(), key)
            && Leftovers.isOne(filter, map.name(), key));
  }

  /** Whether the map at the end of the steps has the key, in any item of the lists on the way. */
  private static boolean sets(@Nullable Object tree, List<Step> steps, String key) {
    if (steps.isEmpty()) {
      return Trees.map(tree).containsKey(key);
    }
    List<Step> rest = steps.subList(1, steps.size());
    return steps.get(0) instanceof Step.Field field
        ? sets(Trees.map(tree).get(field.name()), rest, key)
        : Trees.list(tree).stream().anyMatch(item -> sets(item, rest, key));
  }

  /** The labels that would be stamps if the selector did not use them. */
  public List<String> inSelector() {
    return selected.stream().filter(filter::isStampLabel).toList();
  }

  /** The keys of all stamps in the tree. */
  public Set<String> keysIn(Map<String, Object> tree) {
    Set<String> keys = new TreeSet<>();
    collect(Path.ROOT, tree, keys);
    return keys;
  }

  private void collect(Path path, @Nullable Object value, Set<String> keys) {
    if (Trees.isList(value)) {
      Path itemPath = path.child(new Step.Any());
      Trees.list(value).forEach(item -> collect(itemPath, item, keys));
      return;
    }
    for (var entry : Trees.map(value).entrySet()) {
      if (isStamp(path, entry.getKey())) {
        keys.add(entry.getKey());
      }
      if (!(entry.getValue() instanceof String)) {
        collect(path.field(entry.getKey()), entry.getValue(), keys);
      }
    }
  }

  /**
   * Whether children inherit this key of the labels or annotations: it is neither a stamp nor a
   * directive.
   */
  public static boolean isInherited(MetadataFilter filter, String map, String key) {
    Map<String, String> one = Map.of(key, "");
    return !(map.equals("labels") ? filter.inheritLabels(one) : filter.inheritAnnotations(one))
        .isEmpty();
  }

  /** Whether the path is that of an object's or a template's labels or annotations. */
  public static boolean isMap(Path path) {
    return path.parent().name().equals("metadata") && MAPS.contains(path.name());
  }
}
