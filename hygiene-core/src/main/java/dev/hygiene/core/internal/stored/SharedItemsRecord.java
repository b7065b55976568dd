package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The annotation that records which items of an object's shared lists are ours.
 *
 * <p>Version 1 is {@code v1:} and a JSON object that maps the {@linkplain #nameOf name of each
 * list} to our items. An item is the {@linkplain #digestsOf digests of its values}, sorted and
 * joined by spaces. A ServiceAccount in which our only pull secret is {@code {name: ours}} has:
 *
 * <pre>
 * hygiene.dev/shared-items-02781ae6: v1:{".imagePullSecrets":["c5e716410571"]}
 * </pre>
 *
 * <p>Records are stored on clusters. If a name or digest changed, we would no longer recognise our
 * own items, and would never remove them.
 *
 * <p>Release 0.2 first stored version 1. Fixtures: {@code shared-items}, of 0.2.0 and 0.3.0.
 */
public final class SharedItemsRecord {
  /** The start of the annotation's key. A digest of the field manager's name follows it. */
  public static final String KEY = "hygiene.dev/shared-items-";

  private static final String VERSION_1 = "v1:";
  private static final int DIGEST_BYTES = 6;

  private SharedItemsRecord() {}

  /** The path of a field manager's record. */
  public static Path annotationOf(String manager) {
    return Encoding.annotationOf(KEY, manager);
  }

  /**
   * Our items, by the name of their list. A record that is missing, malformed or of an unknown
   * version has no items, so that nothing is removed because of it.
   */
  public static Map<String, List<Set<String>>> parse(@Nullable Object annotation) {
    if (!(annotation instanceof String text && text.startsWith(VERSION_1))) {
      return Map.of();
    }
    try {
      Map<String, List<Set<String>>> lists = new HashMap<>();
      Trees.map(Json.read(text.substring(VERSION_1.length())))
          .forEach(
              (name, items) ->
                  lists.put(
                      name, Trees.list(items).stream().map(SharedItemsRecord::parseItem).toList()));
      return lists;
    } catch (IllegalArgumentException malformed) {
      return Map.of();
    }
  }

  /** The annotation's value for these items. */
  public static String format(Map<String, List<Set<String>>> lists) {
    Map<String, Object> json = new TreeMap<>();
    lists.forEach(
        (name, items) ->
            json.put(name, items.stream().map(item -> String.join(" ", item)).toList()));
    return VERSION_1 + Json.write(json);
  }

  /**
   * The name of the list at a path, such as {@code .spec.containers[app].env}. An enclosing item is
   * given by its {@code name} field, not by its key, because keys are known only from
   * managedFields, which a new object does not have yet.
   */
  public static String nameOf(Path path, Map<String, Object> object) {
    if (path.size() == 0) {
      return "";
    }
    String step =
        path.name().isEmpty()
            ? "[" + Objects.toString(Trees.get(path.valueIn(object), "name"), "") + "]"
            : "." + path.name();
    return nameOf(path.parent(), object) + step;
  }

  /**
   * A sorted set with one digest for each scalar or empty value in an item, together with its path.
   * An item to which the server has added a default thus has a superset of the original's digests.
   *
   * @param ordered whether the order of lists inside the item counts, as it does in a record
   */
  public static Set<String> digestsOf(@Nullable Object item, boolean ordered) {
    Set<String> digests = new TreeSet<>();
    collect(List.of(), item, ordered, digests);
    return digests;
  }

  private static void collect(
      List<Object> steps, @Nullable Object value, boolean ordered, Set<String> digests) {
    Trees.map(value).forEach((name, part) -> collect(List.of(steps, name), part, ordered, digests));
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      collect(List.of(steps, ordered ? i : 0), items.get(i), ordered, digests);
    }
    if (Trees.map(value).isEmpty() && items.isEmpty()) {
      digests.add(Encoding.hex(Arrays.asList(steps, value), DIGEST_BYTES));
    }
  }

  private static Set<String> parseItem(@Nullable Object item) {
    return new TreeSet<>(List.of(String.valueOf(item).split(" ", -1)));
  }
}
