package dev.hygiene.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A small operator that polls, and does not use the library. It is correct, except for the faults
 * that its command-line arguments name.
 */
final class SiteOperator {
  enum Fault {
    /** No fault: a Job must finish for each title before the Deployment changes. */
    MIGRATES,

    /** No fault: a finalizer cleans up a cluster-scoped child, and a volume claim stays. */
    CLEANS_UP,

    EXITS,
    IDLES,
    THROWS,

    /** Orders the container's environment variables differently in each run. */
    SHUFFLES,
    COPIES_LABELS,

    /** Copies only the checksum label, which today's Flux no longer sets. */
    COPIES_CHECKSUM,
    WRITES_DEFAULTS,

    /** Writes a status that differs in each run. */
    STAMPS_STATUS,

    /** Does nothing once the Deployment exists, not even when the site is deleted. */
    IGNORES_EDITS,

    /** Leaves the log level out of the config hash, so changing it rolls no pod. */
    HASHES_TITLE_ONLY,

    /** Leaves one key of the user's Secret out of the hash. */
    FORGETS_CA,

    /** Leaves the user's ConfigMap out of the hash. */
    FORGETS_THEME,

    /** Hashes the resourceVersion of the user's ConfigMap, and not its data. */
    HASHES_VERSION,

    /** Writes a new token to the pod template in two passes. */
    ROLLS_TWICE,

    /** Writes an existing ConfigMap only after the Deployment. */
    ROLLS_FIRST,

    /** Deletes the user's ConfigMap as part of its cleanup. */
    DELETES_THEME,

    /** Never removes an environment variable from the Deployment. */
    KEEPS_ENV,

    /** Keeps the live replica count when the spec no longer sets one. */
    KEEPS_REPLICAS,

    /** Never deletes the Service. */
    KEEPS_SERVICE,

    /** Changes the pod template at every pass while the log level is debug. */
    LOOPS_IN_DEBUG,

    /** Writes the Secrets only in a pass that also wrote the ConfigMap. */
    TRUSTS_FIRST_CHILD,

    /** Gives a missing Secret a new password, even if the other Secret already has one. */
    GENERATES_TWICE,

    /** Rolls the pods only in the pass that wrote the ConfigMap, instead of hashing its content. */
    ROLLS_ON_WRITE,

    /** Deletes the Deployment while a migration runs. */
    DROPS_DEPLOYMENT,

    /** Deletes the volume claim while a migration runs. */
    DROPS_CLAIM,

    /** Gives the Secrets no owner, and leaves the cluster-scoped child to its owner reference. */
    LEAVES_CHILDREN,

    /** Puts a finalizer on the user's Secret, and never removes it. */
    HOLDS_SECRET,

    /** Makes requests that its role does not allow, and carries on without them. */
    OVERSTEPS
  }

  private static final String SITES = "/apis/check.hygiene.dev/v1/namespaces/default/sites";
  private static final String SITE = SITES + "/blog";
  private static final String CORE = "/api/v1/namespaces/default/";
  private static final String DEPLOYMENT = "/apis/apps/v1/namespaces/default/deployments/blog";
  private static final String JOB = "/apis/batch/v1/namespaces/default/jobs/migrate";
  private static final String CLAIM = CORE + "persistentvolumeclaims/blog";
  private static final String PRIORITY = "/apis/scheduling.k8s.io/v1/priorityclasses/blog";
  private static final String APPLIED = "check.hygiene.dev/applied";
  private static final List<String> FINALIZERS = List.of("check.hygiene.dev/cleanup");

  private final Api api;
  private final long seed = System.nanoTime();
  private final Set<Fault> faults;
  private List<Object> owner = List.of();

  private SiteOperator(Api api, Set<Fault> faults) {
    this.api = api;
    this.faults = faults;
  }

