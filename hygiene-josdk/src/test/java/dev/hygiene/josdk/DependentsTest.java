package dev.hygiene.josdk;

import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.GitOpsTool.FLUX_2_EARLY;
import static dev.hygiene.test.GitOpsTool.KUBECTL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An operator whose JOSDK workflow uses the library's dependent resources. */
class DependentsTest extends SiteScenario {
  @Test
  void gitOpsSyncsAndAnOperatorRestartWriteNothingAndAnEditRollsOnce() {
    start(new SiteReconciler());
    scenario.applyYaml(SITE);
    assertThat(List.of(pages().get(), server().get()))
        .flatExtracting(child -> child.getMetadata().getOwnerReferences())
        .extracting(OwnerReference::getName)
        .containsExactly("shop", "shop");

    scenario.churn(6, FLUX_2, FLUX_1, KUBECTL).assertQuiet();

    scenario.applyYaml(SITE.replace("hello", "hi")).assertRollouts("Deployment/server");
  }

  @Test
  void aPauseHoldsTheRollAndTheResultsSayWhy() {
    var reconciler = new Observed();
    start(reconciler);
    scenario.applyYaml(SITE);
    String edited = SITE.replace("hello", "hi");

    scenario
        .applyYaml(
            edited.replace(
                "labels:", "annotations: {hygiene.dev/pause-restarts: 'true'}\n  labels:"))
        .assertRollouts();
    assertThat(reconciler.results)
        .anyMatch(
            result ->
                result.restart().isPending() && result.restart().toString().contains("pages"));

    scenario.applyYaml(edited).assertRollouts("Deployment/server");
  }

  @Test
  void replacingThePlainOperatorRollsNothingAndTakesOverItsConfigMap() {
    start(new Plain());
    scenario.applyWith(FLUX_2_EARLY).applyYaml(SITE);
    pages().patch(PatchContext.of(PatchType.JSON_MERGE), "{\"binaryData\":{\"offsets\":\"NDI=\"}}");
    var template = server().get().getSpec().getTemplate();
    assertThat(template.getMetadata().getLabels())
        .containsKey("kustomize.toolkit.fluxcd.io/checksum");

    start(new Adopting()).assertRollouts();
    scenario.sync(3, FLUX_2_EARLY).assertNoWrites();
    assertThat(server().get().getSpec().getTemplate()).isEqualTo(template);

    scenario.applyYaml(SITE.replace(", about: us", "")).assertRollouts("Deployment/server");
    assertThat(pages().get().getData()).containsOnlyKeys("index");
    assertThat(pages().get().getBinaryData())
        .as("the data that the application wrote")
        .containsOnlyKeys("offsets");
  }

  @Test
  void creatingAChildCostsOneRead() throws Exception {
    scenario.applyYaml(SITE);
    var log = new RequestLog();
    try (var unused =
        run(
            new SiteReconciler(),
            new Operator(o -> o.withKubernetesClient(ControlPlane.shared().newClient(log))))) {
      await().until(() -> site().get().getStatus() != null);
    }

    assertThat(log.requests())
        .filteredOn(
            request -> request.path().endsWith("/pages") || request.path().endsWith("/server"))
        .extracting(RequestLog.Request::method)
        .containsExactly("GET", "PATCH", "GET", "PATCH");
  }

  @Test
  void anEditThatArrivesWithAdoptionSurvivesACrashBeforeTheWorkloadsWrite() {
    start(new Plain());
    scenario.applyYaml(SITE);
    scenario.stopOperator().applyYaml(SITE.replace("hello", "hi"));

    start(new Crashing()).assertRollouts();
    assertThat(pages().get().getData()).containsEntry("index", "hi");

    start(new SiteReconciler()).assertRollouts("Deployment/server");
  }

  @Test
  void anotherPrimarysObjectWithTheSameNameIsLeftAlone() {
    var reconciler = new Observed();
    start(reconciler);
    scenario.applyYaml(SITE);
    scenario.applyYaml(SITE.replace("shop", "blog").replace("hello", "mine")).assertNoWrites();

    assertThat(reconciler.errors)
        .anyMatch(error -> error.contains("/pages belongs to someone else"));
    assertThat(pages().get().getData()).containsEntry("index", "hello");
  }

  @Test
  void aRemovedOwnerReferenceIsPutBack() {
    start(new SiteReconciler());
    scenario.applyYaml(SITE);
    scenario.stopOperator();
    patch(pages(), "{\"metadata\":{\"ownerReferences\":null}}");

    scenario.restartOperator().assertRollouts();

    assertThat(pages().get().getMetadata().getOwnerReferences()).hasSize(1);
  }

  @Test
  void failOnConflictAppliesToDependents() {
    var reconciler = new Observed(HygieneBuilder::failOnConflict);
    start(reconciler);
    scenario.applyYaml(SITE);

    patch(server(), "{\"spec\":{\"replicas\":9}}");

    await()
        .untilAsserted(
            () ->
                assertThat(reconciler.errors)
                    .anyMatch(error -> error.contains(".spec.replicas is owned by someone")));
    assertThat(server().get().getSpec().getReplicas()).isEqualTo(9);
  }

  @Test
  void aControllerWithoutTheEventSourceIsRejectedWithAnErrorThatSaysHowToAddIt() {
    var reconciler =
        new SiteReconciler() {
          @Override
          public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
            return List.of();
          }
        };
    Operator operator = new Operator(o -> o.withKubernetesClient(scenario.client()));

    synchronized (REGISTERING) {
      assertThatThrownBy(() -> operator.register(reconciler))
          .hasMessageContainingAll("Controller sites", "JosdkHygiene.eventSource(context)");
    }
  }

  static class Adopting extends SiteReconciler {
    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      var filter = MetadataFilter.gitOps().ignoreAnnotations("example.com/config-hash");
      return List.of(
          JosdkHygiene.eventSource(
              context,
              options -> options.filter(filter).adoptDesiredFrom("fabric8-kubernetes-client")));
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = SiteReconciler.Pages.class),
        @Dependent(type = NeverWritten.class, dependsOn = "pages")
      })
  static class Crashing extends Observed {}

  public static class NeverWritten extends SiteReconciler.Server {
    @Override
    public Deployment update(
        Deployment actual, Deployment desired, Site site, Context<Site> context) {
      throw new IllegalStateException("crash");
    }
  }
}
