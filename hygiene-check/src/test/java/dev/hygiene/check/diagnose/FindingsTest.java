package dev.hygiene.check.diagnose;

import static dev.hygiene.check.diagnose.Namespace.CONFIG_MAPS;
import static dev.hygiene.check.diagnose.Namespace.DEPLOYMENTS;
import static dev.hygiene.check.diagnose.Namespace.POLICIES;
import static dev.hygiene.check.diagnose.Namespace.SECRETS;
import static dev.hygiene.check.diagnose.Namespace.SLICES;
import static dev.hygiene.check.diagnose.Namespace.STATEFUL_SETS;
import static dev.hygiene.check.diagnose.Namespace.WIDGETS;
import static dev.hygiene.check.diagnose.Namespace.ownedBy;
import static dev.hygiene.check.diagnose.Namespace.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.ControlPlane;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Replays faults and harmless changes on a real server, each in a namespace of its own. */
class FindingsTest {
  private static final String FLUX = "kustomize-controller";
  private static final String OPERATOR = "my-operator";

  private final ControlPlane plane = ControlPlane.shared();
  private final Namespace in = new Namespace(plane);

  @BeforeAll
  static void installCrd() {
    ControlPlane.shared().installCrds(Path.of("src/test/resources/diagnose"));
  }

  /** Plays round 0, starts the command, and plays six more rounds while it watches. */
  private Session watch(String options, IntConsumer round) {
    round.accept(0);
    int unseen = in.changes();
    String kinds = " --kind deploy,sts,cm,secret,netpol,endpointslices,widgets.example.com";
    try (var session = Session.watching(plane.kubeconfig(), "-n " + in.name + kinds + options)) {
      IntStream.rangeClosed(1, 6).forEach(round);
      session.stopAfter(in.changes() - unseen);
      return session;
    }
  }

  private String heading(String type, String kind, String rest) {
    return "[%s] %s %s/%s".formatted(type, kind, in.name, rest);
  }

  @Test
  void defaultsThatFluxTakesOutAgain() {
    Session run =
        watch(
            "",
            i -> {
              in.apply(FLUX, WIDGETS, "binding", "", "subjects: [{name: prerender}]");
              in.merge(
                  OPERATOR,
                  WIDGETS,
                  "binding",
                  "{subjects: [{name: prerender, spec: {proxyPort: 0}}]}");
            });

    assertThat(run.code()).isEqualTo(1);
    assertThat(run.headings()).containsExactly(heading("defaults", "Widget", "binding"));
    assertThat(run.out())
        .contains(
            ".subjects[0].spec: absent -> {\"proxyPort\":0}",
            "changed 6 times by kustomize-controller, 6 times by my-operator",
            "addFinalizer",
            "ignoreDifferences",
            "- \"/subjects/0/spec\"");
  }

  @Test
  void twoInstallationsUnderOneManagerName() {
    Session run =
        watch(
            " --output json",
            i ->
                in.apply(
                    FLUX,
                    DEPLOYMENTS,
                    "web",
                    "labels: {kustomize.toolkit.fluxcd.io/name: flux-%d}".formatted(i % 2),
                    workload("", "", "image: 'web:%d'".formatted(i % 2))));

    List<Object> findings = Trees.list(Trees.get(run.json(), "findings"));
    assertThat(findings).hasSize(1);
    Map<String, Object> fight = Trees.map(findings.get(0));
    assertThat(fight)
        .containsEntry("type", "fight")
        .containsEntry(
            "object",
            Map.of(
                "apiVersion", "apps/v1", "kind", "Deployment", "namespace", in.name, "name", "web"))
        .containsEntry("count", 6L)
        .containsEntry("writers", List.of(FLUX));
    assertThat(fight.get("summary").toString()).contains("same manager name", "6 rolls");
    assertThat(Trees.list(fight.get("fields")))
        .map(field -> Trees.get(field, "path") + " " + Trees.get(field, "before"))
        .containsExactlyInAnyOrder(
            ".metadata.labels[\"kustomize.toolkit.fluxcd.io/name\"] \"flux-1\"",
            ".spec.template.spec.containers[name=app].image \"web:1\"");
    String target = "group: apps, kind: Deployment, name: web, namespace: " + in.name;
    assertThat(Namespace.parse((String) Trees.get(fight, "cure", "argoCd")))
        .isEqualTo(
            Namespace.parse(
                """
                spec:
                  ignoreDifferences: [{%s, jqPathExpressions:
                    ['.spec | .template | .spec | .containers | .[]? | select(.name == "app") | .image']}]
                  syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}"""
                    .formatted(target)));
    assertThat(Namespace.parse((String) Trees.get(fight, "cure", "flux")))
        .isEqualTo(
            Namespace.parse(
                "spec: {ignore: [{target: {%s}, paths: [/spec/template/spec/containers/0/image]}]}"
                    .formatted(target)));
  }

