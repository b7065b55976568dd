package com.example;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.HELM;

import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.javaoperatorsdk.operator.Operator;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class WikiTest {
  @Test
  void onlyARotationRollsTheServers(Scenario scenario) {
    scenario.installCrds(Path.of("deploy/wiki-crd.yaml")).readyWorkloads();
    scenario.startOperator(
        (client, namespace) -> {
          var operator =
              new Operator(o -> o.withKubernetesClient(client).withCloseClientOnStop(false));
          operator.register(new WikiWorkflow(), o -> o.settingNamespace(namespace));
          operator.start();
          return operator::stop;
        });
    scenario.apply(Path.of("deploy/wiki.yaml"));

    scenario.churn(4, ARGO_CD, HELM).assertQuiet();
    scenario.rotate("Secret/tls").assertRollouts("StatefulSet/docs");
  }
}
