package com.example;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.HELM;

import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class WikiTest {
  @Test
  void theServersRollOnlyWhenTheyShould(Scenario scenario) throws IOException {
    scenario.installCrds(Path.of("deploy/wiki-crd.yaml")).readyWorkloads();
    scenario.startOperator(
        (client, namespace) -> {
          var operator =
              new Operator(o -> o.withKubernetesClient(client).withCloseClientOnStop(false));
          var reconciler = new WikiReconciler((hostname, address) -> {}, hostname -> {});
          operator.register(reconciler, o -> o.settingNamespace(namespace));
          operator.start();
          return operator::stop;
        });
    String manifests = Files.readString(Path.of("deploy/wiki.yaml"));
    scenario.applyYaml(manifests);

    scenario.churn(4, ARGO_CD, HELM).assertQuiet();
    scenario.rotate("Secret/tls").assertRollouts("StatefulSet/docs");

    // An upgrade rolls nothing until its migration has completed.
    scenario.hold("Job/*").applyYaml(manifests.replace("wiki:1", "wiki:2")).assertRollouts();
    scenario.completeJob("docs-migration").assertRollouts("StatefulSet/docs");
  }
}