  @Test
  void aChecksumLabelThatReachesThePods() {
    Session run =
        watch(
            "",
            i -> {
              String stamp = "kustomize.toolkit.fluxcd.io/checksum: c" + i;
              var owner = in.apply(FLUX, WIDGETS, "rabbit", "labels: {" + stamp + "}", "spec: {}");
              in.apply(
                  OPERATOR,
                  STATEFUL_SETS,
                  "nodes",
                  ownedBy(owner),
                  workload(stamp, "", "image: a"));
            });

    String nodes = "nodes, owned by Widget rabbit";
    assertThat(run.headings())
        .containsExactly(
            heading("rolling", "StatefulSet", nodes), heading("stamps", "StatefulSet", nodes));
    assertThat(run.finding("[rolling]"))
        .contains(
            "changed 6 times",
            ".spec.template.metadata.labels[\"kustomize.toolkit.fluxcd.io/checksum\"]: \"c5\" -> \"c6\"",
            "Follows: Widget " + in.name + "/rabbit .metadata.labels",
            "stamp, changed 6 times by kustomize-controller",
            "MetadataFilter")
        .doesNotContain("ignoreDifferences");
  }

  @Test
  void bookkeepingThatComesAndGoes() {
    Session run =
        watch(
            "",
            i -> {
              String labels = i % 2 == 0 ? "" : "fluxcd.io/sync-gc-mark: mark";
              String applied =
                  "kubectl.kubernetes.io/last-applied-configuration: '{\"password\":\"hunter%d\"}'"
                      .formatted(i % 2);
              String metadata = "labels: {%s}, annotations: {%s}".formatted(labels, applied);
              var owner =
                  in.apply("kubectl-client-side-apply", WIDGETS, "kafka", metadata, "spec: {}");
              String copied = metadata + ", " + ownedBy(owner);
              in.apply(OPERATOR, CONFIG_MAPS, "config", copied, "data: {}");
              in.apply(
                  OPERATOR,
                  STATEFUL_SETS,
                  "brokers",
                  copied,
                  workload(labels, applied, "image: a"));
            });

    String brokers = "brokers, owned by Widget kafka";
    assertThat(run.headings())
        .containsExactly(
            heading("rolling", "StatefulSet", brokers), heading("stamps", "StatefulSet", brokers));
    assertThat(run.finding("[rolling]"))
        .contains(
            "Follows: Widget " + in.name + "/kafka .metadata.labels[\"fluxcd.io/sync-gc-mark\"]",
            "by kubectl-client-side-apply");
    assertThat(run.out()).doesNotContain("hunter");
  }

  @Test
  void aStatusWriteThatNeverSticks() {
    in.apply(FLUX, WIDGETS, "app", "", "spec: {}");
    String status = "{status: {trackingId: abc, syncedAt: '2027-01-01T00:00:0%dZ'}}";
    try (var run = Session.watching(plane.kubeconfig(), "--kind widget -n " + in.name)) {
      IntStream.range(0, 10)
          .forEach(i -> in.merge(OPERATOR, WIDGETS, "app/status", status.formatted(i)));

      assertThat(run.stopAfter(in.changes())).isEqualTo(1);
      assertThat(run.finding(heading("churn", "Widget", "app")))
          .contains(".status.syncedAt", "by my-operator", "applyStatus", "CRD")
          .doesNotContain("ignoreDifferences");
    }
  }

  @Test
  void aPhaseThatKeepsFlipping() {
    in.apply(FLUX, WIDGETS, "app", "", "spec: {}");
    try (var run = Session.watching(plane.kubeconfig(), "--kind widget -n " + in.name)) {
      for (int i = 0; i < 30; i++) {
        in.merge(
            OPERATOR,
            WIDGETS,
            "app/status",
            "{status: {phase: p%d, readyReplicas: %<d}}".formatted(i % 2));
      }

      assertThat(run.stopAfter(in.changes())).isEqualTo(1);
      assertThat(run.finding("[churn]")).contains(".status.phase").doesNotContain("readyReplicas");
    }
  }

