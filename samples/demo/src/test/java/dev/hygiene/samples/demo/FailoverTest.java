package dev.hygiene.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatusBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two replicas of each sample, with no more rights than deploy/operator gives them. */
class FailoverTest {
  private final List<Process> replicas = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "tunnel-binding, tunnel, dev.hygiene.samples.tunnel.Main, Deployment/edge",
    "kafka, kafka, dev.hygiene.samples.kafka.KafkaOperator, StatefulSet/events-kafka"
  })
  void aFailoverRollsNothingAndTheNextEditRollsOnce(
      String sample, String name, Class<?> main, String workload) throws Exception {
    Path deploy = Path.of("..", sample, "deploy");
    try (ControlPlane plane = ControlPlane.start();
        Scenario user = Scenario.alone(plane);
        var rights = Files.newInputStream(deploy.resolve("operator/operator.yaml"))) {
      KubernetesClient client = plane.client();
      client.load(rights).create();
      user.installCrds(deploy.resolve("crds")).apply(deploy.resolve("example"));
      Config account = plane.configFor(name + "-system", name + "-operator");
      Resource<Lease> lease =
          client.leases().inNamespace(name + "-system").withName(name + "-operator");

      Process leader = start(main, account);
      awaitStatus(user, 1);
      // The brokers are created only once ZooKeeper is ready.
      client
          .apps()
          .statefulSets()
          .inAnyNamespace()
          .list()
          .getItems()
          .forEach(set -> makeReady(client, set));
      await().atMost(Duration.ofMinutes(2)).until(() -> generations(client).containsKey(workload));
      start(main, account);
      Map<String, Long> before = generations(client);
      String holder = lease.require().getSpec().getHolderIdentity();
      leader.destroyForcibly().waitFor();
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> !lease.require().getSpec().getHolderIdentity().equals(holder));
      assertThat(generations(client)).isEqualTo(before);

      user.apply(deploy.resolve("example-edited"));
      awaitStatus(user, 2);
      before.merge(workload, 1L, Long::sum);
      assertThat(generations(client)).isEqualTo(before);
    } finally {
      replicas.forEach(Process::destroyForcibly);
    }
  }

  private Process start(Class<?> main, Config account) throws IOException {
    var java =
        new ProcessBuilder(Jvm.command(main))
            .redirectError(ProcessBuilder.Redirect.appendTo(new File("target/failover.log")));
    java.environment().clear();
    java.environment()
        .putAll(
            Map.of(
                "KUBERNETES_AUTH_TRYKUBECONFIG", "false",
                "KUBERNETES_MASTER", account.getMasterUrl(),
                "KUBERNETES_CERTS_CA_FILE", account.getCaCertFile(),
                "KUBERNETES_AUTH_TOKEN", account.getOauthToken(),
                "KUBERNETES_NAMESPACE", account.getNamespace()));
    replicas.add(java.start());
    return replicas.get(replicas.size() - 1);
  }

  private static void awaitStatus(Scenario user, long generation) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                user.objects().stream()
                    .anyMatch(
                        object ->
                            object.get("status") instanceof Map<?, ?> status
                                && Objects.equals(status.get("observedGeneration"), generation)));
  }

  private static Map<String, Long> generations(KubernetesClient client) {
    return Stream.<HasMetadata>concat(
            client.apps().deployments().list().getItems().stream(),
            client.apps().statefulSets().list().getItems().stream())
        .collect(
            Collectors.toMap(
                workload -> workload.getKind() + "/" + workload.getMetadata().getName(),
                workload -> workload.getMetadata().getGeneration(),
                Long::sum,
                HashMap::new));
  }

  private static void makeReady(KubernetesClient client, StatefulSet set) {
    int pods = set.getSpec().getReplicas();
    set.setStatus(
        new StatefulSetStatusBuilder()
            .withObservedGeneration(1L)
            .withReplicas(pods)
            .withUpdatedReplicas(pods)
            .withReadyReplicas(pods)
            .build());
    client.resource(set).updateStatus();
  }
}
