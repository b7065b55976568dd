package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Recognises stamps in the metadata of one object and of its templates. A stamp is a label or
 * annotation that a deployment tool writes for its own bookkeeping, such as {@code helm.sh/chart}.
 * It never counts as a change.
 *
 * <p>A key is a stamp if the {@link MetadataFilter} lists it, it is in real object metadata, and
 * the object's selector does not use it.
 *
 * <p>A <em>retired</em> key, such as {@code app.kubernetes.io/version}, is one that children
 * inherited under the library's first release and no longer do. Running workloads still have those
 * in their templates, and removing them would roll the pods. So in a template, a retired key that
 * desired does not set is a <em>leftover</em>, and counts as a stamp too.
 */
public final class Stamps {
  /** The maps of metadata that hold stamps. */
  public static final List<String> MAPS = List.of("labels", "annotations");

  /** Where workloads keep a pod template. */
  public static final List<Path> TEMPLATES =
      List.of(
          Path.of("spec", "template"),
          Path.of("spec", "jobTemplate", "spec", "template"),
          Path.of("template"));

  private final @Nullable Object object;
  private final MetadataFilter filter;

  /** Null if every field that is named metadata holds stamps. */
  private final Shape @Nullable [] shapes;

  private final boolean keepsLeftovers;
  private @Nullable Set<String> selectorKeys;

  private Stamps(
      @Nullable Object object,
      MetadataFilter filter,
      Shape @Nullable [] shapes,
      boolean keepsLeftovers) {
    this.object = object;
    this.filter = filter;
    this.shapes = shapes;
    this.keepsLeftovers = keepsLeftovers;
  }

  /**
   * Recognises stamps in the object's own metadata, in its pod template's, and in any other
   * metadata that one of the shapes declares.
   */
  public static Stamps in(@Nullable Object object, MetadataFilter filter, Shape... shapes) {
    return new Stamps(object, filter, shapes, true);
  }

  /**
   * Recognises stamps beneath every field that is named {@code metadata}, as the restart format
   * requires.
   */
  public static Stamps anywhereIn(@Nullable Object object, MetadataFilter filter) {
    return new Stamps(object, filter, null, true);
  }

  /** A copy that counts no leftover as a stamp, for an object that is known to have none. */
  public Stamps withoutLeftovers() {
    return new Stamps(object, filter, shapes, false);
  }

  private Set<String> selectorKeys() {
    if (selectorKeys == null) {
      selectorKeys = keysOfSelector(Trees.map(Trees.get(object, "spec", "selector")));
    }
    return selectorKeys;
  }

  private static Set<String> keysOfSelector(Map<String, Object> selector) {
    if (selector.isEmpty()) {
      return Set.of();
    }
    Set<String> selectorKeys = new TreeSet<>(selector.keySet());
    selectorKeys.addAll(Trees.map(selector.get("matchLabels")).keySet());
    for (Object expression : Trees.list(selector.get("matchExpressions"))) {
      selectorKeys.add(String.valueOf(Trees.get(expression, "key")));
    }
    return selectorKeys;
  }

  /**
   * Whether the path ends in {@code metadata}, {@code metadata.labels} or {@code
   * metadata.annotations}.
   */
  public static boolean mayHoldStamps(Path path) {
    return path.name().equals("metadata") || isNamedLikeMap(path);
  }

  /** Whether this key of the map at this path is a stamp or a leftover. */
  public boolean isStamp(Path map, String key) {
    if (!isNamedLikeMap(map)) {
      return false;
    }
    boolean listed =
        (map.name().equals("labels") ? filter.isStampLabel(key) : filter.isStampAnnotation(key))
            || isLeftover(map, key);
    return listed && isMap(map) && !(map.name().equals("labels") && selectorKeys().contains(key));
  }

  private boolean isLeftover(Path map, String key) {
    return keepsLeftovers
        && map.size() > 2
        && !hasKey(object, map.steps(), key)
        && isRetired(filter, map.name(), key);
  }

  /** Whether a template in the tree has a retired key. */
  public boolean hasRetiredKey(Map<String, Object> tree) {
    return !keysIn(
            tree, (map, key) -> map.size() > 2 && isMap(map) && isRetired(filter, map.name(), key))
        .isEmpty();
  }

  /** Whether a template in the tree has a leftover. */
  public boolean hasLeftover(Map<String, Object> tree) {
    return !keysIn(tree, (map, key) -> isMap(map) && isLeftover(map, key)).isEmpty();
  }

  /** Whether the map at the end of the steps has the key, in any item of the lists on the way. */
  private static boolean hasKey(@Nullable Object tree, List<Step> steps, String key) {
    if (steps.isEmpty()) {
      return Trees.map(tree).containsKey(key);
    }
    List<Step> rest = steps.subList(1, steps.size());
    return steps.get(0) instanceof Step.Field field
        ? hasKey(Trees.map(tree).get(field.name()), rest, key)
        : Trees.list(tree).stream().anyMatch(item -> hasKey(item, rest, key));
  }

  /** The labels that would be stamps if the selector did not use them. */
  public List<String> inSelector() {
    return selectorKeys().isEmpty()
        ? List.of()
        : selectorKeys().stream().filter(filter::isStampLabel).toList();
  }

  /** The keys of all stamps in the tree. */
  public Set<String> keysIn(Map<String, Object> tree) {
    return keysIn(tree, this::isStamp);
  }

  private static Set<String> keysIn(Map<String, Object> tree, BiPredicate<Path, String> test) {
    Set<String> keys = new TreeSet<>();
    collect(Path.ROOT, tree, test, keys);
    return keys;
  }

  private static void collect(
      Path path, @Nullable Object value, BiPredicate<Path, String> test, Set<String> keys) {
    if (Trees.isList(value)) {
      Path itemPath = path.child(new Step.Any());
      for (Object item : Trees.list(value)) {
        collect(itemPath, item, test, keys);
      }
      return;
    }
    boolean mayHoldStamps = isNamedLikeMap(path);
    for (var entry : Trees.map(value).entrySet()) {
      if (mayHoldStamps && test.test(path, entry.getKey())) {
        keys.add(entry.getKey());
      }
      if (Trees.isMap(entry.getValue()) || Trees.isList(entry.getValue())) {
        collect(path.field(entry.getKey()), entry.getValue(), test, keys);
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
  public boolean isMap(Path path) {
    return isNamedLikeMap(path)
        && (path.size() == 2
            || TEMPLATES.contains(path.parent().parent())
            || shapes == null
            || Stream.of(shapes).anyMatch(shape -> Shape.at(shape, path) != Shape.UNKNOWN));
  }

  private static boolean isNamedLikeMap(Path path) {
    return path.parent().name().equals("metadata") && MAPS.contains(path.name());
  }

  /** Whether children inherited this key under the first release, and no longer do. */
  public static boolean isRetired(MetadataFilter filter, String map, String key) {
    return !isInherited(filter, map, key) && isInherited(filter.frozenAt(1), map, key);
  }
}
