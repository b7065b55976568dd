package dev.hygiene.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldManager;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.field.Ownership;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.Preview;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.fabric8.listen.MicrometerListener;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The examples of the pages under docs/ that no other test holds. */
class ExamplesTest {
  private final KubernetesClient client = ControlPlane.shared().client();
  private final String namespace = ControlPlane.shared().newNamespace();
  private final ConfigMap config =
      read(
          ConfigMap.class,
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {mode: fast}}");
  private final Deployment desired =
      read(
          Deployment.class,
          """
          {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
            template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', envFrom: [{configMapRef: {name: web}}]}]}}}}
          """);
  private final PodDisruptionBudget budget =
      read(
          PodDisruptionBudget.class,
          "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1}}");

  record Spec(
      String heapSize,
      @NoRestart Integer replicas,
      @NoRestart(keys = "log.*") Map<String, Object> config) {}

  private <T extends HasMetadata> T read(Class<T> type, String yaml) {
    T object = client.getKubernetesSerialization().unmarshal("---\n" + yaml, type);
    object.getMetadata().setNamespace(namespace);
    return object;
  }

  @Test
  void applying() {
    Hygiene hygiene =
        Hygiene.builder(client, "my-operator")
            .leaveToOthers(".spec.replicas")
            .mask(".spec.template.spec.containers[*].env[name=PASSWORD].value")
            .build();
    Deployment cachedLive = null;

    ApplyResult<Deployment> result = hygiene.apply(desired, cachedLive);

    assertThat(result.outcome()).isEqualTo(Outcome.CREATED);
    client.resource(desired).scale(5);
    assertThat(hygiene.apply(desired).resource().getSpec().getReplicas()).isEqualTo(5);
  }

  @Test
  void metadata() {
    Map<String, String> usersLabels = Map.of("team", "a", "acme.io/build-id", "7", "app", "theirs");

    MetadataFilter filter =
        MetadataFilter.gitOps()
            .ignoreLabels("acme.io/build-*")
            .ignoreAnnotations(MetadataFilter.domain("ci.acme.io"))
            .keepLabels("skaffold.dev/run-id");
    Map<String, String> labels = filter.inheritLabels(usersLabels, Map.of("app", "broker"));

    assertThat(labels).isEqualTo(Map.of("team", "a", "app", "broker"));
  }

  @Test
  void restarts() {
    HasMetadata resource = config;
    Spec spec = new Spec("1g", 3, Map.of());
    client.resource(config).create();
    Deployment cachedLive = client.resource(desired).create();
    Hygiene hygiene = Hygiene.create(client, "my-operator");
    config.setData(Map.of("mode", "slow"));

    RestartHash hash =
        RestartHash.builder().add("spec", spec).add("config", config).pausedBy(resource).build();

    Deployment live = hygiene.recordBaseline(cachedLive, hash);
    hygiene.apply(config);
    RestartDecision decision = hygiene.apply(desired, live, hash).restart();

    assertThat(decision.reasons()).containsExactly("ConfigMap web changed");
  }

  @Test
  void takingOver() {
    Deployment live =
        client
            .resource(
                new DeploymentBuilder(desired).editSpec().withMinReadySeconds(5).endSpec().build())
            .create();

    Hygiene hygiene =
        Hygiene.builder(client, "my-operator")
            .adoptDesiredFrom("fabric8-kubernetes-client")
            .build();
    assertThat(hygiene.apply(desired, live).resource().getSpec()).isEqualTo(live.getSpec());

    Map<?, ?> tree = client.getKubernetesSerialization().convertValue(live, Map.class);
    List<FieldManager> owners = Ownership.of(tree).ownersOf(FieldPath.parse(".spec.replicas"));

    assertThat(owners).extracting(FieldManager::name).containsExactly("fabric8-kubernetes-client");
  }

  @Test
  void previewing() {
    client.resource(config).create();
    config.setData(Map.of("mode", "slow"));
    Preview preview = new Preview();
    KubernetesClient dryRuns = preview.dryRunning(client);
    Hygiene hygiene = Hygiene.builder(dryRuns, "my-operator").observeOnly(preview).build();
    hygiene.apply(config);
    System.out.println(preview);

    assertThat(preview.toString()).contains("update: 1", ".data.mode \"fast\" -> \"slow\"");
    assertThat(client.resource(config).get().getData()).containsEntry("mode", "fast");
  }

  @Test
  void theUsersResourceGetsAFinalizerAndAStatus() {
    reconcile(client.resource(budget).create());

    PodDisruptionBudget stored = client.resource(budget).get();
    assertThat(stored.getFinalizers()).containsExactly("example.com/cleanup");
    assertThat(stored.getStatus().getConditions())
        .extracting(Condition::getType)
        .containsExactly("Ready");
  }

  @Test
  void aUsersResourceThatIsGoingGetsNeither() {
    budget.addFinalizer("example.com/other");
    client.resource(budget).create();
    client.resource(budget).delete();
    PodDisruptionBudget going = client.resource(budget).require();

    reconcile(going);

    assertThat(client.resource(budget).get()).isEqualTo(going);
  }

  // The example returns early, so it cannot share a method with the assertions about it.
  private void reconcile(PodDisruptionBudget cached) {
    Hygiene hygiene = Hygiene.create(client, "my-operator");

    var resource = hygiene.addFinalizer(cached, "example.com/cleanup").orElse(null);
    if (resource == null) {
      return; // It is gone or going, so create nothing for it.
    }
    Condition ready = Conditions.of(resource, "Ready", true, "Reconciled", "");
    hygiene.applyStatus(resource, ready);
  }

  @Test
  void listening() {
    var registry = new SimpleMeterRegistry();

    Hygiene hygiene =
        Hygiene.builder(client, "my-operator")
            .listener(new KubernetesEvents(client, "my-operator"))
            .listener(new MicrometerListener(registry))
            .build();

    hygiene.apply(config);
    assertThat(registry.get("hygiene.writes").counter().count()).isEqualTo(1);
  }
}
