package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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
   * Where a container or a volume has a reference, and which field of the reference holds the name.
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
  private static final List<Place> IN_VOLUME =
      List.of(
          new Place(CONFIG_MAP, ".configMap", "name"),
          new Place(SECRET, ".secret", "secretName"),
          new Place(CONFIG_MAP, ".projected.sources[*].configMap", "name"),
          new Place(SECRET, ".projected.sources[*].secret", "name"));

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
   * How pods use a ConfigMap or Secret.
   *
   * @param keys the keys that their containers can see
   * @param volumeKeys the same, plus the keys that are in a volume but hidden by a subPath mount
   * @param required whether the pods cannot start without the object
   * @param requiredKeys the keys without which they cannot start
   * @param mounted whether they read it through a volume
   */
  public record Use(
      Predicate<String> keys,
      Predicate<String> volumeKeys,
      boolean required,
      Set<String> requiredKeys,
      boolean mounted) {
    /**
     * What pods lack in order to start, such as "the key "tls.crt" of Secret web"; null if nothing.
     *
     * @param name the input's name
     * @param has whether the object has a key; null if the object is missing
     */
    public @Nullable String lacking(String name, @Nullable Predicate<String> has) {
      if (has == null) {
        return required ? name.replace('/', ' ') : null;
      }
      List<String> missing = new ArrayList<>();
      for (String key : requiredKeys) {
        if (!has.test(key)) {
          missing.add(Text.value(key));
        }
      }
      return missing.isEmpty()
          ? null
          : "the key " + Text.list(missing, ", ") + " of " + name.replace('/', ' ');
    }

    Use and(Use other) {
      Set<String> both = new TreeSet<>(requiredKeys);
      both.addAll(other.requiredKeys);
      return new Use(
          keys.or(other.keys),
          volumeKeys.or(other.volumeKeys),
          required || other.required,
          both,
          mounted || other.mounted);
    }
  }

  private final Map<Reference, Use> found = new LinkedHashMap<>();

  private References() {}

  /** Each object that the pod template refers to, and how pods use it. */
  public static Map<Reference, Use> in(Map<String, Object> template) {
    Object spec = template.get("spec");
    return in(spec, containersOf(spec), true);
  }

  /** The init containers and the containers in a pod's spec. */
  static List<Object> containersOf(@Nullable Object spec) {
    return Stream.of("initContainers", "containers")
        .flatMap(list -> Trees.list(Trees.get(spec, list)).stream())
        .toList();
  }

  /**
   * The objects that these containers of a pod refer to.
   *
   * @param includeUnmounted whether to count a volume that none of them mounts. A container that a
   *     webhook injects may mount it
   */
  static Map<Reference, Use> in(
      @Nullable Object spec, List<Object> containers, boolean includeUnmounted) {
    References references = new References();
    Map<Object, List<String>> subPaths = new HashMap<>();
    for (Object container : containers) {
      references.search(container, IN_CONTAINER, null);
      for (Object mount : Trees.list(Trees.get(container, "volumeMounts"))) {
        subPaths
            .computeIfAbsent(String.valueOf(Trees.get(mount, "name")), unused -> new ArrayList<>())
            .add(Objects.toString(Trees.get(mount, "subPath"), ""));
      }
    }
    for (Object volume : Trees.list(Trees.get(spec, "volumes"))) {
      List<String> mounts = subPaths.get(String.valueOf(Trees.get(volume, "name")));
      if (mounts != null || includeUnmounted) {
        references.search(volume, IN_VOLUME, requireNonNullElse(mounts, List.of("")));
      }
    }
    return references.found;
  }

  /** The objects that a workload or a bare pod refers to; empty for any other object. */
  public static Map<Reference, Use> of(Map<String, Object> object) {
    return in(Trees.map(requireNonNullElse(PodTemplates.find(object), Path.ROOT).valueIn(object)));
  }

  /**
   * Collects the references in one container or volume.
   *
   * @param subPaths the subPath of each mount of the volume, with empty text for a mount of the
   *     whole volume; null for a container
   */
  private void search(Object root, List<Place> places, @Nullable List<String> subPaths) {
    for (Place place : places) {
      place
          .path()
          .valuesIn(root)
          .forEach(
              reference -> {
                if (Trees.get(reference, place.nameField()) instanceof String name
                    && !name.isEmpty()) {
                  found.merge(
                      new Reference(place.kind(), name), useOf(reference, subPaths), Use::and);
                }
              });
    }
  }

  private static Use useOf(Object reference, @Nullable List<String> subPaths) {
    Set<String> named = new TreeSet<>();
    Set<String> visible = new HashSet<>();
    for (Object item :
        Trees.get(reference, "key") == null
            ? Trees.list(Trees.get(reference, "items"))
            : List.of(reference)) {
      if (Trees.get(item, "key") instanceof String key) {
        named.add(key);
        if (isVisible(subPaths, Objects.toString(Trees.get(item, "path"), key))) {
          visible.add(key);
        }
      }
    }
    boolean required = !Boolean.TRUE.equals(Trees.get(reference, "optional"));
    return new Use(
        key -> named.isEmpty() ? isVisible(subPaths, key) : visible.contains(key),
        key -> named.isEmpty() || named.contains(key),
        required,
        required ? named : Set.of(),
        subPaths != null);
  }

  /**
   * Whether any of the mounts shows the file. A subPath that starts with two dots, such as {@code
   * ..data}, leads into the kubelet's own folder, which holds every file.
   */
  private static boolean isVisible(@Nullable List<String> subPaths, String file) {
    return subPaths == null
        || subPaths.contains("")
        || subPaths.stream()
            .anyMatch(
                subPath ->
                    subPath.startsWith("..") || normalized(file).startsWith(normalized(subPath)));
  }

  /** The path with one slash after each name, so that a folder is a prefix of its files. */
  private static String normalized(String path) {
    return Stream.of(path.split("/", -1))
        .filter(name -> !name.isEmpty() && !name.equals("."))
        .map(name -> name + "/")
        .collect(Collectors.joining());
  }
}