  @Test
  void aRegeneratedSecretRollsItsReaderAndNoValueIsShown() {
    String container =
        "image: a, envFrom: [{secretRef: {name: login}}], env: [{name: DB_PASSWORD, value: hunter%d}]";
    Session run =
        watch(
            "",
            i -> {
              in.apply(
                  OPERATOR,
                  SECRETS,
                  "login",
                  "annotations: {note: hunter%d}".formatted(i),
                  "data: {key: aHVudGVy%d000}".formatted(i));
              in.apply(OPERATOR, DEPLOYMENTS, "web", "", workload("", "", container.formatted(i)));
              in.apply(
                  OPERATOR,
                  WIDGETS,
                  "settings",
                  "",
                  "spec: {params: [{name: apiToken, value: hunter%d}], file: %s}"
                      .formatted(i, "hunter".repeat(200) + i));
            });

    assertThat(run.headings())
        .containsExactly(
            heading("rolling", "Deployment", "web"),
            heading("churn", "Secret", "login"),
            heading("churn", "Widget", "settings"));
    assertThat(run.finding("[rolling]"))
        .contains("Follows: Secret " + in.name + "/login .data.key");
    assertThat(run.out() + run.err())
        .contains("<masked>", "<1201 characters, digest")
        .doesNotContain("hunter", "aHVudGVy");
  }

  @Test
  void anAutoscalerAgainstGitAndAnObjectThatIsMadeAgain() {
    Session run =
        watch(
            "",
            i -> {
              String spec = workload("", "", "image: a").replaceFirst("\\{", "{replicas: 2, ");
              in.apply("argocd-controller", DEPLOYMENTS, "web", "", spec);
              in.merge(
                  "kube-controller-manager",
                  DEPLOYMENTS,
                  "web/scale",
                  "{spec: {replicas: %d}}".formatted(i + 3));
              if (i > 0) {
                in.delete(CONFIG_MAPS, "config");
              }
              in.apply(OPERATOR, CONFIG_MAPS, "config", "", "data: {run: r%d}".formatted(i));
            });

    assertThat(run.headings())
        .containsExactly(
            heading("fight", "Deployment", "web"), heading("recreated", "ConfigMap", "config"));
    assertThat(run.finding("[fight]"))
        .contains("argocd-controller", "kube-controller-manager (scale)", "- \"/spec/replicas\"");
    assertThat(run.finding("[recreated]"))
        .contains("6 times", OPERATOR, ".data.run: \"r5\" -> \"r6\"");
  }

  @Test
  void aPathDoesNotShowAMaskedMemberOfASet() {
    in.apply("creator", WIDGETS, "keys", "", "spec: {}");
    Session run =
        watch(
            "",
            i ->
                in.merge(
                    "writer-" + i % 2, WIDGETS, "keys", "{tokens: [hunter%d]}".formatted(i % 2)));

    assertThat(run.finding("[fight]")).contains(".tokens");
    assertThat(run.out()).doesNotContain("hunter");
  }

  @Test
  void anApplyThatOnlyRaisesTheVersion() {
    // The server drops the empty list, and still stores each such apply as a new version.
    Session run =
        watch(
            "",
            i -> in.apply(OPERATOR, POLICIES, "deny", "", "spec: {podSelector: {}, ingress: []}"));

    assertThat(run.finding(heading("churn", "NetworkPolicy", "deny")))
        .contains(".metadata.resourceVersion");
  }

  @Test
  void namesAndValuesStayText() {
    String key = "a/b~\u001b[2J\n\"\\(x): #\u202e";
    Session run =
        watch(
            "",
            i ->
                in.apply(
                    "writer-" + i % 2,
                    WIDGETS,
                    "odd",
                    "",
                    "spec: {%s: %s}".formatted(Json.write(key), Json.write("\u009b%s\r" + i % 2))));

    assertThat(run.headings()).containsExactly(heading("fight", "Widget", "odd"));
    assertThat(run.out()).doesNotContain("\u001b", "\u009b", "\u202e", "\r");
    String snippet = run.out().split("Application:\n", -1)[1].split("  If Flux", -1)[0];
    Object rule =
        Trees.list(Trees.get(Namespace.parse(snippet), "spec", "ignoreDifferences")).get(0);
    assertThat(Trees.get(rule, "jsonPointers"))
        .isEqualTo(List.of("/spec/" + key.replace("~", "~0").replace("/", "~1")));
  }

