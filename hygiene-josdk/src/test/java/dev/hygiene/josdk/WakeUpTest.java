package dev.hygiene.josdk;

import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.HygieneBuilder;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Which updates to a primary resource or its dependents trigger a reconcile. */
class WakeUpTest extends SiteScenario {
  @Test
  void aPrimaryIsReconciledForTheUsersMetadataButNotForStampsOrStatus() {
    assertWakesForOwnMetadataOnly(new Observed());
  }

  @Test
  void withMeaningfulUpdatesAControllerThatIsNotGenerationAwareIgnoresStampsAndStatus() {
    assertWakesForOwnMetadataOnly(new NotGenerationAware(options -> {}));
  }

  private void assertWakesForOwnMetadataOnly(Observed reconciler) {
    start(reconciler);
    scenario.applyYaml(SITE);
    int before = reconciler.reconciles.get();

    patch(site().subresource("status"), "{\"status\":{\"observedGeneration\":0}}");
    scenario.sync(4, FLUX_1, FLUX_2).assertQuiet();
    assertThat(reconciler.reconciles).hasValue(before);

    patch(site(), "{\"metadata\":{\"annotations\":{\"example.com/note\":\"x\"}}}");
    await().until(() -> reconciler.reconciles.get() > before);

    patch(site(), "{\"metadata\":{\"labels\":{\"tier\":\"gold\"}}}");
    await()
        .until(
            () ->
                server()
                    .get()
                    .getSpec()
                    .getTemplate()
                    .getMetadata()
                    .getLabels()
                    .containsKey("tier"));
  }

  @Test
  void stampsOnAChildTriggerNoReconcileButASpecEditDoes() {
    var reconciler = new Observed();
    start(reconciler);
    scenario.applyYaml(SITE);
    int before = reconciler.reconciles.get();

    patch(server(), "{\"metadata\":{\"annotations\":{\"argocd.argoproj.io/tracking-id\":\"x\"}}}");
    patch(pages(), "{\"metadata\":{\"annotations\":{\"acme.io/scanned\":\"today\"}}}");
    patch(site(), "{\"metadata\":{\"annotations\":{\"acme.io/scanned\":\"today\"}}}");
    scenario.settle().assertQuiet();
    assertThat(reconciler.reconciles).hasValue(before);

    patch(server(), "{\"spec\":{\"replicas\":9}}");
    await().until(() -> server().get().getSpec().getReplicas() == 3);
  }

  @Test
  void ourOwnWritesTriggerNoReconcile() {
    assertOneReconcileForEachEdit(new Observed());
  }

  @Test
  void ourOwnWritesToThePrimaryOrSeenByASharedInformerTriggerNoReconcile() {
    assertOneReconcileForEachEdit(new Sharing());
  }

  private void assertOneReconcileForEachEdit(Observed reconciler) {
    start(reconciler);
    scenario.applyYaml(SITE);
    for (int edit = 1; edit <= 8; edit++) {
      int before = reconciler.reconciles.get();
      patch(site(), "{\"spec\":{\"pages\":{\"index\":\"%d\"}}}".formatted(edit));
      await().until(() -> reconciler.reconciles.get() > before);
    }
    scenario.settle();
    assertThat(reconciler.reconciles).hasValue(9);

    patch(pages(), "{\"data\":{\"index\":\"defaced\"}}");
    await().until(() -> pages().get().getData().get("index").equals("8"));
  }

  @Test
  void theFilterInTheOptionsGovernsBothInheritedLabelsAndReconcileTriggers() {
    var reconciler =
        new NotGenerationAware(
            options -> options.filter(MetadataFilter.gitOps().ignoreLabels("build")));
    start(reconciler);
    scenario.applyYaml(SITE.replace("team: web", "team: web, build: '1'"));
    int before = reconciler.reconciles.get();

    patch(site(), "{\"metadata\":{\"labels\":{\"build\":\"2\"}}}");
    patch(pages(), "{\"metadata\":{\"labels\":{\"build\":\"2\"}}}");
    scenario.settle().assertNoWrites();

    assertThat(reconciler.reconciles).hasValue(before);
    assertThat(server().get().getSpec().getTemplate().getMetadata().getLabels())
        .containsOnlyKeys("app", "team");
  }

  @Test
  void aCustomOnUpdateFilterStillSuppressesReconciles() {
    var reconciler = new IgnoringUpdates();
    start(reconciler);
    scenario.applyYaml(SITE);
    int before = reconciler.reconciles.get();

    patch(site(), "{\"metadata\":{\"labels\":{\"tier\":\"gold\"}}}");
    patch(pages(), "{\"data\":{\"index\":\"defaced\"}}");

    scenario.settle().assertNoWrites();
    assertThat(reconciler.reconciles).hasValue(before);
  }

  public static class Never implements OnUpdateFilter<HasMetadata> {
    @Override
    public boolean accept(HasMetadata now, HasMetadata before) {
      return false;
    }
  }

  @KubernetesDependent(informer = @Informer(onUpdateFilter = Never.class))
  public static class PagesIgnoringUpdates extends SiteReconciler.Pages {}

  @ControllerConfiguration(informer = @Informer(onUpdateFilter = Never.class))
  @Workflow(dependents = @Dependent(type = PagesIgnoringUpdates.class))
  static class IgnoringUpdates extends Observed {}

  @ControllerConfiguration(
      generationAwareEventProcessing = false,
      informer = @Informer(onUpdateFilter = MeaningfulUpdates.class))
  static class NotGenerationAware extends Observed {
    NotGenerationAware(Consumer<HygieneBuilder> options) {
      super(options);
    }
  }

  @Workflow(
      dependents = @Dependent(type = SiteReconciler.Pages.class, useEventSourceWithName = "shared"))
  static class Sharing extends Observed {
    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      var configMaps =
          InformerEventSourceConfiguration.from(ConfigMap.class, Site.class)
              .withName("shared")
              .withNamespacesInheritedFromController()
              .build();
      return List.of(
          JosdkHygiene.eventSource(context), new InformerEventSource<>(configMaps, context));
    }

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      JosdkHygiene.of(context).addLabels(site, Map.of("serves", site.getSpec().pages.get("index")));
      return super.reconcile(site, context);
    }
  }
}
