package dev.hygiene.test.check;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.stored.BaselineNotes;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Workload;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects of a scenario at one moment, normalised so that two runs can be compared. Uids,
 * creation times, the notes in a restart baseline and the status of children are dropped, owner
 * references are reduced to kinds and names, and conditions are keyed by type.
 *
 * @param userObjects the objects that the user applied, each as {@code Kind/name}
 */
record ClusterState(Map<ClusterState.Key, Map<String, Object>> objects, Set<String> userObjects) {
  record Key(String kind, String namespace, String name) {
    static Key of(Map<String, Object> object) {
      return new Key(
          String.valueOf(object.get("kind")),
          Objects.toString(Trees.get(object, "metadata", "namespace"), ""),
          String.valueOf(Trees.get(object, "metadata", "name")));
    }

    @Override
    public String toString() {
      return kind + "/" + name;
    }
  }

  /**
   * A difference in one object. At the root path, it means that only one of the states has the
   * object.
   */
  record Delta(Key key, Difference difference) {
    Path path() {
      return difference.path();
    }

    boolean isWholeObject() {
      return path().equals(Path.ROOT);
    }

    boolean overlaps(Delta other) {
      return key.equals(other.key) && (path().covers(other.path()) || other.path().covers(path()));
    }
  }

  static ClusterState of(List<Map<String, Object>> objects, List<Map<String, Object>> manifests) {
    Set<String> userObjects =
        manifests.stream().map(manifest -> Key.of(manifest).toString()).collect(Collectors.toSet());
    Map<Key, Map<String, Object>> byKey = new LinkedHashMap<>();
    for (Map<String, Object> object : objects) {
      Key key = Key.of(object);
      Map<String, Object> metadata = Trees.open(object, "metadata");
      metadata.keySet().removeAll(Set.of("uid", "creationTimestamp"));
      // The notes say how the present state was reached, such as by whose edit.
      if (Trees.get(metadata, "annotations", RestartFormat.INPUTS) instanceof String baseline) {
        Trees.open(metadata, "annotations")
            .put(RestartFormat.INPUTS, BaselineNotes.strip(baseline));
      }
      metadata.computeIfPresent(
          "ownerReferences",
          (name, owners) ->
              Trees.list(owners).stream()
                  .map(owner -> Trees.get(owner, "kind") + "/" + Trees.get(owner, "name"))
                  .sorted()
                  .collect(joining(",")));
      if (!userObjects.contains(key.toString())) {
        object.remove("status");
      } else if (Trees.get(object, "status", "conditions") instanceof List<?> conditions) {
        Map<String, Object> byType = new TreeMap<>();
        conditions.forEach(
            condition -> byType.put(String.valueOf(Trees.get(condition, "type")), condition));
        Trees.open(object, "status").put("conditions", byType);
      }
      byKey.put(key, object);
    }
    return new ClusterState(byKey, userObjects);
  }

  /** This state without the user's objects. */
  ClusterState children() {
    Map<Key, Map<String, Object>> children = new LinkedHashMap<>(objects);
    children.keySet().removeIf(this::isUsers);
    return new ClusterState(children, userObjects);
  }

  boolean isUsers(Key key) {
    return userObjects.contains(key.toString());
  }

  /** Whether there is an object of this kind and name. */
  boolean has(String object) {
    return objects.keySet().stream().map(Key::toString).anyMatch(object::equals);
  }

  /** The operator's workloads whose pods keep running. */
  Map<Key, Workload> runningChildren() {
    Map<Key, Workload> running = new LinkedHashMap<>();
    children()
        .objects
        .forEach(
            (key, object) ->
                Workload.of(object)
                    .filter(Workload::isRunning)
                    .ifPresent(it -> running.put(key, it)));
    return running;
  }

  /** Whether the pods of a running child can see this key of a ConfigMap or Secret. */
  boolean isRead(Key config, String key) {
    return runningChildren().entrySet().stream()
        .filter(workload -> workload.getKey().namespace().equals(config.namespace()))
        .anyMatch(workload -> workload.getValue().reads(config.toString(), key));
  }

  Map<String, Object> dataOf(Key config) {
    return dataIn(get(config));
  }

  /** The keys of a ConfigMap or Secret, with their values as they are written. Otherwise none. */
  static Map<String, Object> dataIn(Map<String, Object> object) {
    Map<String, Object> data = new TreeMap<>();
    if ("v1".equals(object.get("apiVersion"))) {
      Stream.of("data", "binaryData", "stringData")
          .forEach(field -> data.putAll(Trees.map(object.get(field))));
    }
    return data;
  }

  /** The object, or an empty map if it does not exist. */
  Map<String, Object> get(Key key) {
    return objects.getOrDefault(key, Map.of());
  }

  List<Delta> differencesTo(ClusterState other) {
    return Stream.concat(objects.keySet().stream(), other.objects.keySet().stream())
        .distinct()
        .flatMap(
            key ->
                differences(get(key), other.get(key)).stream()
                    .map(difference -> new Delta(key, difference)))
        .toList();
  }

  private static List<Difference> differences(Map<String, Object> one, Map<String, Object> other) {
    return one.isEmpty() || other.isEmpty()
        ? List.of(Difference.at(Path.ROOT, one.isEmpty() ? Change.Kind.ADDED : Change.Kind.REMOVED))
        : Diff.between(one, other);
  }

  /**
   * A line for a finding: the object, the field, the problem and, if {@code managedFields} tell,
   * who wrote the field. It never shows the value.
   */
  String describe(Key key, Path path, String problem) {
    List<ManagedEntry> entries = Diff.entries(get(key));
    List<ManagedEntry> owners = OwnerIndex.of(entries).owners(path);
    String writers =
        (owners.isEmpty() ? entries : owners)
            .stream()
                .filter(
                    entry -> entry.subresource().equals("status") == Path.of("status").covers(path))
                .map(ManagedEntry::manager)
                .distinct()
                .collect(joining(", "));
    return key
        + (path.equals(Path.ROOT) ? "" : " " + path)
        + " "
        + problem
        + (writers.isEmpty() ? "" : " (written by " + writers + ")");
  }
}
