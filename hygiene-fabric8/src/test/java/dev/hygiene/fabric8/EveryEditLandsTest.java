package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After an update, the stored spec equals that of an object newly created from desired. No outdated
 * default or conflicting field is left behind.
 */
class EveryEditLandsTest extends OnRealServer {
  private static final String FROM_SECRET =
      "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]";
  private static final String MAIN = "/spec/template/spec/containers/0";

  private HasMetadata object(String kind, String spec) {
    String api =
        Map.of(
                "Service",
                "v1",
                "PersistentVolumeClaim",
                "v1",
                "NetworkPolicy",
                "networking.k8s.io/v1",
                "PodDisruptionBudget",
                "policy/v1")
            .getOrDefault(kind, "apps/v1");
    return a.generic(
        "{apiVersion: %s, kind: %s, metadata: {name: web}, spec: {%s}}".formatted(api, kind, spec));
  }

  private HasMetadata workload(String kind, String spec, String pod, String container) {
    return object(
        kind,
        "%s selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {%s containers: [{name: app, %s}]}}"
            .formatted(
                spec,
                pod,
                container.startsWith("image") ? container : "image: 'app:1', " + container));
  }

  private HasMetadata app(String container) {
    return workload("Deployment", "", "", container);
  }

  private void editByHand(HasMetadata object, String pointer, String yaml) {
    PatchContext context = PatchContext.of(PatchType.JSON);
    context.setFieldManager("kubectl-edit");
    admin
        .resource(object)
        .patch(
            context,
            "[" + Fixtures.json("{op: add, path: '%s', value: %s}".formatted(pointer, yaml)) + "]");
  }

  /**
   * Applies desired, and checks that the spec changes in one generation to that of a new object,
   * that a preview predicted it, and that applying again sends nothing.
   */
  private void assertUpdateMatchesAFreshCreate(HasMetadata desired) {
    HasMetadata before = live(desired);
    Preview preview = new Preview();
    var previewed = operator().observeOnly(preview).build().apply(desired);

    var result = hygiene.apply(desired, before);

    assertThat(specOf(result.resource())).isEqualTo(specIfCreated(desired));
    assertThat(result.resource().getMetadata().getGeneration())
        .isEqualTo(before.getMetadata().getGeneration() + 1);
    assertThat(previewed.changes()).isEqualTo(result.changes());
    assertThat(previewed.restart()).isEqualTo(result.restart());
    assertThat(sentBy(() -> restarted().apply(desired, result.resource()))).isEmpty();
    assertThat(listener.rewritten).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      Deployment  | ""                                  | strategy: {type: Recreate},
      Deployment  | strategy: {type: RollingUpdate},    | strategy: {type: Recreate},
      StatefulSet | ""                                  | updateStrategy: {type: OnDelete},
      StatefulSet | ""                                  | updateStrategy: {type: RollingUpdate},
      Deployment  | strategy: {},                       | strategy: {type: Recreate},
      DaemonSet   | ""                                  | updateStrategy: {type: OnDelete},
      """)
  void changingTheStrategyRemovesTheOldStrategysDefaults(String kind, String first, String second) {
    hygiene.apply(workload(kind, first, "", ""));

    assertUpdateMatchesAFreshCreate(workload(kind, second, "", ""));
    assertThat(listener.restarts).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ""                       | image: 'app:1'      | ""                       | image: 'app:latest'
      ""                       | image: app          | ""                       | image: 'app:1'
      serviceAccount: a,       | ""                  | serviceAccount: b,       | ""
      serviceAccount: a,       | ""                  | ""                       | ""
      serviceAccountName: a,   | ""                  | ""                       | ""
      serviceAccountName: a,   | ""                  | serviceAccount: b,       | ""
      volumes: [{name: v}],    | ""                  | volumes: [{name: v, secret: {secretName: s}}], | ""
      """)
  void editingAPodTemplateRemovesDefaultsThatNoLongerApply(
      String firstPod, String first, String secondPod, String second) {
    hygiene.apply(workload("Deployment", "", firstPod, first));

    assertUpdateMatchesAFreshCreate(workload("Deployment", "", secondPod, second));
  }

