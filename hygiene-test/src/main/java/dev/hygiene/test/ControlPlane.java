package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Manifests;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.plane.AuditWebhook;
import dev.hygiene.test.internal.plane.Binaries;
import dev.hygiene.test.internal.plane.Crds;
import dev.hygiene.test.internal.plane.Servers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * A real etcd and kube-apiserver, run as child processes. The API server listens on loopback and
 * requires a random token, and etcd listens on a private Unix socket. The processes end with the
 * JVM, even if it is killed. There is no kubelet, so no pod ever runs. Thread-safe.
 *
 * <p>The admission plugin {@code OwnerReferencesPermissionEnforcement} is on, as on OpenShift. So a
 * role that passes here also has the permissions that owner references need there.
 *
 * <h2>Where the binaries come from</h2>
 *
 * <ol>
 *   <li>The folder {@code KUBEBUILDER_ASSETS}, if that variable is set.
 *   <li>conda-forge, if {@code micromamba} is on the PATH and finds the version for this platform,
 *       or has installed it earlier. The version is {@code HYGIENE_KUBERNETES_VERSION}, or else
 *       1.34.3.
 *   <li>The Kubernetes project's envtest archive, checked against its SHA-512. Archives exist for
 *       Linux and macOS, on amd64 and arm64. The version is 1.34.1, unless that variable names
 *       1.35.0, 1.36.0 or 1.36.2.
 * </ol>
 *
 * <p>Downloads are installed once, in {@code operator-hygiene} under {@code XDG_CACHE_HOME} or
 * {@code ~/.cache}. Parallel builds can share that folder. The control plane has been tested only
 * on Linux with conda-forge's binaries, and the archive's download only against a local server.
 *
 * <h2>Behind a proxy</h2>
 *
 * <p>Downloads use the system properties {@code https.proxyHost}, {@code https.proxyPort} and
 * {@code http.nonProxyHosts}, or else the variables {@code HTTPS_PROXY}, {@code ALL_PROXY} and
 * {@code NO_PROXY}, in upper or lower case. If the proxy needs a password, put it into the
 * variable's URL and start the JVM with {@code -Djdk.http.auth.tunneling.disabledSchemes=}, without
 * which Java does not send it. Clients made from {@link #config}, and operators that a scenario
 * starts, reach the API server without the proxy.
 */
public final class ControlPlane implements AutoCloseable {
  private static @Nullable ControlPlane shared;

  private final Servers servers;
  private final boolean isShared;
  private final KubernetesClient client;
  private final Rest rest;
  private final Crds crds;
  private final AtomicInteger namespaceCount = new AtomicInteger();
  private boolean controllersStarted;

  private ControlPlane(boolean isShared) {
    this.isShared = isShared;
    servers = Servers.start(Binaries.locate());
    client = new KubernetesClientBuilder().withConfig(servers.config()).build();
    rest = new Rest(client);
    crds = new Crds(rest);
  }

  /**
   * The control plane of this JVM, started at the first call. Closing it does nothing.
   *
   * @throws IllegalStateException if it does not start, with the end of the program's log
   */
  public static synchronized ControlPlane shared() {
    if (shared == null) {
      shared = new ControlPlane(true);
    }
    return shared;
  }

  /**
   * Starts a private control plane, for a test that would disturb others. The caller closes it.
   *
   * @throws IllegalStateException if it does not start, with the end of the program's log
   */
  public static ControlPlane start() {
    return new ControlPlane(false);
  }

  /**
   * A fresh configuration for the administrator. It takes nothing from the developer's kubeconfig,
   * environment or system properties.
   */
  public Config config() {
    return servers.config();
  }

  /**
   * A fresh configuration for a service account, which is created if it does not exist. The account
   * can do only what role bindings allow it. The configuration's default namespace is the
   * account's.
   */
  public Config configFor(String namespace, String serviceAccount) {
    String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
    String account = accounts + "/" + serviceAccount;
    if (rest.find(account) == null) {
      rest.send("POST", accounts, Map.of("metadata", Map.of("name", serviceAccount)));
    }
    Object request = Map.of("spec", Map.of("expirationSeconds", Duration.ofDays(1).toSeconds()));
    Object token = Trees.get(rest.send("POST", account + "/token", request), "status", "token");
    Config config = config();
    config.setOauthToken(String.valueOf(token));
    config.setNamespace(namespace);
    return config;
  }

  /** The administrator's client. It is shared, so do not close it. */
  public KubernetesClient client() {
    return client;
  }

  /** A new administrator's client that records its requests. The caller closes it. */
  public KubernetesClient newClient(RequestLog log) {
    return newClient(config(), log);
  }

  static KubernetesClient newClient(Config config, Interceptor log) {
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("hygiene-log", log))
        .build();
  }

  /**
   * The administrator's kubeconfig file, for other processes. Behind a proxy, add {@code 127.0.0.1}
   * to the {@code NO_PROXY} of a process that you start with it.
   */
  public Path kubeconfig() {
    return servers.kubeconfig();
  }

  /** Creates an empty namespace, and returns its name. */
  public String newNamespace() {
    String name = "test-" + namespaceCount.incrementAndGet();
    rest.send("POST", "/api/v1/namespaces", Map.of("metadata", Map.of("name", name)));
    return name;
  }

  /**
   * Installs the CRDs of a file, or of the YAML and JSON files beneath a folder, as {@link
   * #installCrd} does. Objects of other kinds are ignored.
   *
   * @throws IllegalArgumentException if there is no CRD
   */
  public void installCrds(Path fileOrFolder) {
    var found = Manifests.read(fileOrFolder, Crds::isCrd);
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          fileOrFolder.toAbsolutePath() + " holds no CustomResourceDefinition.");
    }
    found.forEach(crds::install);
  }

  /** Creates a CRD or replaces its spec, and returns once the server serves it in that form. */
  public void installCrd(HasMetadata crd) {
    installCrd(Trees.map(Json.readObject(client.getKubernetesSerialization().asJson(crd))));
  }

  AuditWebhook audit() {
    return servers.audit();
  }

  void installCrd(Map<String, Object> crd) {
    crds.install(crd);
  }

  /**
   * Starts the real controllers for Deployments, ReplicaSets, StatefulSets, DaemonSets, garbage
   * collection and namespaces, unless they run already. They run until the control plane ends.
   *
   * <p>A {@link Scenario} does not need them. The garbage collector may take 30 seconds to notice a
   * new CRD.
   *
   * @throws TestAbortedException if the binaries lack kube-controller-manager, as envtest's do, so
   *     that JUnit skips the test and says why
   * @throws IllegalStateException instead, if the environment variable {@code CI} is {@code true}
   */
  public synchronized void startControllers() {
    if (controllersStarted) {
      return;
    }
    if (!servers.hasControllerManager()) {
      String reason =
          "This needs kube-controller-manager, which the binaries lack. Put micromamba on the PATH"
              + " and unset KUBEBUILDER_ASSETS, or point that at a folder that has the program too.";
      throw Boolean.parseBoolean(System.getenv("CI"))
          ? new IllegalStateException(reason)
          : new TestAbortedException(reason);
    }
    // The garbage collector is the last controller to start working. It deletes an object whose
    // owner does not exist, so all are running once this orphan is gone.
    String configMaps = "/api/v1/namespaces/" + newNamespace() + "/configmaps";
    Object missingOwner =
        Map.of("apiVersion", "v1", "kind", "ConfigMap", "name", "absent", "uid", "0");
    Object orphan = Map.of("name", "orphan", "ownerReferences", List.of(missingOwner));
    rest.send("POST", configMaps, Map.of("metadata", orphan));
    servers.startControllerManager(() -> rest.find(configMaps + "/orphan") == null);
    controllersStarted = true;
  }

  /**
   * Kills kube-apiserver and starts it again, on the same port and with the same data. Every watch
   * breaks, so prefer a {@linkplain #start private} control plane, and do not call this while a
   * {@link Scenario} is open on it.
   */
  public synchronized void restartApiServer() {
    servers.startApiServer();
  }

  /** Ends the processes of a private control plane and deletes its data. */
  @Override
  public void close() {
    if (!isShared) {
      try (servers) {
        client.close();
      }
    }
  }
}
