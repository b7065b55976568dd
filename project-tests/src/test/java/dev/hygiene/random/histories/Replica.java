package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.watch.ObjectCache;
import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One replica of the operator in a {@link DeletionRun}, with informers that lag independently. */
final class Replica {
  private final DeletionCluster cluster;
  private final InformerStore store;
  private final Function<List<ObjectCache>, Hygiene> start;
  private final Map<String, Informer> informers = new TreeMap<>();
  private Hygiene hygiene;

  Replica(
      DeletionCluster cluster, InformerStore store, Function<List<ObjectCache>, Hygiene> start) {
    this.cluster = cluster;
    this.store = store;
    this.start = start;
    cluster.all.forEach(object -> informers.computeIfAbsent(object.collection(), Informer::new));
    this.hygiene = started();
  }

  void restart() {
    catchUp(informer -> true);
    hygiene = started();
  }

  /** Delivers all pending events to the informers whose index the predicate accepts. */
  void catchUp(IntPredicate chosen) {
    int place = 0;
    for (Informer informer : informers.values()) {
      if (chosen.test(place++)) {
        informer.catchUp();
      }
    }
  }

  void catchUpWithOwner() {
    informerOf(cluster.owner).catchUp();
  }

  /** The owner's spec as the informer has it; empty if it has no owner. */
  Map<String, Object> spec() {
    return Trees.map(treeOf(cached(cluster.owner)).get("spec"));
  }

  /**
   * The versions of a child that a pass may see, from the informer's to the stored one. An empty
   * map means that it did not exist.
   */
  List<Map<String, Object>> mayHaveSeen(TrackedObject child) {
    if (store == InformerStore.NONE) {
      return List.of(child.tree());
    }
    return Stream.concat(
            Stream.of(treeOf(cached(child))),
            informerOf(child).pending().stream()
                .filter(event -> event.object().equals(child))
                .map(event -> treeOf(event.json().orElse(null))))
        .toList();
  }

  /** Reconciles the owner as the informer has it, if it has one. */
  void reconcile() {
    String json = cached(cluster.owner);
    if (json != null
        && cluster.parse(json, InformerStore.WHOLE) instanceof GenericKubernetesResource owner
        && !owner.isMarkedForDeletion()) {
      HasMetadata password = cluster.newSecret(cluster.password);
      password.addOwnerReference(owner).setController(true);
      hygiene.applyIfAbsent(password, null);
      hygiene.applyChildren(owner, cluster.listFor(spec()));
    }
  }

  private Informer informerOf(TrackedObject object) {
    return requireNonNull(informers.get(object.collection()));
  }

  private @Nullable String cached(TrackedObject object) {
    return informerOf(object).objects.get(object.name());
  }

  private static Map<String, Object> treeOf(@Nullable String json) {
    return json == null ? Map.of() : Trees.map(Json.read(json));
  }

  private Hygiene started() {
    return start.apply(store == InformerStore.NONE ? List.of() : List.copyOf(informers.values()));
  }

  private final class Informer implements ObjectCache {
    private final String collection;
    private final Map<String, String> objects = new HashMap<>();
    private int delivered;
    private String version = "0";

    Informer(String collection) {
      this.collection = collection;
    }

    List<DeletionCluster.Event> pending() {
      List<DeletionCluster.Event> events = cluster.eventsOf(collection);
      return events.subList(delivered, events.size());
    }

    void catchUp() {
      for (DeletionCluster.Event event : pending()) {
        objects.compute(event.object().name(), (name, old) -> event.json().orElse(null));
        version = event.version().isEmpty() ? version : event.version();
        delivered++;
      }
    }

    @Override
    public boolean watches(String apiVersion, String kind) {
      return TrackedObject.holds(collection, kind);
    }

    @Override
    public @Nullable HasMetadata get(String namespace, String name) {
      String json = objects.get(name);
      return json == null ? null : cluster.parse(json, store);
    }

    @Override
    public List<HasMetadata> ownedBy(String uid) {
      return objects.values().stream()
          .filter(json -> cluster.parse(json, InformerStore.WHOLE).hasOwnerReferenceFor(uid))
          .map(json -> cluster.parse(json, store))
          .toList();
    }

    @Override
    public String resourceVersion() {
      return version;
    }
  }
}
