package dev.hygiene.samples.tunnel;

import static org.awaitility.Awaitility.await;

import dev.hygiene.samples.tunnel.api.Tunnel;
import dev.hygiene.samples.tunnel.api.TunnelBinding;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.events.v1.Event;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Starts each test with the example applied, and the operator running under its own RBAC. */
@ExtendWith(ScenarioExtension.class)
abstract class RunningExample {
  static final String ADDRESS = "edge.tunnels.example.net";
  static final String EDGE = "Deployment/edge";

  final FakeDns dns = new FakeDns();
  Scenario scenario;

  @BeforeAll
  static synchronized void install(ControlPlane plane) throws IOException {
    plane.installCrds(Path.of("deploy/crds"));
    try (InputStream manifests = Files.newInputStream(Path.of("deploy/operator/operator.yaml"))) {
      plane.client().load(manifests).fieldManager("test").serverSideApply();
    }
  }

  @BeforeEach
  void start(Scenario scenario) {
    this.scenario = scenario;
    scenario
        .client()
        .resource(
            new RoleBindingBuilder()
                .withNewMetadata()
                .withNamespace(scenario.namespace())
                .withName("operator")
                .endMetadata()
                .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", "tunnel-operator")
                .addNewSubject("", "ServiceAccount", "operator", scenario.namespace())
                .build())
        .create();
    // The operator gathers events for a moment before it acts on them.
    scenario.quietTime(Duration.ofSeconds(1)).timeLimit(Duration.ofMinutes(2));
    scenario.readyWorkloads().runAs("operator").apply(Path.of("deploy/example"));
    scenario.startOperator((client, namespace) -> TunnelOperator.start(client, namespace, dns));
    dns.calls.clear();
  }

  static String binding(String name, String tunnel, String subjects) {
    return """
        apiVersion: tunnels.hygiene.dev/v1alpha1
        kind: TunnelBinding
        metadata: {name: %s}
        subjects: %s
        tunnelRef: {kind: Tunnel, name: %s}
        """
        .formatted(name, subjects, tunnel);
  }

  static String tunnel(String name, String moreMetadata, String moreSpec) {
    return """
        apiVersion: tunnels.hygiene.dev/v1alpha1
        kind: Tunnel
        metadata: {name: %s, labels: {team: web}, %s}
        spec: {domain: example.com, address: %s.tunnels.example.net, %s}
        """
        .formatted(name, moreMetadata, name, moreSpec);
  }

  <T extends HasMetadata> Resource<T> resource(Class<T> type, String name) {
    return scenario.client().resources(type).inNamespace(scenario.namespace()).withName(name);
  }

  Condition bindingReady(String name) {
    return resource(TunnelBinding.class, name).get().status().conditions().get(0);
  }

  Condition tunnelReady(String name) {
    return resource(Tunnel.class, name).get().getStatus().conditions().get(0);
  }

  /** The ingress rules of a tunnel, as its connector would read them. */
  List<Map<String, Object>> ingress(String tunnel) {
    record ConnectorConfig(List<Map<String, Object>> ingress) {}
    String json = resource(ConfigMap.class, tunnel).get().getData().get("config.json");
    return new KubernetesSerialization().unmarshal(json, ConnectorConfig.class).ingress();
  }

  List<Object> hostnames(String tunnel) {
    return ingress(tunnel).stream()
        .map(rule -> rule.get("hostname"))
        .filter(Objects::nonNull)
        .toList();
  }

  List<String> events() {
    var events = scenario.client().resources(Event.class).inNamespace(scenario.namespace());
    return events.list().getItems().stream().map(Event::getNote).toList();
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(assertion);
  }
}
