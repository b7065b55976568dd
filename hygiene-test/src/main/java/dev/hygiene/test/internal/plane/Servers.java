package dev.hygiene.test.internal.plane;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.file.PathUtils;

/** The processes of one control plane, and the private folder that they work in. */
public final class Servers implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final int ATTEMPTS = 3;
  private static final String CONTROLLER_MANAGER = "kube-controller-manager";

  // etcd has no authentication, so it listens on Unix sockets in the folder, which only its owner
  // may enter. A socket's path may have only about 100 bytes, so these are relative to that folder,
  // in which all the programs run. etcd wants each name in the form HOST:PORT.
  private static final String ETCD_URL = "unix://etcd:1";
  private static final String PEER_URL = "unix://peer:2";

  // Less frequent Go garbage collection shortens start-up. Older etcd refuses to run on arm64
  // without the second variable.
  private static final Map<String, String> ENVIRONMENT =
      Map.of("GOGC", "300", "ETCD_UNSUPPORTED_ARCH", "arm64");

  private final Path bin;
  private final Path folder;
  private final String token = UUID.randomUUID().toString();
  private final AuditWebhook audit;
  private final int port;
  private final Map<String, ChildProcess> programs = new LinkedHashMap<>();
  private final Thread shutdownHook = new Thread(this::stop, "control-plane-shutdown");
  private boolean stopped;

  private Servers(Path bin) throws IOException {
    this.bin = bin;
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (var secure = new ServerSocket(0, 1, loopback)) {
      port = secure.getLocalPort();
    }
    folder = Files.createTempDirectory("control-plane-").toAbsolutePath();
    audit = new AuditWebhook(loopback);
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  /** Starts etcd and kube-apiserver from the folder, and returns once they serve. */
  public static Servers start(Path bin) {
    for (int attempt = 1; ; attempt++) {
      try {
        return tryStart(bin);
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("Cannot prepare a control plane: " + e, e);
      } catch (IllegalStateException e) {
        // Another process can take a port between our choosing it and the program's binding it.
        if (attempt == ATTEMPTS || !e.toString().contains("address already in use")) {
          throw e;
        }
      }
    }
  }

  private static Servers tryStart(Path bin) throws IOException, GeneralSecurityException {
    Servers servers = new Servers(bin);
    try {
      servers.writeCredentials();
      servers.startEtcd();
      servers.startApiServer();
      return servers;
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      servers.close();
      throw e;
    }
  }

  /**
   * The administrator's configuration. It takes nothing from the local kubeconfig or environment.
   */
  public Config config() {
    Config config = Config.empty();
    config.setMasterUrl(url() + "/");
    config.setCaCertFile(certificate().toString());
    config.setOauthToken(token);
    config.setNamespace("default");
    // fabric8 turns the JVM's own proxy off only if it has a proxy from which the host is exempt.
    // So it is given one, which it never uses.
    config.setHttpsProxy(url());
    config.setNoProxy(Proxies.LOOPBACK.toArray(String[]::new));
    return config;
  }

  /** The same configuration as a file. */
  public Path kubeconfig() {
    return folder.resolve("kubeconfig");
  }

  /** The webhook that is told of the requests of service accounts. */
  public AuditWebhook audit() {
    return audit;
  }

  /** Starts kube-apiserver, killing any that is running, and returns once it is ready. */
  public void startApiServer() {
    ChildProcess apiServer =
        run(
            "kube-apiserver",
            "--etcd-servers=" + ETCD_URL,
            "--secure-port=" + port,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=" + folder,
            "--token-auth-file=" + folder.resolve("tokens.csv"),
            "--anonymous-auth=false",
            "--authorization-mode=RBAC",
            "--service-account-key-file=" + folder.resolve("accounts.pub"),
            "--service-account-signing-key-file=" + folder.resolve("accounts.key"),
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.96.0.0/16",
            // This plugin rejects a pod unless its service account exists, and no controller
            // creates the default one here.
            "--disable-admission-plugins=ServiceAccount",
            // OpenShift enables this plugin, so an operator that passes here has the roles that it
            // needs there.
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--allow-privileged=true",
            "--audit-policy-file=" + folder.resolve("audit-policy"),
            "--audit-webhook-config-file=" + folder.resolve("audit-webhook"),
            "--audit-webhook-mode=blocking",
            "--enable-priority-and-fairness=false",
            "--profiling=false");
    // The server writes its certificate before its key, so the certificate is complete once the key
    // exists.
    waitFor(apiServer, () -> Files.exists(folder.resolve("apiserver.key")));
    Config config = config();
    config.setRequestRetryBackoffLimit(0);
    try (KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build()) {
      waitFor(
          apiServer,
          () -> respondsAt(client, "/readyz") && respondsAt(client, "/api/v1/namespaces/default"));
    }
  }

  /** Whether the binaries include kube-controller-manager. */
  public boolean hasControllerManager() {
    return Files.isExecutable(bin.resolve(CONTROLLER_MANAGER));
  }

  /** Starts kube-controller-manager, and returns once the condition shows that it is working. */
  public void startControllerManager(BooleanSupplier working) {
    waitFor(
        run(
            CONTROLLER_MANAGER,
            "--kubeconfig=" + kubeconfig(),
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
            "--controllers=deployment,replicaset,statefulset,daemonset,garbagecollector,namespace"),
        working);
  }

  @Override
  public void close() {
    stop();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // Hooks cannot be removed during shutdown. This one does nothing, since stop() has run.
    }
  }

  private synchronized void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    programs.values().forEach(ChildProcess::kill);
    audit.close();
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void startEtcd() {
    run(
        "etcd",
        "--data-dir=" + folder.resolve("etcd"),
        "--listen-client-urls=" + ETCD_URL,
        "--advertise-client-urls=" + ETCD_URL,
        "--listen-peer-urls=" + PEER_URL,
        "--initial-advertise-peer-urls=" + PEER_URL,
        "--initial-cluster=default=" + PEER_URL,
        // Even a single etcd member waits for an election timeout before it serves, so keep that
        // short.
        "--heartbeat-interval=40",
        "--election-timeout=200",
        "--unsafe-no-fsync");
  }

  private synchronized ChildProcess run(String name, String... arguments) {
    if (stopped) {
      throw new IllegalStateException("This control plane is closed.");
    }
    Optional.ofNullable(programs.get(name)).ifPresent(ChildProcess::kill);
    ChildProcess program =
        ChildProcess.start(bin.resolve(name), List.of(arguments), ENVIRONMENT, folder);
    programs.put(name, program);
    return program;
  }

  private void waitFor(ChildProcess program, BooleanSupplier ready) {
    if (!Wait.until(START_LIMIT, () -> allRunning() && ready.getAsBoolean())) {
      throw program.failure();
    }
  }

  private synchronized boolean allRunning() {
    programs.values().forEach(ChildProcess::requireRunning);
    return true;
  }

  private static boolean respondsAt(KubernetesClient client, String path) {
    try {
      return client.raw(path) != null;
    } catch (KubernetesClientException notYet) {
      Wait.pause(Duration.ofMillis(100));
      return false;
    }
  }

  private void writeCredentials() throws IOException, GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    KeyPair keys = generator.generateKeyPair();
    Files.writeString(folder.resolve("accounts.key"), pem("PRIVATE KEY", keys.getPrivate()));
    Files.writeString(folder.resolve("accounts.pub"), pem("PUBLIC KEY", keys.getPublic()));
    Files.writeString(folder.resolve("audit-policy"), AuditWebhook.POLICY);
    Files.writeString(folder.resolve("audit-webhook"), audit.kubeconfig());
    Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
    Files.writeString(
        kubeconfig(),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: test, cluster: {server: "%s", certificate-authority: %s}}]
        users: [{name: admin, user: {token: "%s"}}]
        contexts: [{name: test, context: {cluster: test, user: admin, namespace: default}}]
        current-context: test
        """
            .formatted(url(), Json.write(certificate().toString()), token));
  }

  private static String pem(String type, Key key) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(key.getEncoded());
    return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
  }

  private String url() {
    return "https://127.0.0.1:" + port;
  }

  private Path certificate() {
    return folder.resolve("apiserver.crt");
  }
}
