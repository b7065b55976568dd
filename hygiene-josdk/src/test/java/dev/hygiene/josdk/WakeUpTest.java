package dev.hygiene.josdk;

import static dev.hygiene.test.GitOpsTool.FLUX_1;
import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import org.junit.jupiter.api.Test;

class WakeUpTest extends SiteScenario {
  @Test
  void aPrimaryWakesForTheUsersOwnMetadataOnly() {
    assertWakesForOwnMetadataOnly(new Observed());
  }

  @Test
  void soDoesOneThatIsNotGenerationAwareWithTheFilter() {
    assertWakesForOwnMetadataOnly(new Unaware());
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
  void stampsOnAChildWakeNoOneButTamperingDoes() {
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
  void theAuthorsOwnFiltersStillNarrow() {
    var reconciler = new Deaf();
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
  public static class DeafPages extends SiteReconciler.Pages {}

  @ControllerConfiguration(informer = @Informer(onUpdateFilter = Never.class))
  @Workflow(dependents = @Dependent(type = DeafPages.class))
  static class Deaf extends Observed {}

  @ControllerConfiguration(
      generationAwareEventProcessing = false,
      informer = @Informer(onUpdateFilter = MeaningfulUpdates.class))
  static class Unaware extends Observed {}
}
