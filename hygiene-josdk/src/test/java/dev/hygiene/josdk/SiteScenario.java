package dev.hygiene.josdk;

import dev.hygiene.test.Activity;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.EditReplacePatchable;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * The base class for tests that run an operator for {@link Site}s in their own namespace on the
 * real API server.
 */
@ExtendWith(ScenarioExtension.class)
abstract class SiteScenario {
  static final String SITE =
      """
      apiVersion: test.hygiene.dev/v1
      kind: Site
      metadata:
        name: shop
        labels: {team: web}
      spec:
        replicas: 3
        hosts: [a.example.com]
        pages: {index: hello, about: us}
      """;

  /** SDK 5.5 removes its finalizer through Jackson 2, and so cannot on fabric8 8. */
  static final String SDK_REMOVES_FINALIZER = "jackson2";

  // Controllers are registered under this lock, because the SDK keeps its configuration converters
  // in static maps that are not thread-safe.
  static final Object REGISTERING = new Object();

  Scenario scenario;

  @BeforeAll
  static synchronized void installCrd(ControlPlane plane) {
    plane.installCrds(Path.of("src/test/resources/site-crd.yaml"));
  }

  @BeforeEach
  void useScenario(Scenario scenario) {
    this.scenario = scenario.timeLimit(Duration.ofSeconds(90));
  }

  Activity start(Reconciler<Site> reconciler) {

    return start(reconciler, client -> new Operator(o -> o.withKubernetesClient(client)));
  }

  Activity start(Reconciler<Site> reconciler, Function<KubernetesClient, Operator> make) {
    return scenario.startOperator((client, namespace) -> run(reconciler, make.apply(client)));
  }

  /**
   * Starts an operator that the scenario does not track. An operator that stores nothing, such as a
   * preview, has to be started this way.
   */
  AutoCloseable run(Reconciler<Site> reconciler, Operator operator) {
    synchronized (REGISTERING) {
      operator.register(
          reconciler, controller -> controller.settingNamespace(scenario.namespace()));
    }
    operator.start();
    return operator::stop;
  }

  <T extends HasMetadata> Resource<T> object(Class<T> type, String name) {
    return scenario.client().resources(type).inNamespace(scenario.namespace()).withName(name);
  }

  Resource<Site> site() {
    return object(Site.class, "shop");
  }

  Resource<ConfigMap> pages() {
    return object(ConfigMap.class, "pages");
  }

  Resource<Deployment> server() {
    return object(Deployment.class, "server");
  }

  static void patch(EditReplacePatchable<?> object, String json) {
    object.patch(
        new PatchContext.Builder()
            .withPatchType(PatchType.JSON_MERGE)
            .withFieldManager("someone")
            .build(),
        json);
  }

  static ConditionFactory await() {
    return Awaitility.await().atMost(Duration.ofSeconds(90));
  }
}