  /** A list's resourceVersion rises with any write, so an idle pass needs just one request. */
  public static void main(String[] args) throws Exception {
    var operator =
        new SiteOperator(new Api(), Stream.of(args).map(Fault::valueOf).collect(toSet()));
    Object reconciled = null;
    while (true) {
      try {
        Map<String, Object> sites = operator.api.get(SITES);
        Object version = Trees.get(sites, "metadata", "resourceVersion");
        if (!version.equals(reconciled)) {
          Trees.list(sites.get("items")).forEach(site -> operator.reconcile(Trees.map(site)));
          reconciled = version;
        }
      } catch (RuntimeException e) {
        System.err.println("reconcile failed: " + e.getMessage());
      }
      Thread.sleep(80);
    }
  }

  private boolean has(Fault fault) {
    return faults.contains(fault);
  }

  private void reconcile(Map<String, Object> site) {
    Map<String, Object> spec = Trees.map(site.get("spec"));
    Map<String, Object> live = api.get(DEPLOYMENT);
    if (has(Fault.EXITS)) {
      System.err.println("\033[31m<no licence>");
      System.exit(3);
    }
    if (has(Fault.IDLES) || (has(Fault.IGNORES_EDITS) && live != null)) {
      return;
    }
    Object uid = Trees.get(site, "metadata", "uid");
    owner =
        List.of(
            Map.of(
                "apiVersion", site.get("apiVersion"), "kind", "Site", "name", "blog", "uid", uid));
    if (has(Fault.CLEANS_UP) && !reconcileFinalizer(site)) {
      return;
    }
    if (has(Fault.WRITES_DEFAULTS) && spec.get("logLevel") == null) {
      api.merge(SITE, Map.of("spec", Map.of("logLevel", "info")));
    }
    Object level = spec.getOrDefault("logLevel", "info");
    Map<String, Object> config = new TreeMap<>(Map.of("title", spec.get("title"), "level", level));
    boolean wroteConfig = !(has(Fault.ROLLS_FIRST) && live != null) && applyConfig(config);
    Map<String, Object> token = api.get(CORE + "secrets/token");
    if (has(Fault.THROWS)) {
      byte[] value = Base64.getDecoder().decode((String) Trees.get(token, "data", "token"));
      throw new IllegalStateException("cannot log in with " + new String(value, UTF_8));
    }
    if (has(Fault.HOLDS_SECRET) && Trees.get(token, "metadata", "finalizers") == null) {
      api.merge(CORE + "secrets/token", Map.of("metadata", Map.of("finalizers", FINALIZERS)));
    }
    if (wroteConfig || !has(Fault.TRUSTS_FIRST_CHILD)) {
      applyPasswordSecrets();
    }
    if (has(Fault.OVERSTEPS) && live == null) {
      overstep();
    }
    if (has(Fault.MIGRATES) && !migrate(spec.get("title"))) {
      return;
    }
    if (has(Fault.CLEANS_UP) && api.get(CLAIM) == null) {
      Object size = Map.of("requests", Map.of("storage", "1Gi"));
      Object claim = Map.of("accessModes", List.of("ReadWriteOnce"), "resources", size);
      apply(CLAIM, "PersistentVolumeClaim", Map.of("spec", claim), List.of());
    }
    Map<String, Object> hashes = hashesOfInputs(token, live);
    hashes.put("config", hashOfConfig(config, wroteConfig, live));
    apply(DEPLOYMENT, "Deployment", Map.of("spec", deployment(site, hashes, live)));
    if (has(Fault.ROLLS_FIRST)) {
      applyConfig(config);
    }
    reconcileService(Boolean.TRUE.equals(spec.get("expose")));
    Object status = Map.of("phase", has(Fault.STAMPS_STATUS) ? "Up since " + seed : "Up");
    if (!status.equals(site.get("status"))) {
      api.merge(SITE + "/status", Map.of("status", status));
    }
  }

  private boolean applyConfig(Map<String, Object> config) {
    return apply(CORE + "configmaps/blog", "ConfigMap", Map.of("data", config));
  }

