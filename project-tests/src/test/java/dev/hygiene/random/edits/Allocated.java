package dev.hygiene.random.edits;

import static java.util.Objects.requireNonNull;

import dev.hygiene.random.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that the server allocates, and that therefore differ between any two objects. */
final class Allocated {
  private static final List<String> ADDRESSES = List.of("clusterIP", "clusterIPs");
  private static final List<String> OF_SERVICE =
      List.of("ipFamilies", "ipFamilyPolicy", "healthCheckNodePort");
  private static final List<String> JOB_LABELS =
      List.of(
          "batch.kubernetes.io/controller-uid",
          "batch.kubernetes.io/job-name",
          "controller-uid",
          "job-name");

  private Allocated() {}

  /** A copy of the spec without the allocated values. */
  static Map<String, Object> without(Map<String, Object> spec) {
    Map<String, Object> copy = Trees.copyMap(spec);
    for (List<String> path : paths(spec)) {
      parent(copy, path).remove(path.get(path.size() - 1));
    }
    ports(copy).forEach(port -> port.remove("nodePort"));
    return copy;
  }

  /**
   * The spec of a fresh object, with the stored object's allocated values in place of its own. Node
   * ports are left out, because the server carries them over in an update.
   */
  static Map<String, Object> carriedOver(Map<String, Object> stored, Map<String, Object> fresh) {
    Map<String, Object> copy = without(fresh);
    for (List<String> path : shared(stored, fresh)) {
      parent(copy, path).put(path.get(path.size() - 1), requireNonNull(at(stored, path)));
    }
    return copy;
  }

  /** Finds the allocated values that changed in the edit, though a fresh object needs them too. */
  static List<Fault> lost(
      Map<String, Object> before, Map<String, Object> after, Map<String, Object> fresh) {
    String what = "an allocated value did not stay";
    List<Fault> faults = new ArrayList<>();
    for (List<String> path : shared(before, fresh)) {
      if (!Objects.equals(at(before, path), at(after, path))) {
        faults.add(
            Fault.of(what, ".spec." + String.join(".", path), at(before, path), at(after, path)));
      }
    }
    if (!nodePorts(ports(fresh)).isEmpty()) {
      List<Object> kept = nodePorts(ports(after));
      for (Map<String, Object> port : ports(after)) {
        List<Object> earlier =
            nodePorts(ports(before).stream().filter(old -> isSame(old, port)).toList());
        if (!earlier.isEmpty() && earlier.stream().noneMatch(kept::contains)) {
          faults.add(Fault.of(what, ".spec.ports[*].nodePort", earlier, port.get("nodePort")));
        }
      }
    }
    return faults;
  }

  /**
   * Server-side apply identifies a port by its number and protocol, and the node port allocator by
   * its name.
   */
  private static boolean isSame(Map<String, Object> one, Map<String, Object> other) {
    return Objects.equals(one.get("name"), other.get("name"))
        || Stream.of("port", "protocol")
            .allMatch(key -> Objects.equals(one.get(key), other.get(key)));
  }

  private static List<List<String>> shared(Map<String, Object> one, Map<String, Object> other) {
    return paths(one).stream().filter(paths(other)::contains).toList();
  }

  private static List<List<String>> paths(Map<String, Object> spec) {
    List<List<String>> paths = new ArrayList<>();
    OF_SERVICE.forEach(field -> paths.add(List.of(field)));
    if (!"None".equals(spec.get("clusterIP"))) {
      ADDRESSES.forEach(field -> paths.add(List.of(field)));
    }
    if (Trees.get(spec, "selector", "matchLabels", JOB_LABELS.get(0)) != null) {
      paths.add(List.of("selector"));
      JOB_LABELS.forEach(label -> paths.add(List.of("template", "metadata", "labels", label)));
    }
    return paths.stream().filter(path -> at(spec, path) != null).toList();
  }

  private static List<Map<String, Object>> ports(Map<String, Object> spec) {
    return Trees.list(spec.get("ports")).stream().map(Trees::map).toList();
  }

  private static List<Object> nodePorts(List<Map<String, Object>> ports) {
    return ports.stream().flatMap(port -> Stream.ofNullable(port.get("nodePort"))).toList();
  }

  private static @Nullable Object at(Map<String, Object> spec, List<String> path) {
    return Trees.get(spec, path.toArray(String[]::new));
  }

  private static Map<String, Object> parent(Map<String, Object> spec, List<String> path) {
    return Trees.open(spec, path.subList(0, path.size() - 1).toArray(String[]::new));
  }
}
