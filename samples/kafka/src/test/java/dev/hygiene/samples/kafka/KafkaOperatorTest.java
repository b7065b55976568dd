package dev.hygiene.samples.kafka;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.GitOpsTool.HELM;
import static dev.hygiene.test.GitOpsTool.HELM_4;
import static dev.hygiene.test.GitOpsTool.KUBECTL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.samples.kafka.api.Kafka;
import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The operator on a real API server, with no more rights than deploy/operator gives it. */
@ExtendWith(ScenarioExtension.class)
class KafkaOperatorTest {
  private static final String BROKERS = "StatefulSet/events-kafka";
  private static final String ZOOKEEPER = "StatefulSet/events-zookeeper";
  private static final String ENTITY_OPERATOR = "Deployment/events-entity-operator";

  private Scenario scenario;
  private Activity installation;
  private Example manifest = Example.read();

  @BeforeAll
  static void install(ControlPlane plane) throws IOException {
    plane.installCrds(Path.of("deploy/crds"));
    try (var manifests = Files.newInputStream(Path.of("deploy/operator/operator.yaml"))) {
      plane.client().load(manifests).create();
    }
  }

  @BeforeEach
  void startWithTheExample(Scenario scenario) {
    this.scenario = scenario.timeLimit(Duration.ofMinutes(2)).runAs("operator").readyWorkloads();
    var binding =
        new RoleBindingBuilder()
            .withNewMetadata()
            .withName("operator")
            .withNamespace(scenario.namespace())
            .endMetadata()
            .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", "kafka-operator")
            .addNewSubject("", "ServiceAccount", "operator", scenario.namespace())
            .build();
    scenario.client().resource(binding).create();
    scenario.startOperator(KafkaOperatorTest::startOneAtATime);
    installation = scenario.apply(Path.of("deploy/example"));
    assertThat(ready().getMessage()).isEmpty();
  }

  @Test
  void thePartsStartInOrderAndThenGitOpsToolsAndRestartsCauseNoWrite() {
    assertThat(
            installation.writes().stream()
                .map(write -> write.path().replaceFirst(".*/(\\w+/[\\w-]+)$", "$1")))
        .containsSubsequence(
            "statefulsets/events-zookeeper",
            "events/status",
            "statefulsets/events-kafka",
            "events/status",
            "deployments/events-entity-operator");

    scenario.churn(10, HELM_4).assertQuiet();
    scenario.churn(10, FLUX_1, KUBECTL).assertQuiet();
    scenario.churn(6, ARGO_CD, FLUX_2, HELM).assertQuiet();
  }

  @Test
  void aSettingRollsOnlyThoseWhoReadItAndSaysWhy() {
    scenario.stopOperator().apply(Path.of("deploy/example-edited"));
    scenario.restartOperator().assertRollouts(BROKERS);
    manifest = manifest.with("enable: \"true\"", "enable: \"false\"");

    edit("  zookeeper:\n", "  zookeeper:\n    config: {tickTime: 3000}\n")
        .assertRollouts(ZOOKEEPER);
    edit("    userOperator: {}\n", "").assertRollouts(ENTITY_OPERATOR);

    assertThat(notesOfEvents("Restart"))
        .hasSize(3)
        .contains("restart: ConfigMap events-kafka changed");
  }

  @Test
  void dynamicSettingsAndScalingRollNothing() {
    edit("604800000", "1000").assertRollouts();
    assertThat(child(ConfigMap.class, "kafka").get().getData().get("dynamic.properties"))
        .isEqualTo("log.retention.ms=1000\n");

    edit("replicas: 3", "replicas: 5").assertRollouts();
    assertThat(Stream.of("kafka", "zookeeper"))
        .allMatch(name -> child(StatefulSet.class, name).get().getSpec().getReplicas() == 5);
  }

