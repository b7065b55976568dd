package dev.hygiene.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Sets a system property, starts controllers and counts the JVM's child processes")
class ControlPlaneTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: dials.plane.hygiene.dev}
      spec:
        group: plane.hygiene.dev
        scope: Namespaced
        names: {kind: Dial, plural: dials}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties: {level: {type: integer, default: %d}}
      """;

  private final ControlPlane plane = ControlPlane.shared();
  private final String namespace = plane.newNamespace();

  @Test
  void theRequestLogSeparatesWritesFromReadsAndDryRunsAndPrintsNoBody() {
    RequestLog log = new RequestLog();
    try (KubernetesClient client = plane.newClient(log)) {
      Secret secret =
          new SecretBuilder()
              .withNewMetadata()
              .withName("login")
              .withNamespace(namespace)
              .endMetadata()
              .addToStringData("password", "hunter2")
              .build();
      client.resource(secret).dryRun().create();
      client.resource(secret).fieldManager("author").serverSideApply();
      client.resource(secret).get();
    }

    assertThat(log.requests()).extracting(r -> r.method()).containsExactly("POST", "PATCH", "GET");
    assertThat(log.writes()).hasSize(1);
    var write = log.writes().get(0);
    assertThat(write.path()).isEqualTo("/api/v1/namespaces/" + namespace + "/secrets/login");
    assertThat(write.parameter("fieldManager")).contains("author");
    assertThat(write.body()).contains("hunter2");
    assertThat(log.toString()).contains("PATCH").doesNotContain("hunter2");
    log.clear();
    assertThat(log.requests()).isEmpty();
  }

  @Test
  void anUpdatedCrdTakesEffectBeforeInstallReturns(@TempDir Path folder) throws IOException {
    Rest rest = new Rest(plane.client());
    for (int level = 1; level <= 3; level++) {
      Files.writeString(folder.resolve("dials.yml"), CRD.formatted(level));
      plane.installCrds(folder);

      var dial =
          rest.send(
              "POST",
              "/apis/plane.hygiene.dev/v1/namespaces/" + namespace + "/dials",
              Map.of(
                  "apiVersion", "plane.hygiene.dev/v1",
                  "kind", "Dial",
                  "metadata", Map.of("name", "dial-" + level)));
      assertThat(dial).containsEntry("level", (long) level);
    }

    var crds = plane.client().apiextensions().v1().customResourceDefinitions();
    var installed = crds.withName("dials.plane.hygiene.dev").get();
    assertThat(installed.getSpec().getVersions().get(0).getAdditionalPrinterColumns()).isEmpty();
    plane.installCrd(installed);
    assertThat(crds.withName("dials.plane.hygiene.dev").get().getMetadata().getGeneration())
        .isEqualTo(installed.getMetadata().getGeneration());
  }

  @Test
  void aDeepAndLargeCrdInstalls(@TempDir Path folder) throws IOException {
    String comments = ("# " + "x".repeat(98) + "\n").repeat(40_000);
    String schema = "{type: object, description: " + "d".repeat(9000) + ", properties: {a: ";
    Files.writeString(
        folder.resolve("wells.yml"),
        comments
            + """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: wells.plane.hygiene.dev}
            spec:
              group: plane.hygiene.dev
              scope: Namespaced
              names: {kind: Well, plural: wells}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: %s}}]
            """
                .formatted(schema.repeat(60) + "{type: string}" + "}}".repeat(60)));

    plane.installCrds(folder);

    assertThat(new Rest(plane.client()).find("/apis/plane.hygiene.dev/v1/wells"))
        .containsEntry("kind", "WellList");
  }

  @Test
  void aFolderWithoutCrdsIsRefused(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("a.yaml"),
        "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: <fill in>}}");

    assertThatThrownBy(() -> plane.installCrds(folder))
        .hasMessageContaining("holds no CustomResourceDefinition");
  }

  @Test
  void aServiceAccountMayDoOnlyWhatItsRoleAllows() {
    var admin = plane.client();
    admin
        .resource(
            new RoleBuilder()
                .withNewMetadata()
                .withName("reader")
                .withNamespace(namespace)
                .endMetadata()
                .addNewRule()
                .withApiGroups("")
                .withResources("configmaps")
                .withVerbs("list")
                .endRule()
                .build())
        .create();
    admin
        .resource(
            new RoleBindingBuilder()
                .withNewMetadata()
                .withName("reader")
                .withNamespace(namespace)
                .endMetadata()
                .withNewRoleRef("rbac.authorization.k8s.io", "Role", "reader")
                .addNewSubject("", "ServiceAccount", "operator", namespace)
                .build())
        .create();

    try (var client = clientOf(plane.configFor(namespace, "operator"))) {
      await().atMost(LIMIT).ignoreExceptions().until(() -> client.configMaps().list() != null);
      assertThatThrownBy(() -> client.secrets().list()).hasMessageContaining("forbidden");
    }
  }

  @Test
  void aWrongTokenIsRefused() {
    Config config = plane.config();
    config.setOauthToken("guess");
    // The server drops an unauthenticated HTTP/2 connection, and JDK 17 loses the reply with it.
    config.setHttp2Disable(true);
    try (var client = clientOf(config)) {
      assertThatThrownBy(() -> client.namespaces().list()).hasMessageContaining("Unauthorized");
    }
  }

  @Test
  void kubernetesSystemPropertiesAreIgnored() {
    System.setProperty(Config.KUBERNETES_IMPERSONATE_USERNAME, "developer");
    try (var client = plane.newClient(new RequestLog())) {
      assertThat(client.getConfiguration().getImpersonateUsername()).isNull();
      assertThat(client.namespaces().withName(namespace).get()).isNotNull();
    } finally {
      System.clearProperty(Config.KUBERNETES_IMPERSONATE_USERNAME);
    }
  }

  @Test
  void etcdListensOnlyOnSocketsInAFolderThatNobodyElseMayEnter() throws IOException {
    Path folder = plane.kubeconfig().getParent();
    List<String> listeners =
        ProcessHandle.current()
            .children()
            .flatMap(child -> child.info().arguments().stream().flatMap(Stream::of))
            .filter(argument -> argument.matches("--listen-.*-urls=.*"))
            .toList();

    assertThat(listeners).isNotEmpty().allMatch(argument -> argument.contains("=unix://"));
    assertThat(folder.resolve("etcd:1")).exists();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
  }

  @Test
  void clientsReachTheServerDirectlyWhateverProxyIsSet() throws IOException {
    Properties before = (Properties) System.getProperties().clone();
    // It never answers, so a request through it would time out.
    try (var proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      System.setProperty("https.proxyHost", "127.0.0.1");
      System.setProperty("https.proxyPort", String.valueOf(proxy.getLocalPort()));
      System.setProperty("http.nonProxyHosts", "");
      System.setProperty(Config.KUBERNETES_HTTPS_PROXY, "http://127.0.0.1:" + proxy.getLocalPort());
      Config config = plane.config();
      config.setRequestRetryBackoffLimit(0);

      try (var client = clientOf(config)) {
        assertThat(client.namespaces().withName(namespace).get()).isNotNull();
      }
    } finally {
      System.setProperties(before);
    }
  }

  @Test
  void controllersActOnDeployments() {
    plane.startControllers();
    plane.startControllers();
    plane
        .client()
        .resource(
            """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: web, image: "web:1"}]}
            """)
        .inNamespace(namespace)
        .create();

    await()
        .atMost(LIMIT)
        .until(() -> plane.client().pods().inNamespace(namespace).list().getItems().size() == 1);
  }

  @Test
  void aPrivateControlPlaneSurvivesARestartAndLeavesNothingBehind() {
    List<ProcessHandle> before = ProcessHandle.current().children().toList();
    Path kubeconfig;
    try (ControlPlane own = ControlPlane.start()) {
      kubeconfig = own.kubeconfig();
      String name = own.newNamespace();
      List<ProcessHandle> first = ProcessHandle.current().children().toList();

      own.restartApiServer();

      assertThat(first).filteredOn(process -> !process.isAlive()).hasSize(1);
      assertThat(own.client().namespaces().withName(name).get()).isNotNull();
    }
    assertThat(ProcessHandle.current().children()).containsExactlyInAnyOrderElementsOf(before);
    assertThat(kubeconfig.getParent()).doesNotExist();
  }

  private static KubernetesClient clientOf(Config config) {
    return new KubernetesClientBuilder().withConfig(config).build();
  }
}
