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
 * A field of a custom resource that its CRD's schema allows, whether or not the user has set it. A
 * list item counts as a field too.
 *
 * @param parent null for the object itself
 * @param value what the user has set there, or null
 * @param optional whether the schema lets it be omitted; false for {@code spec} itself
 */
record SchemaField(
    @Nullable SchemaField parent,
    Path path,
    Map<String, Object> schema,
    @Nullable Object value,
    boolean optional) {
  private static final Set<String> UNEXPLORED_FIELDS =
      Set.of("apiVersion", "kind", "metadata", "status");

  /**
   * The fields worth exploring: all leaves, and the optional objects and lists that are set. Those
   * that are set come first, and then the others, shallowest first.
   */
  static List<SchemaField> allOf(Map<String, Object> object, Map<String, Object> schema) {
    return new SchemaField(null, Path.ROOT, schema, object, false)
        .children()
        .filter(field -> !UNEXPLORED_FIELDS.contains(field.path.name()))
        .flatMap(SchemaField::withDescendants)
        .filter(field -> field.isLeaf() || (field.isRemovable() && field.optional))
        .sorted(
            Comparator.comparing((SchemaField field) -> field.value == null)
                .thenComparing(field -> field.value == null ? field.path.size() : 0))
        .toList();
  }

  /**
   * Values other than the current one that the schema is likely to allow. Empty unless this is a
   * leaf.
   */
  List<Object> otherValues() {
    return isLeaf() ? SampleValues.alternatives(schema, value, path) : List.of();
  }

  /**
   * A copy of the whole object with this field set, or removed if the value is null. Missing
   * parents are created, with their required fields.
   */
  Map<String, Object> setTo(@Nullable Object newValue) {
    if (parent == null) {
      return Trees.map(newValue);
    }
    Object parentValue =
        parent.value == null
            ? SampleValues.minimal(parent.schema, parent.path)
            : Trees.copy(parent.value);
    if (path.steps().get(path.size() - 1) instanceof Step.Index index) {
      List<Object> items = Trees.list(parentValue);
      if (index.position() < items.size()) {
        items.remove(index.position());
      }
      if (newValue != null) {
        items.add(index.position(), newValue);
      }
    } else {
      Trees.map(parentValue).compute(path.name(), (name, old) -> newValue);
    }
    return parent.setTo(parentValue);
  }

  /** Whether this field is set, and either it or one of its ancestors is optional. */
  boolean isRemovable() {
    return value != null && parent != null && (optional || parent.isRemovable());
  }

  /**
   * A copy of the whole object without this field or, if it is required, without its nearest
   * optional ancestor.
   */
  Map<String, Object> removed() {
    return optional ? setTo(null) : requireNonNull(parent).removed();
  }

  private boolean isLeaf() {
    return children().findAny().isEmpty();
  }

  private Stream<SchemaField> withDescendants() {
    return Stream.concat(Stream.of(this), children().flatMap(SchemaField::withDescendants));
  }

  private Stream<SchemaField> children() {
    boolean untyped =
        !schema.containsKey("type") && !schema.containsKey("x-kubernetes-int-or-string");
    if ("array".equals(schema.get("type")) || (untyped && value instanceof List)) {
      return isAppended() ? Stream.empty() : items();
    }
    if (isAppended() || !("object".equals(schema.get("type")) || (untyped && Trees.isMap(value)))) {
      return Stream.empty();
    }
    Map<String, Object> properties = Trees.map(schema.get("properties"));
    Set<String> names = Trees.keys(Trees.map(value), properties);
    if (schema.containsKey("additionalProperties")
        || (properties.isEmpty() && schema.containsKey("x-kubernetes-preserve-unknown-fields"))) {
      names.add(SampleValues.newKey(path));
    }
    return names.stream()
        .map(
            name ->
                new SchemaField(
                    this,
                    path.field(name),
                    Trees.map(properties.getOrDefault(name, schema.get("additionalProperties"))),
                    Trees.get(value, name),
                    !Trees.list(schema.get("required")).contains(name)
                        && !path.field(name).equals(Path.of("spec"))));
  }

  /**
   * The list items to explore: the largest existing one, to represent all, and a new one at the
   * end.
   */
  private Stream<SchemaField> items() {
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
                new SchemaField(
                    this,
                    path.child(new Step.Index(i)),
                    Trees.map(schema.get("items")),
                    i < items.size() ? items.get(i) : null,
                    true));
  }

  /**
   * Whether this is a new item in a list that has others. Its fields are not explored, because
   * those of an existing item are.
   */
  private boolean isAppended() {
    return value == null && parent != null && !Trees.list(parent.value).isEmpty();
  }
}
