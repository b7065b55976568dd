package dev.hygiene.test.check;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a custom resource that its schema allows, whether or not the user has set it.
 *
 * @param parent null for the object itself
 * @param value what the user has set there, or null
 */
record Field(
    @Nullable Field parent,
    Path path,
    Map<String, Object> schema,
    @Nullable Object value,
    boolean optional) {
  private static final Set<String> ENVELOPE = Set.of("apiVersion", "kind", "metadata", "status");

  /** The fields of an object: those that are set come first, and then those nearest to the top. */
  static List<Field> allOf(Map<String, Object> object, Map<String, Object> schema) {
    return new Field(null, Path.ROOT, schema, object, false)
        .children()
        .filter(field -> !ENVELOPE.contains(field.path.name()))
        .flatMap(Field::withDescendants)
        .filter(field -> field.isLeaf() || (field.isRemovable() && field.optional))
        .sorted(
            Comparator.comparing((Field field) -> field.value == null)
                .thenComparing(field -> field.value == null ? field.path.size() : 0))
        .toList();
  }

  /** Values that the schema may allow, other than the current one. */
  List<Object> otherValues() {
    return isLeaf() ? Values.other(schema, value, path) : List.of();
  }

  /** The whole object with this field set. What has to be there around it is added. */
  Map<String, Object> setTo(@Nullable Object newValue) {
    if (parent == null) {
      return Trees.map(newValue);
    }
    Object holder =
        parent.value == null ? Values.least(parent.schema, parent.path) : Trees.copy(parent.value);
    if (path.steps().get(path.size() - 1) instanceof Step.Index index) {
      List<Object> items = Trees.list(holder);
      if (index.position() < items.size()) {
        items.remove(index.position());
      }
      if (newValue != null) {
        items.add(index.position(), newValue);
      }
    } else {
      Trees.map(holder).compute(path.name(), (name, old) -> newValue);
    }
    return parent.setTo(holder);
  }

  /** Whether it is set, and it or something around it is optional. The whole spec is not. */
  boolean isRemovable() {
    return value != null && parent != null && (optional || parent.isRemovable());
  }

  /** The whole object without this field, or without the least that has to go with it. */
  Map<String, Object> removed() {
    return optional ? setTo(null) : requireNonNull(parent).removed();
  }

  private boolean isLeaf() {
    return children().findAny().isEmpty();
  }

  private Stream<Field> withDescendants() {
    return Stream.concat(Stream.of(this), children().flatMap(Field::withDescendants));
  }

  private Stream<Field> children() {
    boolean free = !schema.containsKey("type") && !schema.containsKey("x-kubernetes-int-or-string");
    if ("array".equals(schema.get("type")) || (free && value instanceof List)) {
      return isAppended() ? Stream.empty() : items();
    }
    if (isAppended() || !("object".equals(schema.get("type")) || (free && Trees.isMap(value)))) {
      return Stream.empty();
    }
    Map<String, Object> properties = Trees.map(schema.get("properties"));
    Set<String> names = Trees.keys(Trees.map(value), properties);
    if (schema.containsKey("additionalProperties")
        || (properties.isEmpty() && schema.containsKey("x-kubernetes-preserve-unknown-fields"))) {
      names.add(Values.newKey(path));
    }
    return names.stream()
        .map(
            name ->
                new Field(
                    this,
                    path.field(name),
                    Trees.map(properties.getOrDefault(name, schema.get("additionalProperties"))),
                    Trees.get(value, name),
                    !Trees.list(schema.get("required")).contains(name)
                        && !path.field(name).equals(Path.of("spec"))));
  }

  /** The fullest item stands for all, and a new one is added at the end. */
  private Stream<Field> items() {
    List<Object> items = Trees.list(value);
    return IntStream.concat(
            IntStream.range(0, items.size())
                .boxed()
                .max(Comparator.comparing(i -> Json.write(items.get(i)).length()))
                .stream()
                .mapToInt(i -> i),
            IntStream.of(items.size()))
        .mapToObj(
            i ->
                new Field(
                    this,
                    path.child(new Step.Index(i)),
                    Trees.map(schema.get("items")),
                    i < items.size() ? items.get(i) : null,
                    true));
  }

  /** Whether this is a new item after others, whose fields have been tried on one of those. */
  private boolean isAppended() {
    return value == null && parent != null && !Trees.list(parent.value).isEmpty();
  }
}
