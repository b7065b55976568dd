package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the operator processes of one scenario, one after another, and hears their requests from the
 * server.
 */
final class Processes implements AutoCloseable {
  private static final String ADMINS_HOME = "kube-system";
  private static final Map<Object, String> METHODS =
      Map.of(
          "create",
          "POST",
          "update",
          "PUT",
          "patch",
          "PATCH",
          "delete",
          "DELETE",
          "deletecollection",
          "DELETE");
  private static final Duration RIGHTS_LIMIT = Duration.ofSeconds(30);

  private final ControlPlane plane;
  private final Rest rest;
  private final Traffic traffic;
  private final Path folder;
  private final BooleanSupplier started;
  private final Set<String> leases = ConcurrentHashMap.newKeySet();
  private final AtomicInteger writesUntilCrash = new AtomicInteger();
  private volatile @Nullable OperatorProcess process;
  private volatile boolean crashed;
  private volatile long startUpLines = -1;
  private String user = "";
  private @Nullable String admin;

  Processes(ControlPlane plane, Rest rest, Traffic traffic, BooleanSupplier started) {
    this.started = started;
    this.plane = plane;
    this.rest = rest;
    this.traffic = traffic;
    this.folder = plane.kubeconfig().resolveSibling(UUID.randomUUID().toString());
  }

  /**
   * Starts a process, whose default namespace is the given one.
   *
   * @param account one of that namespace; null for an administrator's rights
   */
  Instance start(List<String> command, String namespace, @Nullable String account) {
    String home = account == null ? ADMINS_HOME : namespace;
    String name = account == null ? admin() : account;
    plane.audit().listen(user, null);
    user = userOf(home, name);
    plane.audit().listen(user, this::hear);
    // Or its successor would wait for each to run out before it leads.
    leases.forEach(rest::purge);
    try {
      Path kubeconfig = Files.createDirectories(folder).resolve("kubeconfig");
      Files.writeString(kubeconfig, kubeconfig(plane.configFor(home, name), namespace));
      // A write that comes before the field is set must still find the process to kill.
      synchronized (this) {
        crashed = false;
        startUpLines = -1;
        OperatorProcess next = new OperatorProcess(command, kubeconfig, folder.resolve("log"));
        process = next;
        return next;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + command.get(0), e);
    }
  }

  void crashAfter(int writes) {
    writesUntilCrash.set(writes);
  }

  /** Whether {@link #crashAfter} has ended the latest process. */
  synchronized boolean hasCrashed() {
    return crashed;
  }

  synchronized OptionalInt exitCode() {
    return process == null || crashed ? OptionalInt.empty() : process.exitCode();
  }

  /** How many lines it had printed when it had started. */
  long startUpLines() {
    return Math.max(0, startUpLines);
  }

  /** All that the latest process has printed. */
  String output() {
    try {
      return process == null ? "" : new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    plane.audit().listen(user, null);
    leases.forEach(rest::purge);
  }

  private void hear(Map<String, Object> event) {
    URI uri = URI.create(String.valueOf(event.get("requestURI")));
    String id = String.valueOf(event.get("auditID"));
    var request =
        new RequestLog.Request(
            METHODS.getOrDefault(event.get("verb"), "GET"),
            uri.getPath(),
            requireNonNullElse(uri.getRawQuery(), ""),
            "");
    boolean watch = "watch".equals(event.get("verb"));
    if ("RequestReceived".equals(event.get("stage"))) {
      traffic.sent(id, request, "", watch);
      if (startUpLines < 0 && started.getAsBoolean()) {
        startUpLines = output().lines().count();
      }
    } else if (!watch) {
      String name = Objects.toString(Trees.get(event, "objectRef", "name"), "");
      int code =
          Trees.get(event, "responseStatus", "code") instanceof Long number ? number.intValue() : 0;
      if (request.isWrite() && "leases".equals(Trees.get(event, "objectRef", "resource"))) {
        leases.add(request.path() + (request.method().equals("POST") ? "/" + name : ""));
      }
      if (traffic
              .answered(id, request, name, "", code)
              .filter(write -> write.succeeded() && !write.isEvent())
              .isPresent()
          && writesUntilCrash.decrementAndGet() == 0) {
        crash();
      }
    }
  }

  private synchronized void crash() {
    requireNonNull(process).kill();
    crashed = true;
  }

  /** Only service accounts are audited, so this is one that may do everything. */
  private String admin() {
    if (admin == null) {
      String name = "operator-" + folder.getFileName();
      rest.send(
          "POST",
          "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
          Map.of(
              "metadata",
              Map.of("name", name),
              "roleRef",
              Map.of("kind", "ClusterRole", "name", "cluster-admin"),
              "subjects",
              List.of(Map.of("kind", "ServiceAccount", "namespace", ADMINS_HOME, "name", name))));
      Object question =
          Map.of(
              "spec",
              Map.of(
                  "user",
                  userOf(ADMINS_HOME, name),
                  "resourceAttributes",
                  Map.of("verb", "*", "resource", "*")));
      Wait.until(
          RIGHTS_LIMIT,
          () ->
              Boolean.TRUE.equals(
                  Trees.get(
                      rest.send(
                          "POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", question),
                      "status",
                      "allowed")));
      admin = name;
    }
    return admin;
  }

  private static String userOf(String namespace, String account) {
    return "system:serviceaccount:" + namespace + ":" + account;
  }

  /** As JSON, which every language reads without a library. */
  private static String kubeconfig(Config config, String namespace) throws IOException {
    Object cluster =
        Map.of(
            "server",
            config.getMasterUrl().replaceFirst("/$", ""),
            "certificate-authority-data",
            Files.readAllBytes(Path.of(config.getCaCertFile())));
    return Json.write(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Config",
            "current-context",
            "check",
            "clusters",
            List.of(Map.of("name", "check", "cluster", cluster)),
            "users",
            List.of(Map.of("name", "check", "user", Map.of("token", config.getOauthToken()))),
            "contexts",
            List.of(
                Map.of(
                    "name",
                    "check",
                    "context",
                    Map.of("cluster", "check", "user", "check", "namespace", namespace)))));
  }
}
