package dev.hygiene.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    EXITS,
    IDLES,
    THROWS,

    /** Orders the container's environment variables differently in each run. */
    SHUFFLES,
    COPIES_LABELS,
    WRITES_DEFAULTS,

    /** Writes a status that differs in each run. */
    STAMPS_STATUS,
    IGNORES_EDITS,

    /** Leaves the log level out of the config hash, so changing it rolls no pod. */
    HASHES_TITLE_ONLY,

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
    ROLLS_ON_WRITE
  }

  private static final String SITE = "/apis/check.hygiene.dev/v1/namespaces/default/sites/blog";
  private static final String CORE = "/api/v1/namespaces/default/";
  private static final String DEPLOYMENT = "/apis/apps/v1/namespaces/default/deployments/blog";
  private static final String APPLIED = "check.hygiene.dev/applied";

  private final Rest rest = new Rest(new KubernetesClientBuilder().build());
  private final long seed = System.nanoTime();
  private final Set<Fault> faults;

  private SiteOperator(Set<Fault> faults) {
    this.faults = faults;
  }

  public static void main(String[] args) {
    SiteOperator operator = new SiteOperator(Stream.of(args).map(Fault::valueOf).collect(toSet()));
    while (true) {
      try {
        operator.reconcile(operator.rest.find(SITE));
      } catch (RuntimeException e) {
        System.err.println("reconcile failed: " + e.getMessage());
      }
      Wait.pause(Duration.ofMillis(100));
    }
  }

  private boolean has(Fault fault) {
    return faults.contains(fault);
  }

  private void reconcile(Map<String, Object> site) {
    Map<String, Object> spec = Trees.map(site.get("spec"));
    Map<String, Object> live = rest.find(DEPLOYMENT);
    if (has(Fault.EXITS)) {
      System.err.println("\033[31m<no licence>");
      System.exit(3);
    }
    if (has(Fault.IDLES) || (has(Fault.IGNORES_EDITS) && live != null)) {
      return;
    }
    if (has(Fault.WRITES_DEFAULTS) && spec.get("logLevel") == null) {
      rest.merge(SITE + "?fieldManager=site-operator", Map.of("spec", Map.of("logLevel", "info")));
    }
    Object level = spec.getOrDefault("logLevel", "info");
    Map<String, Object> config = new TreeMap<>(Map.of("title", spec.get("title"), "level", level));
    boolean wroteConfig =
        apply(CORE + "configmaps/blog", "v1", "ConfigMap", Map.of("data", config));
    if (has(Fault.THROWS)) {
      Object token = Trees.get(rest.find(CORE + "secrets/token"), "data", "token");
      throw new IllegalStateException(
          "cannot log in with " + new String(Base64.getDecoder().decode((String) token), UTF_8));
    }
    if (wroteConfig || !has(Fault.TRUSTS_FIRST_CHILD)) {
      applyPasswordSecrets();
    }
    Object hash = has(Fault.HASHES_TITLE_ONLY) ? spec.get("title") : config;
    if (has(Fault.ROLLS_ON_WRITE) || (has(Fault.LOOPS_IN_DEBUG) && level.equals("debug"))) {
      Object last = Trees.get(live, "spec", "template", "metadata", "annotations", "config");
      hash = wroteConfig || last == null || has(Fault.LOOPS_IN_DEBUG) ? System.nanoTime() : last;
    }
    apply(
        DEPLOYMENT,
        "apps/v1",
        "Deployment",
        Map.of("spec", deployment(site, hash.toString(), live)));
    reconcileService(Boolean.TRUE.equals(spec.get("expose")));
    Object status = Map.of("phase", has(Fault.STAMPS_STATUS) ? "Up since " + seed : "Up");
    if (!status.equals(site.get("status"))) {
      rest.merge(SITE + "/status?fieldManager=site-operator", Map.of("status", status));
    }
  }

  private void applyPasswordSecrets() {
    String fresh = Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
    Object password = fresh;
    for (String name : List.of("server", "client")) {
      Object stored = Trees.get(rest.find(CORE + "secrets/" + name), "data", "password");
      password = stored != null ? stored : has(Fault.GENERATES_TWICE) ? fresh : password;
      apply(CORE + "secrets/" + name, "v1", "Secret", Map.of("data", Map.of("password", password)));
    }
  }

  private Map<String, Object> deployment(
      Map<String, Object> site, String hash, Map<String, Object> live) {
    Map<String, Object> variables = new TreeMap<>(Trees.map(Trees.get(site, "spec", "env")));
    List.of("A", "B", "C", "D", "E", "F").forEach(name -> variables.put(name, name));
    for (Object container :
        Trees.list(
            has(Fault.KEEPS_ENV)
                ? Trees.get(live, "spec", "template", "spec", "containers")
                : null)) {
      Trees.list(Trees.get(container, "env"))
          .forEach(
              old ->
                  variables.putIfAbsent((String) Trees.get(old, "name"), Trees.get(old, "value")));
    }
    List<Object> env = new ArrayList<>();
    variables.forEach((name, value) -> env.add(Map.of("name", name, "value", value)));
    if (has(Fault.SHUFFLES)) {
      Collections.shuffle(env, new Random(seed));
    }
    Map<String, Object> labels = new TreeMap<>(Map.of("app", "blog"));
    if (has(Fault.COPIES_LABELS)) {
      labels.putAll(Trees.map(Trees.get(site, "metadata", "labels")));
    }
    Object defaultReplicas =
        has(Fault.KEEPS_REPLICAS) && live != null ? Trees.get(live, "spec", "replicas") : 1;
    Object container =
        Map.of(
            "name",
            "web",
            "image",
            "web",
            "env",
            env,
            "envFrom",
            List.of(Map.of("configMapRef", Map.of("name", "blog"))));
    return Map.of(
        "replicas", Trees.map(site.get("spec")).getOrDefault("replicas", defaultReplicas),
        "selector", Map.of("matchLabels", Map.of("app", "blog")),
        "template",
            Map.of(
                "metadata",
                Map.of("labels", labels, "annotations", Map.of("config", hash)),
                "spec",
                Map.of("containers", List.of(container))));
  }

  private void reconcileService(boolean wanted) {
    String path = CORE + "services/blog";
    if (wanted) {
      apply(path, "v1", "Service", Map.of("spec", Map.of("ports", List.of(Map.of("port", 80)))));
    } else if (!has(Fault.KEEPS_SERVICE) && rest.find(path) != null) {
      rest.send("DELETE", path, Map.of());
    }
  }

  /**
   * Applies the object, unless its annotation holds the digest of this content. Returns whether it
   * wrote.
   */
  private boolean apply(String path, String apiVersion, String kind, Map<String, Object> content) {
    String digest = String.valueOf(Json.readObject(Json.write(content)).hashCode());
    if (digest.equals(Trees.get(rest.find(path), "metadata", "annotations", APPLIED))) {
      return false;
    }
    Map<String, Object> object = new HashMap<>(content);
    object.putAll(
        Map.of(
            "apiVersion",
            apiVersion,
            "kind",
            kind,
            "metadata",
            Map.of("name", path.replaceFirst(".*/", ""), "annotations", Map.of(APPLIED, digest))));
    rest.send(
        "PATCH",
        path + "?fieldManager=site-operator&force=true",
        "application/apply-patch+yaml",
        object);
    return true;
  }
}
