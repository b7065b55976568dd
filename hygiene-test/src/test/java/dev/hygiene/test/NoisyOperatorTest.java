package dev.hygiene.test;

import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.GitOpsTool.HELM;
import static dev.hygiene.test.GitOpsTool.KUBECTL;
import static dev.hygiene.test.WidgetOperator.FOLDER;
import static dev.hygiene.test.WidgetOperator.WIDGETS;
import static dev.hygiene.test.WidgetOperator.patch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ScenarioExtension.class)
class NoisyOperatorTest {
  private Scenario scenario;

  @BeforeEach
  void applyTheWidget(Scenario scenario) {
    this.scenario =
        scenario.installCrds(FOLDER.resolve("crd.yaml")).quietTime(Duration.ofMillis(300));
    scenario.apply(FOLDER.resolve("widget.yaml"));
  }

  @Test
  void aDefaultWrittenIntoAListIsRevertedAndRewrittenAtEachSync() {
    scenario.startOperator(
        new WidgetOperator()
            .also(
                (client, widget) -> {
                  if (widget.get("spec", "ports", 0, "secure") == null) {
                    patch(client, "", "{\"spec\":{\"ports\":[{\"number\":80,\"secure\":false}]}}");
                  }
                }));

    Activity activity =
        scenario.sync(1, FLUX_2).plus(scenario.sync(1, FLUX_2)).plus(scenario.churn(1, FLUX_2));

    assertThat(activity.writes()).hasSize(3);
    assertThat(activity.generations()).isEqualTo(6);
    assertThatThrownBy(activity::assertQuiet)
        .hasMessageContaining("The user's document was altered")
        .hasMessageContaining("3 x PATCH widgets/web")
        .hasMessageContaining(
            "3 x fabric8-kubernetes-client added Widget/web .spec.ports[0].secure")
        .hasMessageContaining("3 x kustomize-controller removed Widget/web .spec.ports[0].secure");
  }

  @Test
  void aDefaultWrittenBackIsAnAlterationEvenIfNoToolRevertsIt() {
    scenario.startOperator(
        new WidgetOperator()
            .also(
                (client, widget) -> {
                  if (widget.get("spec", "paused") == null) {
                    patch(client, "", "{\"spec\":{\"paused\":false}}");
                  }
                }));

    Activity activity = scenario.sync(1, FLUX_2).assertNoWrites().assertNoStampCopied();

    assertThatThrownBy(activity::assertDocumentsUnchanged)
        .hasMessageContaining("added Widget/web .spec.paused");
    assertThatThrownBy(activity::assertQuiet).isInstanceOf(AssertionError.class);
  }

  @Test
  void overwritingTheUsersLabelAltersTheDocument() {
    var relabel = "{\"metadata\":{\"labels\":{\"team\":\"core\"}}}";
    Activity activity =
        scenario.startOperator(
            new WidgetOperator()
                .generationAware()
                .also((client, widget) -> patch(client, "", relabel)));

    assertThat(activity.alterations())
        .containsExactly("fabric8-kubernetes-client changed Widget/web .metadata.labels.team");
  }

  @Test
  void aCopiedChartLabelRollsAGenerationAwareOperatorOnlyAtItsRestart() {
    scenario.applyWith(HELM).apply(FOLDER.resolve("widget.yaml"));
    scenario.startOperator(new WidgetOperator().copyingEveryLabel().generationAware());

    Activity synced = scenario.sync(2, HELM).assertNoWrites().assertDocumentsUnchanged();
    Activity churned = scenario.churn(1, HELM);

    assertThatThrownBy(synced::assertNoStampCopied).hasMessageContaining("MetadataFilter");
    assertThat(churned.rollouts()).containsExactly("Deployment/web");
    assertThatThrownBy(churned::assertQuiet)
        .hasMessageContaining("stamp was copied")
        .hasMessageMatching(
            "(?s).*1 x widgets changed Deployment/web .spec.template.metadata.labels\\S+helm.sh/chart.*");
    assertThat(churned.rolloutCauses())
        .singleElement()
        .asString()
        .matches("helm changed Widget/web .metadata.labels\\S+helm.sh/chart\\S+");
  }

  @Test
  void copiedLabelsRollThePodsEachTimeAToolAddsOrRemovesThem() {
    scenario.startOperator(new WidgetOperator().copyingEveryLabel());

    Activity activity = scenario.sync(4, FLUX_1, KUBECTL);

    assertThat(activity.rollouts()).hasSize(4);
    assertThatThrownBy(activity::assertRollouts)
        .hasMessageMatching("(?s).*2 x widgets added Deployment/web \\S+fluxcd.io/sync-gc-mark.*")
        .hasMessageMatching(
            "(?s).*2 x widgets removed Deployment/web \\S+fluxcd.io/sync-gc-mark.*");
  }

