package dev.hygiene.random.histories;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.ChildOption;
import dev.hygiene.fabric8.Children;
import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a {@link DeletionRun}, in a namespace of their own. The owner's spec says which
 * children it is to have, so an old copy of the owner gives an old list.
 */
final class DeletionCluster {
  /** The spec of a new owner. */
  static final Map<String, Object> FIRST_SPEC =
      Map.of("config", "0", "account", "0", "job", "0", "claim", "true", "database", "true");

  /** What a new owner's spec also has in a history of order. */
  private static final Map<String, Object> FIRST_ORDER =
      Map.of("key", "0", "route", "0", "delay", "0", "held", "nothing");

  private static final String CLAIM =
      "{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";

  /** One version of an object, as a watch reports it. */
  record Event(TrackedObject object, Optional<String> json, String version) {}

  final TrackedObject owner;
  final TrackedObject web;
  final TrackedObject database;
  final TrackedObject job;

  /** A volume claim that the operator lists as a child. */
  final TrackedObject claim;

  /** The volume claim that the StatefulSet's controller creates. */
  final TrackedObject databaseClaim;

  /** A Secret that the operator creates once, outside its list of children. */
  final TrackedObject password;

  /** A Secret that the user supplies, and that the Deployment reads. */
  final TrackedObject login;

  final List<TrackedObject> all = new ArrayList<>();

  /** Whether the history has {@link Option#ORDER}. */
  final boolean ordered;

  private final KubernetesClient admin;
  private final String namespace;
  private final Map<String, List<Event>> events = new HashMap<>();
  private final Map<TrackedObject, Optional<String>> logged = new HashMap<>();

  DeletionCluster(KubernetesClient admin, String namespace, boolean ordered) {
    this.ordered = ordered;
    this.admin = admin;
    this.namespace = namespace;
    owner = watch("/apis/" + Cluster.GROUP + "/v1", "atomics", "site");
    web = watch("/apis/apps/v1", "deployments", "web");
    database = watch("/apis/apps/v1", "statefulsets", "database");
    job = watch("/apis/batch/v1", "jobs", "migrate");
    claim = watch("/api/v1", "persistentvolumeclaims", "files");
    databaseClaim = watch("/api/v1", "persistentvolumeclaims", "data-database-0");
    password = watch("/api/v1", "secrets", "password");
    login = watch("/api/v1", "secrets", "login");
    for (int version = 0; version < DeletionRun.VERSIONS; version++) {
      watch("/api/v1", "configmaps", "config-" + version);
      watch("/api/v1", "serviceaccounts", "account-" + version);
      if (ordered) {
        watch("/api/v1", "configmaps", "route-" + version);
      }
    }
  }

  /** The events of one collection so far, in order. */
  List<Event> eventsOf(String collection) {
    return events.computeIfAbsent(collection, unused -> new ArrayList<>());
  }

  /** Records a watch event for each object that has changed. Must be called after each write. */
  void log() {
    for (TrackedObject object : all) {
      if (!object.json().equals(logged.put(object, object.json()))) {
        eventsOf(object.collection())
            .add(
                new Event(
                    object,
                    object.json(),
                    Objects.toString(object.get("metadata", "resourceVersion"), "")));
      }
    }
  }

  Map<String, Object> spec() {
    return Trees.map(owner.get("spec"));
  }

  boolean isOwnerAlive() {
    return owner.exists() && owner.get("metadata", "deletionTimestamp") == null;
  }

  static List<String> ownersOf(TrackedObject object) {
    return Trees.list(object.get("metadata", "ownerReferences")).stream()
        .map(reference -> String.valueOf(Trees.get(reference, "uid")))
        .toList();
  }

  /** The config, account or route that a spec calls for, such as config-2. */
  TrackedObject named(String field, Map<String, Object> spec) {
    String name = field + "-" + spec.get(field);
    return all.stream().filter(object -> object.name().equals(name)).findFirst().orElseThrow();
  }

  /** The child that a spec holds; null if it holds none. */
  @Nullable TrackedObject held(Map<String, Object> spec) {
    String held = String.valueOf(spec.get("held"));
    return switch (held) {
      case "web" -> web;
      case "job" -> job;
      case "config", "route" -> named(held, spec);
      default -> null;
    };
  }

  /**
   * What the pod template that a spec calls for names; see {@link SimulatedControllers#namesIn}.
   */
  List<String> namesWantedBy(Map<String, Object> spec) {
    return SimulatedControllers.namesIn(podOfWeb(spec));
  }