  /** Returns whether the site is to stay. */
  private boolean reconcileFinalizer(Map<String, Object> site) {
    if (Trees.get(site, "metadata", "deletionTimestamp") != null) {
      if (!has(Fault.LEAVES_CHILDREN)) {
        api.delete(PRIORITY);
      }
      if (has(Fault.DELETES_THEME)) {
        api.delete(CORE + "configmaps/theme");
      }
      api.merge(SITE, Map.of("metadata", Map.of("finalizers", List.of())));
      return false;
    }
    if (Trees.get(site, "metadata", "finalizers") == null) {
      api.merge(SITE, Map.of("metadata", Map.of("finalizers", FINALIZERS)));
    }
    List<Object> owners = has(Fault.LEAVES_CHILDREN) ? owner : List.of();
    apply(PRIORITY, "PriorityClass", Map.of("value", 1), owners);
    return true;
  }

  /** Runs a Job of one name anew for each title, and returns whether it has finished. */
  private boolean migrate(Object title) {
    Map<String, Object> job = api.get(JOB);
    if (job == null) {
      Object container = Map.of("name", "migrate", "image", "web");
      Object pod = Map.of("restartPolicy", "Never", "containers", List.of(container));
      Object template = Map.of("metadata", Map.of("annotations", Map.of("to", title)), "spec", pod);
      apply(JOB, "Job", Map.of("spec", Map.of("template", template)));
    } else if (!title.equals(Trees.get(job, "spec", "template", "metadata", "annotations", "to"))) {
      api.delete(JOB);
    } else if (Trees.get(job, "status", "succeeded") != null) {
      return true;
    }
    if (has(Fault.DROPS_DEPLOYMENT)) {
      api.delete(DEPLOYMENT);
    }
    if (has(Fault.DROPS_CLAIM)) {
      api.delete(CLAIM);
    }
    return false;
  }

  private void overstep() {
    String budget = "/apis/policy/v1/namespaces/default/poddisruptionbudgets/blog";
    List<Runnable> requests =
        List.of(
            () -> api.get(CORE + "pods"),
            () -> apply(budget, "PodDisruptionBudget", Map.of("spec", Map.of("minAvailable", 1))));
    for (Runnable request : requests) {
      try {
        request.run();
      } catch (IllegalStateException e) {
        System.err.println("carrying on, although " + e.getMessage());
      }
    }
  }

  private String hashOfConfig(Map<String, Object> config, boolean wrote, Map<String, Object> live) {
    boolean loops = has(Fault.LOOPS_IN_DEBUG) && config.get("level").equals("debug");
    if (has(Fault.ROLLS_ON_WRITE) || loops) {
      Object last = hashIn(live, "config");
      return String.valueOf(wrote || last == null || loops ? System.nanoTime() : last);
    }
    return String.valueOf(has(Fault.HASHES_TITLE_ONLY) ? config.get("title") : config);
  }

  private Map<String, Object> hashesOfInputs(Map<String, Object> secret, Map<String, Object> live) {
    Map<String, Object> theme = api.get(CORE + "configmaps/theme");
    Map<String, Object> hashes = new TreeMap<>();
    hashes.put("token", digest(Trees.get(secret, "data", "token")));
    hashes.put("ca", has(Fault.FORGETS_CA) ? "" : digest(Trees.get(secret, "data", "ca")));
    hashes.put(
        "theme",
        has(Fault.HASHES_VERSION)
            ? Trees.get(theme, "metadata", "resourceVersion")
            : digest(theme.get("data")));
    if (has(Fault.FORGETS_THEME)) {
      hashes.remove("theme");
    }
    if (has(Fault.ROLLS_TWICE)) {
      hashes.put("last-token", live == null ? hashes.get("token") : hashIn(live, "token"));
    }
    return hashes;
  }

  private static Object hashIn(Map<String, Object> deployment, String name) {
    return Trees.get(deployment, "spec", "template", "metadata", "annotations", name);
  }

  private void applyPasswordSecrets() {
    String fresh = Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
    Object password = fresh;
    for (String name : List.of("server", "client")) {
      Object stored = Trees.get(api.get(CORE + "secrets/" + name), "data", "password");
      password = stored != null ? stored : has(Fault.GENERATES_TWICE) ? fresh : password;
      Map<String, Object> content = Map.of("data", Map.of("password", password));
      apply(
          CORE + "secrets/" + name,
          "Secret",
          content,
          has(Fault.LEAVES_CHILDREN) ? List.of() : owner);
    }
  }

