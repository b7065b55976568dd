package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Access;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the operator processes of one scenario, one after another, and passes their requests on to
 * {@link Traffic}.
 *
 * <p>A process can use any client, so its requests are observed on the server's side. It runs as a
 * service account, and the API server reports that account's requests to an audit webhook in this
 * JVM. The server waits for the webhook, which makes crashes exact: after {@code crashAfter(2)},
 * the process is killed while the webhook handles the end of its second successful write. That
 * write is stored, and the operator never gets the reply.
 */
final class ProcessLauncher implements AutoCloseable {
  private static final String ADMIN_NAMESPACE = "kube-system";
  private static final Map<Object, String> HTTP_METHOD_BY_VERB =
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

  /** The account that an operator runs as. */
  record ServiceAccount(String namespace, String name) {}

  private final ControlPlane plane;
  private final Rest rest;
  private final Traffic traffic;
  private final Path folder;
  private final BooleanSupplier hasStarted;
  private final Set<String> leasePaths = ConcurrentHashMap.newKeySet();
  private final AtomicInteger writesUntilCrash = new AtomicInteger();
  private final Set<String> forbidden = new ConcurrentSkipListSet<>();
  private volatile @Nullable OperatorProcess process;
  private volatile boolean crashed;
  private volatile long startUpLines = -1;
  private String user = "";
  private @Nullable String adminAccount;

  ProcessLauncher(ControlPlane plane, Rest rest, Traffic traffic, BooleanSupplier hasStarted) {
    this.hasStarted = hasStarted;
    this.plane = plane;
    this.rest = rest;
    this.traffic = traffic;
    this.folder = plane.kubeconfig().resolveSibling(UUID.randomUUID().toString());
  }

  /**
   * Starts a process. Its default namespace is its account's, as in a pod.
   *
   * @param account null for an administrator's rights, with the given default namespace
   */
  OperatorInstance start(
      List<String> command, String scenarioNamespace, @Nullable ServiceAccount account) {
    String namespace = account == null ? scenarioNamespace : account.namespace();
    String accountNamespace = account == null ? ADMIN_NAMESPACE : namespace;
    String name = account == null ? adminAccount() : account.name();
    plane.audit().listen(user, null);
    user = Access.userOf(accountNamespace, name);
    plane.audit().listen(user, this::onAuditEvent);
    // Delete the previous process's Leases, or the new one would wait for them to expire before it
    // becomes leader.
    leasePaths.forEach(rest::purge);
    try {
      Path kubeconfig = Files.createDirectories(folder).resolve("kubeconfig");
      Files.writeString(kubeconfig, kubeconfig(plane.configFor(accountNamespace, name), namespace));
      // The process may write before the field below is set. The lock makes crash() wait for that,
      // so that it kills the right process.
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

  boolean awaitsCrash() {
    return writesUntilCrash.get() > 0;
  }

  /** Whether the latest process was killed because of {@link #crashAfter}. */
  synchronized boolean hasCrashed() {
    return crashed;
  }

  synchronized OptionalInt exitCode() {
    return process == null || crashed ? OptionalInt.empty() : process.exitCode();
  }

  /** How many lines the latest process had printed when it first read the user's objects. */
  long startUpLines() {
    return Math.max(0, startUpLines);
  }

  /** What the server has forbidden any of the processes so far, each once. */
  List<String> forbidden() {
    return List.copyOf(forbidden);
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
    leasePaths.forEach(rest::purge);
  }

  /**
   * Handles an audit event. The server sends one when it receives a request, and one when it is
   * done.
   */
  private void onAuditEvent(Map<String, Object> event) {
    URI uri = URI.create(String.valueOf(event.get("requestURI")));
    String id = String.valueOf(event.get("auditID"));
    var request =
        new RequestLog.Request(
            HTTP_METHOD_BY_VERB.getOrDefault(event.get("verb"), "GET"),
            uri.getPath(),
            requireNonNullElse(uri.getRawQuery(), ""),
            "");
    boolean watch = "watch".equals(event.get("verb"));
    Denials.in(event).ifPresent(forbidden::add);
    if ("RequestReceived".equals(event.get("stage"))) {
      traffic.sent(id, request, "", watch);
      if (startUpLines < 0 && hasStarted.getAsBoolean()) {
        startUpLines = output().lines().count();
      }
    } else if (!watch) {
      String name = Objects.toString(Trees.get(event, "objectRef", "name"), "");
      int code =
          Trees.get(event, "responseStatus", "code") instanceof Long number ? number.intValue() : 0;
      if (request.isWrite() && "leases".equals(Trees.get(event, "objectRef", "resource"))) {
        leasePaths.add(request.path() + (request.method().equals("POST") ? "/" + name : ""));
      }
      if (traffic
              .answered(id, request, name, "", code)
              .filter(Traffic.Write::isProgress)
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

  /**
   * The name of a service account with cluster-admin rights, created on first use. The
   * administrator's own token would not do, because only service accounts are audited.
   */
  private String adminAccount() {
    if (adminAccount == null) {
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
              List.of(
                  Map.of("kind", "ServiceAccount", "namespace", ADMIN_NAMESPACE, "name", name))));
      Access.await(
          rest, Access.userOf(ADMIN_NAMESPACE, name), Map.of("verb", "*", "resource", "*"));
      adminAccount = name;
    }
    return adminAccount;
  }

  /** A kubeconfig in JSON, so that an operator needs no YAML parser to read it. */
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