  @Test
  void otherSpellingsOfTheSameClusterWriteOnlyTheObservedGeneration() {
    manifest = manifest.with("1000m", "1").with("100Gi", "102400Mi").with("\"true\"", "true");
    assertThat(edit("replicas: 3", "image: apache/kafka:3.9.1").writes())
        .singleElement()
        .matches(write -> write.path().endsWith("/status"));
  }

  @Test
  void listenersAndTheEntityOperatorExistWhileTheyAreSet() {
    assertThat(bootstrapPorts()).containsExactly("internal", "plain", "tls");
    edit("      tls: {}\n", "").assertRollouts(BROKERS);
    assertThat(bootstrapPorts()).containsExactly("internal", "plain");

    edit("  entityOperator:\n    topicOperator: {}\n    userOperator: {}\n", "").assertRollouts();
    assertThat(child(Deployment.class, "entity-operator").get()).isNull();

    edit("  zookeeper:\n", "  entityOperator: {}\n  zookeeper:\n");
    assertThat(child(Deployment.class, "entity-operator").get()).isNotNull();
  }

  @Test
  void theUsersLabelsReachEveryChildAndThePasswordStays() {
    var password = child(Secret.class, "credentials").get().getData();

    edit("team: streaming", "team: data")
        .assertRollouts(BROKERS, ZOOKEEPER, ENTITY_OPERATOR)
        .assertNoStampCopied();

    List<Class<? extends HasMetadata>> kinds =
        List.of(
            ConfigMap.class,
            Secret.class,
            Service.class,
            PodDisruptionBudget.class,
            StatefulSet.class,
            Deployment.class);
    assertThat(kinds.stream().<HasMetadata>flatMap(kind -> all(kind).stream()))
        .filteredOn(object -> !object.getMetadata().getOwnerReferences().isEmpty())
        .hasSize(11)
        .allSatisfy(
            child -> assertThat(child.getMetadata().getLabels()).containsEntry("team", "data"));
    assertThat(child(Secret.class, "credentials").get().getData()).isEqualTo(password);
  }

  @Test
  void aNewPasswordRollsThoseWhoUseIt() {
    var secret = child(Secret.class, "credentials");
    secret.patch(PatchContext.of(PatchType.JSON_MERGE), "{\"data\":{\"password\":\"bmV3\"}}");
    scenario.settle().assertRollouts(BROKERS, ENTITY_OPERATOR);
    assertThat(secret.get().getData()).containsEntry("password", "bmV3");

    secret.delete();
    scenario.settle().assertRollouts(BROKERS, ENTITY_OPERATOR);
  }

