package dev.hygiene.check.diagnose;

import static dev.hygiene.check.diagnose.Namespace.CONFIG_MAPS;
import static dev.hygiene.check.diagnose.Namespace.DEPLOYMENTS;
import static dev.hygiene.check.diagnose.Namespace.STATEFUL_SETS;
import static dev.hygiene.check.diagnose.Namespace.workload;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.check.Main;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.AuditLog;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command's options, its kubeconfig and rights, and what it does when the server fails. */
class DiagnoseCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -n a -A           | either -n or -A
          --for 60          | --for takes a time
          --for=-5s         | --for takes a time
          --output yaml     | --output
          -n ../secrets     | is not the name of a namespace
          -n absent         | There is no namespace absent
          --context absent  | has no context "absent"
          --kind gadgets    | "gadgets" is no kind
          extra             | Unmatched argument
          """)
  void aBadOptionIsNamed(String options, String message) {
    var run = new Session(ControlPlane.shared().kubeconfig(), options);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                            | -A          | There is no kubeconfig at
          'users: [{name: a, user: {token: "hunter2}}]' | -A          | cannot be read as a kubeconfig
          'contexts: null'                              | --context a | has no context
          'contexts: [{name: a, context: {cluster: b}}]' | -A          | no current context
          'contexts: [{name: a, context: {cluster: b}}]' | --context a | lacks the cluster
          """)
  void aBadKubeconfigIsRefusedBeforeAnyRequest(String content, String options, String message)
      throws IOException {
    var run = new Session(Files.writeString(folder.resolve("config"), content), options);

    assertThat(run.code()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("Looking at", "hunter2");
  }

  @Test
  void itOnlyReadsPageByPageAndNamesWhatIsForbidden() throws IOException {
    ControlPlane plane = ControlPlane.shared();
    var in = new Namespace(plane);
    Config account = plane.configFor(in.name, "viewer");
    Files.writeString(folder.resolve("token"), account.getOauthToken() + "\n");
    Path kubeconfig =
        Files.writeString(
            folder.resolve("config"),
            """
            clusters: [{name: c, cluster: {server: "%s", certificate-authority: "%s"}}]
            users: [{name: u, user: {tokenFile: token}}]
            contexts: [{name: viewer, context: {cluster: c, user: u, namespace: %s}}]
            current-context: another
            """
                .formatted(account.getMasterUrl(), account.getCaCertFile(), in.name));
    var refused = new Session(kubeconfig, "--context viewer --kind cm");
    assertThat(refused.code()).isEqualTo(2);
    assertThat(refused.err()).contains("No kind could be listed: configmaps forbidden");

    allowConfigMaps(in);
    IntStream.range(0, 501).forEach(i -> in.apply("a", CONFIG_MAPS, "map-" + i, "", "data: {}"));
    List<Map<String, Object>> audit = AuditLog.of(plane, in.name, "viewer");
    try (var run = Session.watching(kubeconfig, "--context viewer")) {
      in.merge("a", CONFIG_MAPS, "map-0", "{data: {a: b}}");

      assertThat(run.stopAfter(1)).isZero();
      assertThat(run.out())
          .contains(account.getMasterUrl() + " (context viewer), namespace " + in.name)
          .contains("501 objects of 1 kinds")
          .containsPattern("Skipped, forbidden \\(403\\): /metrics, .*secrets.*deployments.apps");
    }
    assertThat(audit).map(event -> event.get("verb")).containsOnly("get", "list", "watch");
    assertThat(audit)
        .map(event -> String.valueOf(event.get("requestURI")))
        .anyMatch(uri -> uri.matches(".*/configmaps\\?limit=500&continue=.+"));
  }

  /** The role allows every verb, so that only the command keeps itself from writing. */
  private static void allowConfigMaps(Namespace in) {
    String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + in.name;
    in.rest.send(
        "POST",
        rbac + "/roles",
        Namespace.parse(
            "{metadata: {name: r}, rules: [{apiGroups: [''], resources: [configmaps], verbs: ['*']}]}"));
    in.rest.send(
        "POST",
        rbac + "/rolebindings",
        Namespace.parse(
            "{metadata: {name: r}, roleRef: {kind: Role, name: r}, subjects: [{kind: ServiceAccount, name: viewer}]}"));
  }

  @Test
  void aProcessFindsTheKubeconfigInItsHomeAndReportsWhenItIsEnded() throws Exception {
    ControlPlane plane = ControlPlane.shared();
    var in = new Namespace(plane);
    in.apply("helm", DEPLOYMENTS, "web", "", workload("helm.sh/chart: web-1", "", "image: a"));
    Files.copy(
        plane.kubeconfig(), Files.createDirectory(folder.resolve(".kube")).resolve("config"));
    var builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "diagnose",
                "--for=1h",
                "--kind=deploy",
                "--namespace=" + in.name)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().clear();
    builder.environment().put("HOME", folder.toString());
    Process process = builder.start();
    try {
      await()
          .atMost(Session.LIMIT)
          .until(() -> Files.readString(folder.resolve("err")).contains("Watching"));
      // The JVM takes SIGTERM as it takes Ctrl-C, which a background build would ignore.
      process.destroy();

      assertThat(process.waitFor()).isEqualTo(1);
      assertThat(folder.resolve("out"))
          .content(UTF_8)
          .contains(
              "[stamps] Deployment", "labels[\"helm.sh/chart\"]: \"web-1\"", "Written by: helm");
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void pastItsLimitItAsksForANamespaceOrAKind() {
    var observations = new Observations(1);
    var kind = new ApiKind("v1", "ConfigMap");
    observations.stored(kind, Namespace.parse("{metadata: {name: a}}"));
    observations.stored(kind, Namespace.parse("{metadata: {name: a}}"));

    assertThatThrownBy(() -> observations.stored(kind, Namespace.parse("{metadata: {name: b}}")))
        .hasMessageContainingAll("more than 1 objects", "-n", "--kind");
  }

  /** The metrics, a restart and the controllers would each disturb the tests on a shared server. */
  @Test
  void onAServerOfItsOwn() {
    try (ControlPlane plane = ControlPlane.start()) {
      theMetricsShowWritesThatNoWatchSees(plane);
      watchesResumeAfterARestart(plane);
      theFirstListSaysWhyEachWorkloadLastRolled(plane);
      aKindThatDoesNotAnswerIsSkipped(plane);
    }
  }

  private static void theMetricsShowWritesThatNoWatchSees(ControlPlane plane) {
    var in = new Namespace(plane);
    plane.installCrds(Path.of("src/test/resources/diagnose"));
    in.apply("a", Namespace.WIDGETS, "app", "", "spec: {}");
    in.apply("a", CONFIG_MAPS, "stale", "", "data: {}");
    try (var run = Session.watching(plane.kubeconfig(), "--kind widgets,cm -n " + in.name)) {
      for (int i = 0; i < 100; i++) {
        in.merge("a", Namespace.WIDGETS, "app/status", "{status: {trackingId: dropped}}");
        in.rest.reply(
            "PUT",
            in.path(CONFIG_MAPS, "stale"),
            "application/json",
            "{\"metadata\": {\"name\": \"stale\", \"resourceVersion\": \"1\"}}");
      }
      run.close();

      assertThat(run.headings()).containsExactly("[no-op-writes] Widget", "[conflicts] ConfigMap");
    }
  }

  private static void watchesResumeAfterARestart(ControlPlane plane) {
    var in = new Namespace(plane);
    in.apply("a", CONFIG_MAPS, "gone", "", "data: {}");
    in.apply("a", CONFIG_MAPS, "flips", "", "data: {key: a}");
    try (var run = Session.watching(plane.kubeconfig(), "--kind cm -n " + in.name)) {
      // This moves etcd's revision on, so the new server answers the watch with a 410.
      plane.newNamespace();
      plane.restartApiServer();
      in.delete(CONFIG_MAPS, "gone");
      run.awaitProgress("1 objects, 1 changes");
      Stream.of("b", "a", "b", "a")
          .forEach(who -> in.apply(who, CONFIG_MAPS, "flips", "", "data: {key: " + who + "}"));

      assertThat(run.stopAfter(5)).isEqualTo(1);
      assertThat(run.out()).contains("[fight] ConfigMap", "resumed from a new list", "restarted");
    }
  }

  private static void theFirstListSaysWhyEachWorkloadLastRolled(ControlPlane plane) {
    plane.startControllers();
    var in = new Namespace(plane);
    for (int i = 1; i <= 2; i++) {
      in.apply("ci", DEPLOYMENTS, "web", "", workload("", "", "image: 'web:%d'".formatted(i)));
      in.apply("op", STATEFUL_SETS, "db", "", workload("", "hash: h" + i, "image: db"));
      for (String kind : List.of("replicasets", "controllerrevisions")) {
        int revisions = i;
        String path = "/apis/apps/v1/namespaces/" + in.name + "/" + kind;
        await()
            .atMost(Session.LIMIT)
            .until(() -> Trees.list(Trees.get(in.rest.find(path), "items")).size() == revisions);
      }
    }

    var run = new Session(plane.kubeconfig(), "-A --for 0s");

    assertThat(run.out())
        .containsPattern(
            "Deployment \\S+/web: revision 2, made at \\S+, probably by ci\n"
                + Pattern.quote(
                    "    .spec.template.spec.containers[name=app].image: \"web:1\" -> \"web:2\"\n"))
        .contains(".spec.template.metadata.annotations.hash: \"h1\" -> \"h2\"")
        .doesNotContain("pod-template-hash");
    assertThat(run.code()).isZero();

    // A paused Deployment gets no new revision, so this writer has caused no roll.
    String paused = "{spec: {paused: true, template: {spec: {containers: [%s]}}}}";
    in.merge("later", DEPLOYMENTS, "web", paused.formatted("{name: app, image: 'web:3'}"));

    assertThat(new Session(plane.kubeconfig(), "--for 0s -n " + in.name).out())
        .containsPattern("web: revision 2, made at \\S+\n.*\"web:1\" -> \"web:2\"");
  }

  private static void aKindThatDoesNotAnswerIsSkipped(ControlPlane plane) {
    new Rest(plane.client())
        .send(
            "POST",
            "/apis/apiregistration.k8s.io/v1/apiservices",
            Namespace.parse(
                """
                metadata: {name: v1.down.example.com}
                spec: {group: down.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
                  service: {namespace: default, name: absent}}"""));
    await()
        .atMost(Session.LIMIT)
        .until(() -> plane.client().getApiGroups().toString().contains("down.example.com"));

    var run = new Session(plane.kubeconfig(), "--kind cm --for 0s");

    assertThat(run.out()).containsPattern("Skipped, .*: down.example.com/v1");
    assertThat(run.code()).isZero();
  }
}
