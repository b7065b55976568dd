package dev.hygiene.test;

import static dev.hygiene.test.GitOpsTool.ARGO_CD;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class QuietOperatorTest {
  private static final Path WIDGETS = WidgetOperator.FOLDER;

  @Test
  void staysQuietUntilARealEdit(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml"));
    scenario.startOperator((client, namespace) -> new WidgetOperator().start(client, namespace));
    scenario.apply(WIDGETS.resolve("widget.yaml"));

    scenario.churn(20, FLUX_2, ARGO_CD).assertQuiet();

    scenario.apply(WIDGETS.resolve("widget-edited.yaml")).assertRollouts("Deployment/web");
  }

  @Test
  void whatNeedsAProcessIsRefusedForAnOperatorInThisJvm(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));
    scenario.startOperator(new WidgetOperator());

    assertThatThrownBy(() -> scenario.crashAfter(1)).hasMessageContaining("startProcess");
    assertThatThrownBy(scenario::forbidden).hasMessageContaining("startProcess");
  }

  @Test
  void aPlannedCrashRefusesAnOperatorInThisJvm(Scenario scenario) {
    assertThatThrownBy(() -> scenario.crashAfter(1).startOperator(new WidgetOperator()))
        .hasMessageContaining("startProcess");
  }

  @Test
  void anEditWhileTheOperatorIsDownRollsAtItsRestart(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));
    assertThat(scenario.startOperator(new WidgetOperator()).writes()).hasSize(1);

    Activity down =
        scenario.stopOperator().apply(WIDGETS.resolve("widget-edited.yaml")).assertQuiet();
    Activity both = down.plus(scenario.restartOperator());

    assertThat(both.generations()).isEqualTo(1);
    assertThat(both.rollouts()).containsExactly("Deployment/web");
    assertThatThrownBy(() -> both.assertRollouts("Deployment/web", "Deployment/web"))
        .hasMessageContaining("but saw [Deployment/web]")
        .hasMessageContaining(".spec.template.spec.containers[name=main].image");
  }

  @Test
  void addingAFinalizerAnAnnotationAndStatusIsAllowedAndDoesNotBlockCleanUp(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));
    scenario.startOperator(
        new WidgetOperator()
            .generationAware()
            .also(
                (client, widget) -> {
                  if (widget.get("status") == null) {
                    WidgetOperator.patch(
                        client,
                        "",
                        "{\"metadata\":{\"finalizers\":[\"a.b/c\"],\"annotations\":{\"seen\":\"yes\"}}}");
                    WidgetOperator.patch(
                        client, "status", "{\"status\":{\"observedGeneration\":1}}");
                  }
                }));

    scenario.churn(5, GitOpsTool.FLUX_1, GitOpsTool.KUBECTL, FLUX_2, ARGO_CD, FLUX_2).assertQuiet();

    scenario.close();
    var widgets = scenario.client().genericKubernetesResources(WidgetOperator.WIDGETS);
    assertThat(widgets.inNamespace(scenario.namespace()).list().getItems()).isEmpty();
  }

  @Test
  void aStepWaitsForAnOperatorThatUsesTheCpuBeyondTheQuietTime(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));
    var slow =
        new WidgetOperator()
            .generationAware()
            .also(
                (client, widget) -> {
                  long start = System.nanoTime();
                  while (System.nanoTime() - start < Duration.ofMillis(700).toNanos()) {
                    Thread.onSpinWait();
                  }
                  WidgetOperator.patch(client, "status", "{\"status\":{\"observedGeneration\":1}}");
                });

    Activity start = scenario.quietTime(Duration.ofMillis(200)).startOperator(slow);

    assertThat(start.writes()).last().asString().contains("/widgets/web/status");
  }

  @Test
  void anOperatorThatSendsOnlyDryRunsHasDoneSomething(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));

    scenario
        .startOperator(Specimens.once(client -> client.resource(Specimens.CLAIM).dryRun().create()))
        .assertQuiet();
  }

  @Test
  void aGateKeepsTheOldPodsUntilItsJobHasFinished(Scenario scenario) {
    scenario.installCrds(WIDGETS.resolve("crd.yaml")).apply(WIDGETS.resolve("widget.yaml"));
    scenario.readyWorkloads().startOperator(new WidgetOperator().afterAMigration());

    scenario.hold("Job/migrate-*");
    scenario.apply(WIDGETS.resolve("widget-edited.yaml")).assertRollouts();
    scenario.completeJob("migrate-*").assertRollouts("Deployment/web");
  }

  @Test
  void scenariosRunSideBySideWithoutTheExtension() {
    ControlPlane.shared().installCrds(WIDGETS.resolve("crd.yaml"));
    var noisy =
        CompletableFuture.supplyAsync(() -> churn(new WidgetOperator().copyingEveryLabel()));
    Activity quiet = churn(new WidgetOperator());

    assertThat(quiet.writes()).isEmpty();
    assertThat(noisy.join().rollouts()).hasSize(3);
  }

  private static Activity churn(Scenario.Operator operator) {
    try (Scenario scenario = Scenario.on(ControlPlane.shared())) {
      scenario.apply(WIDGETS.resolve("widget.yaml"));
      scenario.startOperator(operator);
      return scenario.sync(3, GitOpsTool.HELM);
    }
  }
}