  @Test
  void aCertificateThatTheUserRotatesRollsTheBrokers() {
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: events-tls}, stringData: {keystore.pem: %s}}";
    scenario.applyYaml(secret.formatted("old"));

    scenario.applyYaml(secret.formatted("new")).assertRollouts(BROKERS);
  }

  @Test
  void configThatIsTooLargeLeavesTheBrokersAsTheyAreAndIsNotRetried() {
    // A restart drops the timers that the installation has set.
    scenario.restartOperator();
    Activity refused =
        scenario.applyYaml(manifest.withSetting("large: " + "x".repeat(1_100_000)).yaml());

    refused.assertRollouts();
    assertThat(ready().getReason()).isEqualTo("Refused");
    assertThat(ready().getMessage()).contains("events-kafka").hasSizeLessThan(1000);
    scenario.quietTime(Duration.ofSeconds(3)).settle().assertNoWrites();
  }

  @Test
  void aPauseHoldsRollsBackAndLiftingItRollsOnce() {
    String pause = "  annotations: {hygiene.dev/pause-restarts: \"true\"}\n";
    edit("  labels:\n", pause + "  labels:\n").assertQuiet();
    edit("factor: 1", "factor: 2").assertRollouts();
    manifest = manifest.with("replicas: 3", "replicas: 4");
    edit("2Gi", "3Gi").assertRollouts();

    assertThat(child(StatefulSet.class, "kafka").get().getSpec().getReplicas()).isEqualTo(4);
    assertThat(ready().getReason()).isEqualTo("Waiting");
    assertThat(ready().getMessage())
        .contains("events-kafka has a roll that waits: restarts are paused");
    assertThat(notesOfEvents("RestartPending")).anyMatch(note -> note.contains("memory"));
    scenario.restartOperator().assertRollouts();

    edit(pause, "").assertRollouts(BROKERS);
    assertThat(ready().getStatus()).isEqualTo("True");
  }

  @Test
  void aRefusedChangeShowsAsAConditionUntilItIsTakenBack() {
    edit("100Gi", "200Gi").assertRollouts();
    assertThat(ready().getReason()).isEqualTo("Refused");
    assertThat(ready().getMessage())
        .contains("events-kafka", "volumeClaimTemplates", "Restore the value");

    manifest = manifest.with("200Gi", "100Gi");
    edit("offsets.topic.replication.factor", "zookeeper.connect").assertRollouts();
    assertThat(ready().getMessage())
        .isEqualTo(".spec.kafka.config: the operator sets zookeeper.connect. Remove it.");

    edit("zookeeper.connect", "offsets.topic.replication.factor").assertRollouts();
    assertThat(ready().getStatus()).isEqualTo("True");
  }

  @Test
  void theCrdRefusesWhatTheOperatorCouldNotReadOrName() {
    assertRefused("type: jbod", "type: persistent-claim", "a persistent-claim takes a size");
    assertRefused("factor: 1", "factor: {a: 1}", "config.offsets.topic.replication.factor");
    assertRefused("factor: 1", "factor: [[1]]", "config.offsets.topic.replication.factor");
    assertRefused("name: events", "name: " + "a".repeat(43), "at most 42 characters");
    assertRefused("name: events", "name: 1st.events", "start it with a letter");
    assertRefused("type: jbod", "type: tape", "spec.kafka.storage.type");
    assertRefused("1000m", "''", "resources.requests", "cpu must be a quantity");
    assertRefused("10Gi", "''", "zookeeper.storage", "size must be a quantity");
    assertRefused("100Gi", "100GB", "volumes[0]", "size must be a quantity");
  }

  // JOSDK registers controllers in static maps that are not safe across threads.
  private static synchronized AutoCloseable startOneAtATime(
      KubernetesClient client, String namespace) {
    return KafkaOperator.start(client, namespace);
  }

  private void assertRefused(String text, String replacement, String... message) {
    assertThatThrownBy(() -> scenario.applyYaml(manifest.with(text, replacement).yaml()))
        .hasMessageContainingAll(message);
  }

  private Activity edit(String text, String replacement) {
    manifest = manifest.with(text, replacement);
    return scenario.applyYaml(manifest.yaml());
  }

  private Kafka kafka() {
    return scenario
        .client()
        .resources(Kafka.class)
        .inNamespace(scenario.namespace())
        .withName("events")
        .get();
  }

  private Condition ready() {
    return kafka().getStatus().conditions().get(0);
  }

  private <T extends HasMetadata> Resource<T> child(Class<T> kind, String suffix) {
    return scenario
        .client()
        .resources(kind)
        .inNamespace(scenario.namespace())
        .withName("events-" + suffix);
  }

  private <T extends HasMetadata> List<T> all(Class<T> kind) {
    return scenario.client().resources(kind).inNamespace(scenario.namespace()).list().getItems();
  }

  private List<String> bootstrapPorts() {
    return child(Service.class, "kafka-bootstrap").get().getSpec().getPorts().stream()
        .map(ServicePort::getName)
        .toList();
  }

  private List<String> notesOfEvents(String reason) {
    return all(Event.class).stream()
        .filter(event -> event.getReason().equals(reason))
        .map(Event::getNote)
        .toList();
  }
}
