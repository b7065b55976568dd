package dev.hygiene.core.internal.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ConfigMaps and Secrets that pods read: through env, envFrom, volumes and projected
 * volumes.
 */
public final class References {
  private static final String CONFIG_MAP = "ConfigMap";
  private static final String SECRET = "Secret";

  /**
   * Where a reference stands within a container or a pod's spec, and which field of it holds the
   * name.
   */
  private record Place(String kind, Path path, String nameField) {
    Place(String kind, String path, String nameField) {
      this(kind, Path.parse(path), nameField);
    }
  }

  private static final List<Place> IN_CONTAINER =
      List.of(
          new Place(CONFIG_MAP, ".env[*].valueFrom.configMapKeyRef", "name"),
          new Place(SECRET, ".env[*].valueFrom.secretKeyRef", "name"),
          new Place(CONFIG_MAP, ".envFrom[*].configMapRef", "name"),
          new Place(SECRET, ".envFrom[*].secretRef", "name"));
  private static final List<Place> IN_SPEC =
      List.of(
          new Place(CONFIG_MAP, ".volumes[*].configMap", "name"),
          new Place(SECRET, ".volumes[*].secret", "secretName"),
          new Place(CONFIG_MAP, ".volumes[*].projected.sources[*].configMap", "name"),
          new Place(SECRET, ".volumes[*].projected.sources[*].secret", "name"));

  /** A ConfigMap or Secret in the pod's namespace. */
  public record Reference(String kind, String name) {
    /** The name of its input in a restart hash. */
    public String inputName() {
      return kind + "/" + name;
    }

    /** The object, for pods in this namespace. */
    public ObjectRef in(String namespace) {
      return new ObjectRef("v1", kind, namespace, name);
    }
  }

  /**
   * How pods use an object.
   *
   * @param keys those that they see
   * @param required whether they cannot start without it
   */
  public record Use(Predicate<String> keys, boolean required) {}

  private final Map<Reference, Use> found = new LinkedHashMap<>();

  private References() {}

  /** Each object that the pod template refers to, and how pods use it. */
  public static Map<Reference, Use> in(Map<String, Object> template) {
    References references = new References();
    Object spec = template.get("spec");
    for (String list : List.of("initContainers", "containers")) {
      Trees.list(Trees.get(spec, list))
          .forEach(container -> references.search(container, IN_CONTAINER));
    }
    references.search(spec, IN_SPEC);
    return references.found;
  }

  /** The same for a workload or a bare pod; empty for any other object. */
  public static Map<Reference, Use> of(Map<String, Object> object) {
    return in(Trees.map(requireNonNullElse(PodTemplates.find(object), Path.ROOT).valueIn(object)));
  }

  private void search(@Nullable Object root, List<Place> places) {
    for (Place place : places) {
      place.path().valuesIn(root).forEach(reference -> add(place, Trees.map(reference)));
    }
  }

  private void add(Place place, Map<String, Object> reference) {
    if (reference.get(place.nameField()) instanceof String name && !name.isEmpty()) {
      Set<Object> keys =
          Stream.concat(Stream.of(reference), Trees.list(reference.get("items")).stream())
              .flatMap(item -> Stream.ofNullable(Trees.get(item, "key")))
              .collect(Collectors.toSet());
      found.merge(
          new Reference(place.kind(), name),
          new Use(
              key -> keys.isEmpty() || keys.contains(key),
              !Boolean.TRUE.equals(reference.get("optional"))),
          (one, other) -> new Use(one.keys.or(other.keys), one.required || other.required));
    }
  }
}
