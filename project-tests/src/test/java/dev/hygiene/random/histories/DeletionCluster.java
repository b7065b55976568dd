package dev.hygiene.random.histories;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The objects of a {@link DeletionRun}, in a namespace of their own. The owner's spec says which
 * children it is to have, so an old copy of the owner gives an old list.
 */
final class DeletionCluster {
  /** The spec of a new owner. */
  static final Map<String, Object> FIRST_SPEC =
      Map.of("config", "0", "account", "0", "job", "0", "claim", "true", "database", "true");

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

  private final KubernetesClient admin;
  private final String namespace;
  private final Map<String, List<Event>> events = new HashMap<>();
  private final Map<TrackedObject, Optional<String>> logged = new HashMap<>();

  DeletionCluster(KubernetesClient admin, String namespace) {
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

  /** The children that a spec calls for. */
  List<HasMetadata> childrenFor(Map<String, Object> spec) {
    String config = "config-" + spec.get("config");
    String account = "account-" + spec.get("account");
    List<HasMetadata> children = new ArrayList<>();
    children.add(object("v1", "ConfigMap", config, "data: {mode: fast}"));
    children.add(object("v1", "ServiceAccount", account, ""));
    children.add(
        workload(
            "Deployment",
            web,
            "",
            "serviceAccountName: %s, containers: [{name: app, image: app, envFrom: [{configMapRef: {name: %s}}, {secretRef: {name: login}}]}]"
                .formatted(account, config)));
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

  HasMetadata newOwner() {
    return object(Cluster.GROUP + "/v1", "Atomic", owner.name(), "spec: " + Json.write(FIRST_SPEC));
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