  /**
   * The operator's list. In a history of order, the Deployment comes after the Job, and the route
   * and the creation of the StatefulSet come after the Deployment.
   */
  Children listFor(Map<String, Object> spec) {
    if (!ordered) {
      return Children.of(childrenFor(spec));
    }
    Map<String, HasMetadata> byName = new LinkedHashMap<>();
    childrenFor(spec).forEach(child -> byName.put(child.getMetadata().getName(), child));
    HasMetadata deployment = requireNonNull(byName.get(web.name()));
    Map<String, ChildOption> gates =
        Map.of(
            web.name(), ChildOption.after(requireNonNull(byName.get(job.name()))),
            named("route", spec).name(), ChildOption.after(deployment),
            database.name(), ChildOption.createdAfter(deployment));
    TrackedObject held = held(spec);
    Children children = Children.of();
    byName.forEach(
        (name, child) ->
            children.add(
                child,
                Stream.of(
                        gates.get(name),
                        held != null && held.name().equals(name) ? ChildOption.held("asked") : null)
                    .filter(Objects::nonNull)
                    .toArray(ChildOption[]::new)));
    return children;
  }

  /** The children that a spec calls for. */
  List<HasMetadata> childrenFor(Map<String, Object> spec) {
    String config = "config-" + spec.get("config");
    String account = "account-" + spec.get("account");
    List<HasMetadata> children = new ArrayList<>();
    children.add(
        object(
            "v1",
            "ConfigMap",
            config,
            "data: {%s: fast}".formatted(ordered ? "key-" + spec.get("key") : "mode")));
    children.add(object("v1", "ServiceAccount", account, ""));
    children.add(
        workload(
            "Deployment",
            web,
            ordered ? "minReadySeconds: " + spec.get("delay") + "," : "",
            podOfWeb(spec)));
    if (ordered) {
      children.add(
          object(
              "v1",
              "ConfigMap",
              named("route", spec).name(),
              "data: {to: app-%s}".formatted(spec.get("job"))));
    }
    children.add(
        object(
            "batch/v1",
            "Job",
            job.name(),
            "spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: 'job:%s'}]}}}"
                .formatted(spec.get("job"))));
    if ("true".equals(spec.get("claim"))) {
      children.add(newClaim(claim));
    }
    if ("true".equals(spec.get("database"))) {
      children.add(
          workload(
              "StatefulSet",
              database,
              "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}, volumeClaimTemplates: [{metadata: {name: data}, spec: "
                  + CLAIM
                  + "}],",
              "containers: [{name: app, image: database}]"));
    }
    return children;
  }

  private String podOfWeb(Map<String, Object> spec) {
    String container =
        ordered
            ? "image: app-%3$s, env: [{name: MODE, valueFrom: {configMapKeyRef: {name: config-%2$s, key: key-%4$s}}}], envFrom: ["
            : "image: app, envFrom: [{configMapRef: {name: config-%2$s}}, ";
    return ("serviceAccountName: account-%1$s, containers: [{name: app, "
            + container
            + "{secretRef: {name: login}}]}]")
        .formatted(spec.get("account"), spec.get("config"), spec.get("job"), spec.get("key"));
  }

  HasMetadata newOwner() {
    Map<String, Object> spec = new HashMap<>(FIRST_SPEC);
    spec.putAll(ordered ? FIRST_ORDER : Map.of());
    return object(Cluster.GROUP + "/v1", "Atomic", owner.name(), "spec: " + Json.write(spec));
  }

  HasMetadata newClaim(TrackedObject which) {
    return object("v1", "PersistentVolumeClaim", which.name(), "spec: " + CLAIM);
  }

  HasMetadata newSecret(TrackedObject which) {
    return object("v1", "Secret", which.name(), "stringData: {value: first}");
  }

  HasMetadata parse(String json, InformerStore store) {
    return store.copyOf(json, admin.getKubernetesSerialization());
  }

  private HasMetadata workload(String kind, TrackedObject which, String spec, String pod) {
    return object(
        "apps/v1",
        kind,
        which.name(),
        "spec: {%s selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %2$s}}, spec: {%s}}}"
            .formatted(spec, which.name(), pod));
  }

  private HasMetadata object(String apiVersion, String kind, String name, String content) {
    return Cluster.object(admin, apiVersion, kind, namespace, name, content);
  }

  private TrackedObject watch(String api, String plural, String name) {
    TrackedObject object =
        new TrackedObject(admin, api + "/namespaces/" + namespace + "/" + plural, name);
    all.add(object);
    logged.put(object, Optional.empty());
    return object;
  }
}
