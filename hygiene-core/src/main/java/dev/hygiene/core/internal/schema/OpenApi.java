package dev.hygiene.core.internal.schema;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schemas in the OpenAPI v3 document of one group and version. To save memory, it keeps
 * only the fields that lead to a default or to a template's metadata. The server stores all others
 * as they are sent.
 */
public final class OpenApi {
  private static final String KIND = "x-kubernetes-group-version-kind";
  private static final String METADATA = "metadata";
  private static final String OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
  private static final Shape.Field LABELS_OR_ANNOTATIONS =
      Shape.Field.asSent(Shape.asSentMapOf(Shape.UNKNOWN));

  private final String apiVersion;
  private final Shape.Field objectMeta;
  private final Map<String, Schema> schemas = new HashMap<>();
  private int size;

  private OpenApi(String apiVersion, Shape.Field objectMeta) {
    this.apiVersion = apiVersion;
    this.objectMeta = objectMeta;
  }

  /**
   * Reads a document, and ignores any malformed part.
   *
   * @param objectMeta the shape of an object's own metadata, which follows the built-in rules in
   *     every kind
   */
  public static OpenApi read(
      Map<String, Object> document, String apiVersion, Shape.Field objectMeta) {
    OpenApi api = new OpenApi(apiVersion, objectMeta);
    Set<String> withStatus = new HashSet<>();
    Trees.map(document.get("paths"))
        .forEach(
            (path, operations) -> {
              if (path.endsWith("/{name}/status")) {
                api.kindIn(Trees.get(operations, "get", KIND)).ifPresent(withStatus::add);
              }
            });
    for (Object node : Trees.map(Trees.get(document, "components", "schemas")).values()) {
      for (Object name : Trees.list(Trees.get(node, KIND))) {
        api.kindIn(name).ifPresent(kind -> api.add(kind, node, withStatus.contains(kind)));
      }
    }
    return api;
  }

  /** The schemas by kind. */
  public Map<String, Schema> schemas() {
    return schemas;
  }

  /** The number of fields in all the schemas, as a measure of their memory. */
  public int size() {
    return size;
  }

  private Optional<String> kindIn(@Nullable Object name) {
    Object group = Trees.get(name, "group");
    String found = ("".equals(group) ? "" : group + "/") + Trees.get(name, "version");
    return found.equals(apiVersion) && Trees.get(name, "kind") instanceof String kind
        ? Optional.of(kind)
        : Optional.empty();
  }

  private void add(String kind, Object node, boolean hasStatus) {
    Map<String, Shape.Field> fields = fields(node);
    fields.put(METADATA, objectMeta);
    Set<Path> closed =
        Stamps.TEMPLATES.stream()
            .filter(place -> !mayStore(node, place.field(METADATA).field("annotations")))
            .collect(toSet());
    schemas.put(
        kind, new Schema(struct(fields, List.of()), hasStatus, closed, reports(node, hasStatus)));
  }

  private static Schema.Reports reports(Object root, boolean hasSubresource) {
    Object status = Trees.get(root, "properties", "status");
    if (Trees.get(status, "properties", "conditions") != null) {
      return Schema.Reports.CONDITIONS;
    }
    return status != null || hasSubresource ? Schema.Reports.STATUS : Schema.Reports.NOTHING;
  }

  /**
   * Whether the server may store a value at this path. False if it is certain to prune or refuse
   * it.
   */
  private static boolean mayStore(Object root, Path path) {
    Map<String, Object> node = Trees.map(root);
    for (int depth = 1; depth <= path.size(); depth++) {
      Object field = Trees.get(node, "properties", path.prefix(depth).name());
      if (field == null || node.containsKey("x-kubernetes-embedded-resource")) {
        return Stream.of(
                "x-kubernetes-preserve-unknown-fields",
                "x-kubernetes-embedded-resource",
                "additionalProperties",
                "allOf",
                "$ref")
            .anyMatch(node::containsKey);
      }
      node = Trees.map(field);
    }
    return true;
  }

  /**
   * The shape of a value.
   *
   * @param keys if it is an item of a keyed list, the list's keys
   */
  private Shape shape(@Nullable Object schema, List<Object> keys) {
    Map<String, Object> node = Trees.map(schema);
    if (node.containsKey("items")) {
      Shape item = shape(node.get("items"), Trees.list(node.get("x-kubernetes-list-map-keys")));
      return item == Shape.UNKNOWN ? item : Shape.listOf(item);
    }
    if (Trees.isMap(node.get("additionalProperties"))) {
      Shape value = shape(node.get("additionalProperties"), List.of());
      return value == Shape.UNKNOWN ? value : Shape.asSentMapOf(value);
    }
    Map<String, Shape.Field> fields = fields(node);
    return fields.isEmpty() ? Shape.UNKNOWN : struct(fields, keys);
  }

  private Map<String, Shape.Field> fields(@Nullable Object struct) {
    Map<String, Shape.Field> fields = new HashMap<>();
    Trees.map(Trees.get(struct, "properties"))
        .forEach(
            (name, node) -> {
              Shape shape = name.equals(METADATA) ? metadata(node) : shape(node, List.of());
              Object value = Trees.get(node, "default");
              if (value != null) {
                boolean nullable = Boolean.TRUE.equals(Trees.get(node, "nullable"));
                fields.put(
                    name,
                    new Shape.Field(shape, false, List.of(DefaultRule.always(value)), nullable));
              } else if (shape != Shape.UNKNOWN) {
                fields.put(name, Shape.Field.asSent(shape));
              }
            });
    return fields;
  }

  /**
   * A field named {@code metadata} is a template's metadata if it declares labels or annotations.
   */
  private Shape metadata(@Nullable Object node) {
    if (Trees.list(Trees.get(node, "allOf")).stream()
        .anyMatch(part -> String.valueOf(Trees.get(part, "$ref")).endsWith(OBJECT_META))) {
      return objectMeta.shape();
    }
    Map<String, Shape.Field> fields = fields(node);
    for (String map : Stamps.MAPS) {
      if (Trees.get(node, "properties", map) != null) {
        fields.putIfAbsent(map, LABELS_OR_ANNOTATIONS);
      }
    }
    return fields.isEmpty() ? shape(node, List.of()) : struct(fields, List.of());
  }

  private Shape struct(Map<String, Shape.Field> fields, List<Object> keys) {
    size += fields.size();
    Function<String, Shape.Field> byName = name -> fields.getOrDefault(name, Shape.Field.AS_SENT);
    return Shape.object(
        byName,
        keys.stream()
            .map(String::valueOf)
            .filter(key -> !byName.apply(key).keepsNull())
            .map(key -> new Relation(Relation.Kind.KEY, List.of(key), List.of(), List.of()))
            .toList());
  }
}
