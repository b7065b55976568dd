package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One node of a FieldsV1 tree from managedFields. For example, this set has the container {@code
 * app} and its image:
 *
 * <pre>
 * {"f:containers": {"k:{\"name\":\"app\"}": {".": {}, "f:image": {}}}}
 * </pre>
 *
 * <p>The prefix {@code f:} names a field, {@code k:} a list item by its key, {@code v:} a member of
 * a set, and {@code i:} a position. The key {@code "."} means that the node itself is in the set
 * too.
 *
 * <p>This is a view that parses only what is asked for, so any method may throw {@link
 * IllegalArgumentException} if the tree is malformed.
 *
 * @param raw the node as the server wrote it; empty for a leaf, which may be a whole atomic value
 */
public record FieldSet(Map<String, Object> raw) {
  private static final String SELF = ".";

  /**
   * Up to this many keys, a linear search is quicker than building and hashing {@code "f:" + name}.
   */
  private static final int FEW = 8;

  /** The node of a field, or null if the set has nothing there. */
  public @Nullable FieldSet field(String name) {
    if (raw.size() > FEW) {
      Object node = raw.get("f:" + name);
      return node == null ? null : node(node);
    }
    for (var entry : raw.entrySet()) {
      String key = entry.getKey();
      if (key.length() == name.length() + 2 && key.endsWith(name) && key.startsWith("f:")) {
        return entry.getValue() == null ? null : node(entry.getValue());
      }
    }
    return null;
  }

  /** Whether the set has this field, with nothing beneath it. */
  public boolean hasLeaf(String name) {
    FieldSet field = field(name);
    return field != null && !field.hasChildren();
  }

  /** Whether the set names anything beneath this node. */
  public boolean hasChildren() {
    return childCount() > 0;
  }

  /** The number of direct children. */
  public int childCount() {
    int size = raw.size();
    return size > 0 && raw.containsKey(SELF) ? size - 1 : size;
  }

  /**
   * Whether this node is itself in the set, rather than only being the parent of something that is.
   */
  public boolean isMember() {
    return raw.isEmpty() || raw.containsKey(SELF);
  }

  /**
   * Visits the children. Item keys are parsed, because one key can be written as JSON in several
   * ways.
   */
  public void forEachChild(BiConsumer<Step, FieldSet> visitor) {
    for (var entry : raw.entrySet()) {
      Step step = step(entry.getKey());
      if (step != null) {
        visitor.accept(step, node(entry.getValue()));
      }
    }
  }

  /** The paths of all members, taking this node as the object's root. */
  public List<Path> paths() {
    List<Path> paths = new ArrayList<>();
    collect(Path.ROOT, paths);
    return paths;
  }

  /** The set of exactly these paths. */
  public static FieldSet of(Collection<Path> paths) {
    Map<String, Object> root = new LinkedHashMap<>();
    for (Path path : paths) {
      String[] keys = path.steps().stream().map(FieldSet::key).toArray(String[]::new);
      Trees.open(root, keys).put(SELF, Map.of());
    }
    markLeaves(root);
    return new FieldSet(root);
  }

  private void collect(Path path, List<Path> paths) {
    if (path.size() > Trees.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "a field set is deeper than " + Trees.MAX_DEPTH + " levels");
    }
    if (path.size() > 0 && isMember()) {
      paths.add(path);
    }
    forEachChild((step, child) -> child.collect(path.child(step), paths));
  }

  private static void markLeaves(Map<String, Object> node) {
    if (node.size() == 1 && node.containsKey(SELF)) {
      node.clear();
    }
    node.values().forEach(child -> markLeaves(Trees.map(child)));
  }

  private static FieldSet node(@Nullable Object value) {
    if (!Trees.isMap(value)) {
      throw new IllegalArgumentException("a node of a field set is not an object");
    }
    return new FieldSet(Trees.map(value));
  }

  private static @Nullable Step step(String key) {
    if (key.equals(SELF)) {
      return null;
    }
    if (key.length() < 2 || key.charAt(1) != ':') {
      throw new IllegalArgumentException("a key of a field set has no prefix");
    }
    String text = key.substring(2);
    return switch (key.charAt(0)) {
      case 'f' -> new Step.Field(text);
      case 'k' -> itemKey(text);
      case 'v' -> new Step.Member(Json.read(text));
      case 'i' -> index(Json.read(text));
      // The server skips prefixes that it does not know, too.
      default -> null;
    };
  }

  private static Step itemKey(String text) {
    // Nearly every key is one string without escapes, as in {"name":"proxy"}, and needs no parser.
    int colon = text.indexOf('"', 2) + 1;
    if (text.startsWith("{\"")
        && text.startsWith(":\"", colon)
        && text.indexOf('"', colon + 2) == text.length() - 2
        && text.endsWith("}")
        && text.indexOf('\\') < 0) {
      return new Step.Key(
          Collections.singletonMap(
              text.substring(2, colon - 1), text.substring(colon + 2, text.length() - 2)));
    }
    Map<String, Object> fields = Trees.map(Json.read(text));
    if (fields.isEmpty()) {
      throw new IllegalArgumentException("an item's key in a field set names no field");
    }
    return new Step.Key(fields);
  }

  private static Step index(@Nullable Object value) {
    if (!(value instanceof Long position) || position < 0 || position > 999_999_999) {
      throw new IllegalArgumentException("an index in a field set is not a position");
    }
    return new Step.Index(position.intValue());
  }

  private static String key(Step step) {
    if (step instanceof Step.Field field) {
      return "f:" + field.name();
    }
    if (step instanceof Step.Key key) {
      return "k:" + Json.write(new TreeMap<>(key.fields()));
    }
    if (step instanceof Step.Member member) {
      return "v:" + Json.write(member.value());
    }
    if (step instanceof Step.Index index) {
      return "i:" + index.position();
    }
    throw new IllegalArgumentException("a field set cannot hold a pattern");
  }
}