  @Test
  void emptyingAStructKeepsItAsAnEmptyObjectAndTakesOneGeneration() {
    hygiene.apply(app("securityContext: {runAsUser: 1, capabilities: {drop: [ALL]}}"));

    assertUpdateMatchesAFreshCreate(app("securityContext: {}, args: [x]"));
    assertUpdateMatchesAFreshCreate(app("securityContext: {}"));
    assertUpdateMatchesAFreshCreate(app(""));
  }

  @Test
  void aFieldAddedByAnotherWriterDoesNotMakeUsRecomputeADefault() {
    var policy = object("NetworkPolicy", "podSelector: {}");
    hygiene.apply(policy);
    editByHand(policy, "/spec/egress", "[{}]");

    assertThat(writtenBy(() -> restarted().apply(policy))).isEmpty();
  }

  @Test
  void droppingAProbeAlsoRemovesTheFieldsThatOthersSetInIt() {
    hygiene.apply(app("readinessProbe: {httpGet: {port: 80}}"));
    editByHand(
        app(""), MAIN + "/readinessProbe", "{httpGet: {port: 80, path: /up}, periodSeconds: 3}");

    assertUpdateMatchesAFreshCreate(app(""));
  }

  @Test
  void aManuallySetStrategyTypeThatForbidsOurFieldIsRemoved() {
    var surging = workload("Deployment", "strategy: {rollingUpdate: {maxSurge: 2}},", "", "");
    hygiene.apply(surging);
    editByHand(surging, "/spec/strategy", "{type: Recreate}");

    assertUpdateMatchesAFreshCreate(surging);
  }

  @Test
  void networkPolicyTypesAreUpdatedWhenEgressRulesAreAddedOrRemoved() {
    hygiene.apply(object("NetworkPolicy", "podSelector: {}, ingress: [{}]"));

    assertUpdateMatchesAFreshCreate(
        object("NetworkPolicy", "podSelector: {}, ingress: [{}], egress: [{}]"));
    assertUpdateMatchesAFreshCreate(object("NetworkPolicy", "podSelector: {}, ingress: [{}]"));
  }

  @Test
  void aDefaultThatIsStillCorrectCausesNoSecondWrite() {
    hygiene.apply(app(""));

    assertThat(writtenBy(() -> hygiene.apply(app("image: 'app:2'")))).hasSize(1);
  }

  @Test
  void aPullPolicyThatSomeoneSetByHandIsKept() {
    hygiene.apply(app(""));
    editByHand(app(""), MAIN + "/imagePullPolicy", "Always");

    hygiene.apply(app("image: 'app:latest'"));
    hygiene.apply(app("image: 'app:2'"));

    assertThat(Fixtures.container(live(a.deployment())).getImagePullPolicy()).isEqualTo("Always");
  }

  @Test
  void aDefaultPullPolicyLeftByARollbackIsRecomputedFromTheImage() {
    hygiene.apply(app("image: 'app:latest'"));
    editByHand(app(""), "/spec/template/spec/containers", "[{name: app, image: 'app:0'}]");

    assertUpdateMatchesAFreshCreate(app(""));
    assertUpdateMatchesAFreshCreate(app("image: 'app:latest'"));
  }

  @Test
  void aPodDefaultThatWasAlreadyStaleIsRefreshedOnlyWithTheNextRoll() {
    applyAs(MANAGER, app("image: 'app:latest'"));
    var before = applyAs(MANAGER, app(""));

    assertThat(writtenBy(() -> hygiene.apply(app("")))).isEmpty();
    var scaled = hygiene.apply(workload("Deployment", "replicas: 3,", "", "")).resource();

    assertThat(Trees.get(specOf(scaled), "template"))
        .isEqualTo(Trees.get(specOf(before), "template"));
    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains("[name=app].imagePullPolicy", "next roll");

    assertUpdateMatchesAFreshCreate(app("args: [x]"));
  }