  private Map<String, Object> deployment(
      Map<String, Object> site, Map<String, Object> hashes, Map<String, Object> live) {
    Map<String, Object> labels = new TreeMap<>(Trees.map(Trees.get(site, "metadata", "labels")));
    labels
        .keySet()
        .removeIf(
            key ->
                !has(Fault.COPIES_LABELS)
                    && !(has(Fault.COPIES_CHECKSUM) && key.endsWith("/checksum")));
    labels.put("app", "blog");
    Object defaultReplicas =
        has(Fault.KEEPS_REPLICAS) && live != null ? Trees.get(live, "spec", "replicas") : 1;
    Object container =
        Map.of(
            "name", "web",
            "image", "web",
            "env", env(site, live),
            "envFrom", List.of(Map.of("configMapRef", Map.of("name", "blog"))),
            "volumeMounts", List.of(Map.of("name", "inputs", "mountPath", "/inputs")));
    List<?> items = Stream.of("token", "ca").map(key -> Map.of("key", key, "path", key)).toList();
    List<?> sources =
        List.of(
            Map.of("secret", Map.of("name", "token", "items", items)),
            Map.of("configMap", Map.of("name", "theme")));
    Object volume = Map.of("name", "inputs", "projected", Map.of("sources", sources));
    return Map.of(
        "replicas", Trees.map(site.get("spec")).getOrDefault("replicas", defaultReplicas),
        "selector", Map.of("matchLabels", Map.of("app", "blog")),
        "template",
            Map.of(
                "metadata",
                Map.of("labels", labels, "annotations", hashes),
                "spec",
                Map.of("containers", List.of(container), "volumes", List.of(volume))));
  }

  private List<Object> env(Map<String, Object> site, Map<String, Object> live) {
    Map<String, Object> variables = new TreeMap<>(Trees.map(Trees.get(site, "spec", "env")));
    List.of("A", "B", "C", "D", "E", "F").forEach(name -> variables.put(name, name));
    if (has(Fault.KEEPS_ENV)) {
      Trees.list(Trees.get(live, "spec", "template", "spec", "containers")).stream()
          .flatMap(container -> Trees.list(Trees.get(container, "env")).stream())
          .forEach(
              old ->
                  variables.putIfAbsent((String) Trees.get(old, "name"), Trees.get(old, "value")));
    }
    List<Object> env = new ArrayList<>();
    variables.forEach((name, value) -> env.add(Map.of("name", name, "value", value)));
    if (has(Fault.SHUFFLES)) {
      Collections.shuffle(env, new Random(seed));
    }
    return env;
  }

  private void reconcileService(boolean wanted) {
    String path = CORE + "services/blog";
    if (wanted) {
      apply(path, "Service", Map.of("spec", Map.of("ports", List.of(Map.of("port", 80)))));
    } else if (!has(Fault.KEEPS_SERVICE)) {
      api.delete(path);
    }
  }

  private boolean apply(String path, String kind, Map<String, Object> content) {
    return apply(path, kind, content, owner);
  }

  /**
   * Applies the object, unless its annotation holds the digest of this content. Returns whether it
   * wrote.
   */
  private boolean apply(
      String path, String kind, Map<String, Object> content, List<Object> owners) {
    String digest = digest(content);
    if (digest.equals(Trees.get(api.get(path), "metadata", "annotations", APPLIED))) {
      return false;
    }
    Map<String, Object> object = new HashMap<>(content);
    object.put("apiVersion", path.replaceFirst("^/apis?/(.*?v1)/.*", "$1"));
    object.put("kind", kind);
    object.put(
        "metadata",
        Map.of(
            "name", path.replaceFirst(".*/", ""),
            "annotations", Map.of(APPLIED, digest),
            "ownerReferences", owners));
    api.apply(path, object);
    return true;
  }

  private static String digest(Object content) {
    return String.valueOf(Objects.hashCode(Json.read(Json.write(content))));
  }
}