  @Test
  void twoRoundsShowAFightUnlessAPersonMakesThem() {
    Session run =
        watch(
            " --output json",
            i -> {
              String data = "data: {mode: m%d}".formatted(Math.min(i, 4) % 2);
              in.apply(FLUX, CONFIG_MAPS, "app.v1", "", data);
              in.apply("kubectl-edit", CONFIG_MAPS, "tried", "", data);
            });

    List<Object> findings = Trees.list(Trees.get(run.json(), "findings"));
    assertThat(findings)
        .map(finding -> Trees.get(finding, "type") + " " + Trees.get(finding, "object", "name"))
        .containsExactly("fight app.v1");
    // Flux reads the name as a regular expression, in which a bare dot would match app-v1 too.
    var flux = Namespace.parse((String) Trees.get(findings.get(0), "cure", "flux"));
    assertThat(Trees.list(Trees.get(flux, "spec", "ignore")))
        .map(rule -> Trees.get(rule, "target", "name"))
        .containsExactly("app\\.v1");
  }

  @Test
  void aListThatKeepsGrowing() {
    Session run =
        watch(
            "",
            i ->
                in.apply(
                    OPERATOR,
                    WIDGETS,
                    "grows",
                    "",
                    "spec: {args: [%sx]}".formatted("x, ".repeat(i))));

    assertThat(run.finding(heading("churn", "Widget", "grows")))
        .contains(".spec.args: ", "changed 6 times by my-operator");
  }

  @Test
  void routineChangesAreNotListed() {
    in.apply(FLUX, WIDGETS, "counting", "", "spec: {}");
    in.apply(FLUX, DEPLOYMENTS, "woken", "", workload("", "", "image: a"));
    in.apply(FLUX, DEPLOYMENTS, "scaled", "", workload("", "", "image: a"));
    in.apply(FLUX, WIDGETS, "beating", "", "spec: {}");
    in.apply(FLUX, WIDGETS, "starting", "", "spec: {}");

    Session run =
        watch(
            "",
            i -> {
              in.merge(
                  "my-hpa",
                  DEPLOYMENTS,
                  "scaled/scale",
                  "{spec: {replicas: %d}}".formatted(2 + i % 2));
              in.merge(
                  "controller",
                  DEPLOYMENTS,
                  "scaled/status",
                  "{status: {replicas: %d}}".formatted(i + 1));
              in.merge(
                  OPERATOR,
                  WIDGETS,
                  "beating/status",
                  "{status: {lastHeartbeatTime: t%d}}".formatted(i));
              in.merge(
                  OPERATOR,
                  WIDGETS,
                  "starting/status",
                  "{status: {readyReplicas: %d, syncedAt: t%<d}}".formatted(i));
              in.apply(
                  "elector-" + i / 3,
                  CONFIG_MAPS,
                  "lock",
                  "annotations: {example.com/leader: t%d}".formatted(i),
                  "data: {}");
              in.apply(
                  "helm",
                  CONFIG_MAPS,
                  "stamped",
                  "labels: {helm.sh/chart: app-%d}".formatted(i),
                  "data: {}");
              in.apply(
                  FLUX,
                  DEPLOYMENTS,
                  "undone",
                  "",
                  workload("", "", i == 3 ? "image: b" : "image: a"));
              in.merge(
                  OPERATOR,
                  WIDGETS,
                  "counting/status",
                  "{status: {processed: %d, steps: [%sdone]}}".formatted(i, "done, ".repeat(i)));
              in.merge(
                  i % 2 == 0 ? "keda" : "kube-controller-manager",
                  DEPLOYMENTS,
                  "woken/scale",
                  "{spec: {replicas: %d}}".formatted(2 + i % 2));
              in.apply(
                  OPERATOR,
                  CONFIG_MAPS,
                  "election",
                  "",
                  "data: {record: '{\"holderIdentity\":\"a\",\"renewTime\":\"t%d\"}'}"
                      .formatted(i));
              in.apply(
                  "mesh",
                  SLICES,
                  "backends",
                  "",
                  "addressType: IPv4, endpoints: [{addresses: [192.0.2.%d]}]".formatted(i + 1));
              in.apply(OPERATOR, CONFIG_MAPS, "app-lock", "", "data: {until: t%d}".formatted(i));
              if (i == 3) {
                in.delete(SECRETS, "replaced");
              }
              in.apply(OPERATOR, SECRETS, "replaced", "", "data: {}");
            });

    assertThat(run.out())
        .contains("No findings.", "A watch cannot see")
        .doesNotContain("scaled", "beating", "starting", "lock", "stamped", "undone", "replaced")
        .doesNotContain("counting", "woken", "election", "backends");
    assertThat(run.code()).isZero();
  }
}