  @Test
  void aWebhookRewriteDoesNotRollPodsToRefreshAStaleDefault() throws Exception {
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      applyAs(MANAGER, app("image: 'app:latest'"));
      var before = applyAs(MANAGER, app(""));

      assertThat(specOf(hygiene.apply(app("")).resource())).isEqualTo(specOf(before));
    }
  }

  @Test
  void aStaleDefaultOutsideThePodTemplateIsRefreshedAtOnce() {
    applyAs(MANAGER, object("NetworkPolicy", "podSelector: {}"));
    applyAs(MANAGER, object("NetworkPolicy", "podSelector: {}, egress: [{}]"));

    assertUpdateMatchesAFreshCreate(object("NetworkPolicy", "podSelector: {}, egress: [{}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}] | /env            | [{name: A, value: hotfix}]
      env: [{name: A, value: b}]                                     | /env            | [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      readinessProbe: {httpGet: {port: 80}}                          | /readinessProbe | {tcpSocket: {port: 80}}
      ports: [{name: web, containerPort: 80}]                        | /ports          | [{name: web, containerPort: 8080}]
      """)
  void aContainerFieldReplacedByHandWithAConflictingOneIsRestored(
      String container, String pointer, String swapped) {
    hygiene.apply(app(container));
    editByHand(app(""), MAIN + pointer, swapped);

    assertUpdateMatchesAFreshCreate(app(container));
  }

  @Test
  void aStrategyOrDisruptionBudgetLimitReplacedByHandIsRestored() {
    var recreated = workload("Deployment", "strategy: {type: Recreate},", "", "");
    var budget = object("PodDisruptionBudget", "minAvailable: 1");
    List.of(recreated, budget).forEach(hygiene::apply);
    editByHand(recreated, "/spec/strategy", "{type: RollingUpdate, rollingUpdate: {maxSurge: 2}}");
    editByHand(budget, "/spec", "{maxUnavailable: 1}");

    assertUpdateMatchesAFreshCreate(recreated);
    assertUpdateMatchesAFreshCreate(budget);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "name: web,"})
  void aServicePortEditedByHandIsRestoredWithItsAllocatedNodePort(String name) {
    var service = object("Service", "type: NodePort, ports: [{%s port: 80}]".formatted(name));
    var before = hygiene.apply(service).resource();
    editByHand(service, "/spec/ports/0/port", "8080");

    assertThat(specOf(hygiene.apply(service).resource())).isEqualTo(specOf(before));
  }

  @Test
  void aServicePortAddedByAnotherWriterIsKept() {
    var service = object("Service", "ports: [{name: web, port: 80}]");
    hygiene.apply(service);
    editByHand(service, "/spec/ports/-", "{name: metrics, port: 9090}");

    var after = hygiene.apply(object("Service", "ports: [{name: web, port: 81}]")).resource();

    assertThat(Trees.list(Trees.get(specOf(after), "ports"))).hasSize(2);
  }

  @Test
  void withFailOnConflictAFieldReplacedByHandThrowsAndNothingIsWritten() {
    Hygiene failingOnConflict = operator().failOnConflict().build();
    failingOnConflict.apply(app(FROM_SECRET));
    editByHand(app(""), MAIN + "/env", "[{name: A, value: hotfix}]");
    log.clear();

    assertThatThrownBy(() -> failingOnConflict.apply(app(FROM_SECRET)))
        .isInstanceOf(FieldConflictException.class)
        .hasMessageContainingAll("env[name=A].value", "kubectl-edit");
    assertThat(log.writes()).isEmpty();
  }

  @Test
  void aPauseDelaysRestoringAPodFieldThatWasReplacedByHand() {
    hygiene.apply(app(FROM_SECRET));
    editByHand(app(""), MAIN + "/env", "[{name: A, value: hotfix}]");
    var before = live(app(""));
    var pause = a.ownerWithPause(true);

    var held = hygiene.apply(app(FROM_SECRET), null, RestartHash.builder().pausedBy(pause).build());

    assertThat(held.restart().isPending()).isTrue();
    assertThat(specOf(held.resource())).isEqualTo(specOf(before));
    assertUpdateMatchesAFreshCreate(app(FROM_SECRET));
  }

  @Test
  void changingTheStrategyAndAStampedTemplateTogetherTakesOneGeneration() {
    hygiene.apply(Fixtures.stamped(a.deployment(), "abc"));

    assertUpdateMatchesAFreshCreate(
        workload("Deployment", "strategy: {type: Recreate},", "", "args: [x]"));
  }

  @Test
  void givingAHeadlessServiceAClusterIpIsRefusedAsImmutable() {
    hygiene.apply(object("Service", "clusterIP: None, ports: [{port: 80}]"));
    var withClusterIp = object("Service", "ports: [{port: 80}]");

    assertThatThrownBy(() -> hygiene.apply(withClusterIp))
        .isInstanceOf(ImmutableFieldException.class)
        .hasMessageContaining(".spec.clusterIP");

    applyAs(MANAGER, withClusterIp);
    assertThat(hygiene.apply(withClusterIp).outcome())
        .as("after a plain apply")
        .isEqualTo(Outcome.UNCHANGED);
    assertThat(listener.warnings).singleElement().asString().contains(".spec.clusterIP");
    assertThat(
            hygiene
                .apply(object("Service", "type: ExternalName, externalName: example.com"))
                .outcome())
        .isEqualTo(Outcome.UPDATED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "''"})
  void aNullOrEmptyListKeyDoesNotDuplicateTheItemInAGenericObject(String blank) {
    String ports = "ports: [{containerPort: 80, protocol: %s}]".formatted(blank);
    var created = hygiene.apply(app(ports)).resource();

    assertThat(sentBy(() -> restarted().apply(app(ports), created))).isEmpty();
    assertUpdateMatchesAFreshCreate(app(ports + ", args: [x]"));
    assertThat(Fixtures.container(live(a.deployment())).getPorts()).hasSize(1);
  }

  @Test
  void anEmptyListKeyDoesNotDuplicateTheItemInATypedObject() {
    String ports = "ports: [{containerPort: 80, protocol: ''}]";
    hygiene.apply(a.deployment(ports));

    assertUpdateMatchesAFreshCreate(a.deployment(ports + ", args: [x]"));
  }

  @Test
  void aNullListKeyDoesNotDuplicateTheItemInACustomResource() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {size: {type: integer}, ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol],"
                + " items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}}}}",
            null));

    for (int size = 0; size < 3; size++) {
      var stored =
          restarted()
              .apply(
                  a.gadget(api, "{size: %d, ports: [{port: 80, protocol: null}]}".formatted(size)))
              .resource();

      assertThat(Trees.list(Trees.get(specOf(stored), "ports"))).hasSize(1);
    }
  }

  @Test
  void aClaimThatSomeoneExpandedKeepsItsLargerSize() {
    String name = "growing-" + namespace;
    admin
        .resource(
            "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: example.com/x, allowVolumeExpansion: true}"
                .formatted(name)
                .transform(Fixtures::json))
        .create();
    Function<String, HasMetadata> claim =
        size ->
            object(
                "PersistentVolumeClaim",
                "storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}"
                    .formatted(name, size));
    patchStatusAs(
        "binder",
        hygiene.apply(claim.apply("1Gi")).resource(),
        "{phase: Bound, capacity: {storage: 2Gi}}");
    editByHand(claim.apply("1Gi"), "/spec/resources/requests/storage", "2Gi");

    assertThat(writtenBy(() -> hygiene.apply(claim.apply("1Gi")))).hasSizeLessThan(2);
    assertThat(writtenBy(() -> restarted().apply(claim.apply("1Gi")))).isEmpty();
    assertThat(listener.warnings)
        .isNotEmpty()
        .allMatch(warning -> warning.contains("requests.storage was raised"));
    assertThat(
            Trees.get(
                specOf(hygiene.apply(claim.apply("3Gi")).resource()),
                "resources",
                "requests",
                "storage"))
        .isEqualTo("3Gi");
  }

  @Test
  void aDesiredValueThatChangesOnEveryPassCausesOneWarning() {
    for (int pass = 0; pass < 12; pass++) {
      hygiene.apply(a.config("{fixed: a, renderedAt: '%d'}".formatted(pass)));
    }

    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains("never settles: .data.renderedAt has");
  }

  @Test
  void editsSeparatedByAnIdlePassCauseNoWarning() {
    for (int pass = 0; pass < 24; pass++) {
      hygiene.apply(a.config("{edited: '%d'}".formatted(pass / 2)));
    }

    assertThat(listener.warnings).isEmpty();
  }
}