  @Test
  void aLoopOnAStatusFieldThatTheCrdDropsNamesTheField() {
    AtomicInteger attempts = new AtomicInteger();
    var looping =
        new WidgetOperator()
            .also(
                (client, widget) -> {
                  if (widget.get("status", "revision") == null) {
                    String status = "{\"status\":{\"revision\":\"abc\",\"attempts\":%d}}";
                    patch(client, "status", status.formatted(attempts.incrementAndGet()));
                  }
                });

    assertThatThrownBy(() -> scenario.startOperator(looping))
        .hasMessageContaining("did not settle")
        .hasMessageContaining("Not in the installed CRD")
        .hasMessageContaining("widgets/web .status.revision")
        .isInstanceOfSatisfying(
            Scenario.NotSettledError.class,
            e -> assertThat(e.activity().writes()).hasSizeGreaterThan(10));
  }

  @Test
  void aStatusApplyThatIsRetriedForEverHitsTheTimeLimitAndNamesTheField() {
    AtomicBoolean upgraded = new AtomicBoolean();
    scenario.startOperator(
        new WidgetOperator()
            .also(
                (client, widget) -> {
                  if (upgraded.get()) {
                    var status = new GenericKubernetesResource();
                    status.setApiVersion(widget.getApiVersion());
                    status.setKind(widget.getKind());
                    status.setMetadata(new ObjectMetaBuilder().withName("web").build());
                    status.setAdditionalProperty("status", Map.of("revision", "abc"));
                    client
                        .genericKubernetesResources(WIDGETS)
                        .resource(status)
                        .subresource("status")
                        .patch(PatchContext.of(PatchType.SERVER_SIDE_APPLY), status);
                  }
                }));
    upgraded.set(true);
    scenario.quietTime(Duration.ofSeconds(2)).timeLimit(Duration.ofSeconds(4));

    assertThatThrownBy(() -> scenario.sync(1, HELM))
        .isInstanceOf(Scenario.NotSettledError.class)
        .hasMessageContaining("PATCH widgets/web/status, refused with 500")
        .hasMessageContaining("widgets/web .status.revision");
  }

  @Test
  void noOpWritesAreCountedAndTheReportShowsNoSecretValue() {
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withName("login")
            .endMetadata()
            .addToStringData("password", "hunter2")
            .build();
    Activity start =
        scenario.startOperator(
            new WidgetOperator()
                .also((client, widget) -> client.resource(secret).serverSideApply()));

    Activity activity = start.plus(scenario.sync(2, HELM));

    assertThatThrownBy(activity::assertNoWrites)
        .hasMessageContaining("3 x PATCH secrets/login")
        .hasMessageContaining("1 x fabric8 created Secret/login")
        .hasMessageNotContainingAny("hunter2", "aHVudGVyMg");
  }

  @Test
  void deletingAPodIsARollout() {
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("web-0")
            .withNamespace(scenario.namespace())
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("main")
            .withImage("web")
            .endContainer()
            .endSpec()
            .build();
    scenario.client().resource(pod).create();
    var deleting =
        new WidgetOperator()
            .generationAware()
            .also((client, widget) -> client.resource(pod).delete());

    scenario.startOperator(deleting).assertRollouts("Pod/web-0");
  }

  @Test
  void anOperatorThatNeverWritesFailsTheStep() {
    scenario.timeLimit(Duration.ofSeconds(1));

    assertThatThrownBy(
            () -> scenario.startOperator((client, namespace) -> client.configMaps().inform()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("did nothing")
        .hasMessageContaining("no successful write");
  }

  @Test
  void applyingOnlyASecretFailsWithAHintToApplyTheCustomResource() {
    try (Scenario other = Scenario.on(ControlPlane.shared()).timeLimit(Duration.ofSeconds(1))) {
      other.startOperator((client, namespace) -> client.configMaps().inform());

      assertThatThrownBy(
              () -> other.applyYaml("{apiVersion: v1, kind: Secret, metadata: {name: tls}}"))
          .hasMessageContaining("No custom resource has been applied yet");
    }
  }

  @Test
  void anOperatorThatOnlyReportsItsFailureIsNotQuiet() {
    scenario.startOperator(
        (client, namespace) -> {
          patch(client, "status", "{\"status\":{\"phase\":\"Failed\"}}");
          return () -> {};
        });

    assertThatThrownBy(scenario.sync(1, FLUX_2).assertNoWrites()::assertQuiet)
        .hasMessageContaining("does not work")
        .hasMessageContaining("Widget/web reports a failure in .status.phase: Failed");
  }

  @Test
  void anUpgradeIsNotBlamedForTheOldVersionsStamps() {
    assertThat(scenario.startOperator(new WidgetOperator().copyingEveryLabel()).copiedStamps())
        .isNotEmpty();

    scenario.startOperator((client, namespace) -> client.configMaps().inform()).assertQuiet();
  }

  @Test
  void anOperatorThatSendsNoRequestAfterARestartFailsTheStep() {
    scenario.startOperator(new WidgetOperator());

    assertThatThrownBy(
            () ->
                scenario
                    .timeLimit(Duration.ofSeconds(1))
                    .startOperator((client, namespace) -> () -> {}))
        .hasMessageContaining("sent no request since it started");
  }

  @Test
  void anOperatorWithoutRightsDoesNotStart() {
    assertThatThrownBy(() -> scenario.runAs("nobody").startOperator(new WidgetOperator()))
        .hasMessageContaining("did not start")
        .hasMessageContaining("forbidden");
  }
}
