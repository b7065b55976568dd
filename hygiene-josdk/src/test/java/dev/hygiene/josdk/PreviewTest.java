package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.Preview;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A preview ({@code observeOnly}) of an operator that runs on JOSDK. */
class PreviewTest extends SiteScenario {
  private final Preview preview = new Preview();

  static class Cleaning extends Observed implements Cleaner<Site> {
    Cleaning(Consumer<HygieneBuilder> options) {
      super(options);
    }

    @Override
    public DeleteControl cleanup(Site site, Context<Site> context) {
      return DeleteControl.defaultDelete();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewPrimaryIsReconciledAsIfItHadItsFinalizer(boolean dryRunning) throws Exception {
    var reconciler = new Cleaning(options -> options.observeOnly(preview));
    var client = ControlPlane.shared().newClient(new RequestLog());
    var chosen = dryRunning ? preview.dryRunning(client) : client;

    try (var unused = run(reconciler, new Operator(o -> o.withKubernetesClient(chosen)))) {
      scenario.applyYaml(SITE);
      await().until(() -> reconciler.reconciles.get() == 1);
      scenario.applyYaml(SITE.replace("hello", "hi"));
      await().until(() -> reconciler.reconciles.get() == 2);
      assertThat(reconciler.errors).isEmpty();
    }

    assertThat(site().get().getFinalizers()).isEmpty();
    assertThat(pages().get()).isNull();
    assertThat(reconciler.results)
        .hasSize(4)
        .extracting(ApplyResult::outcome)
        .containsOnly(Outcome.CREATED);
    assertThat(preview.toString())
        .contains("Would create: 2, update: 1", ".metadata.finalizers", ".status");
  }

  @Test
  void aPreviewPredictsTheChangesOfSwitchingFromThePlainOperator() {
    start(new Plain());
    scenario.applyYaml(SITE);
    scenario.stopOperator().applyYaml(SITE.replace("hello", "hi"));
    var observing =
        new Observed(
            options -> options.adoptDesiredFrom("fabric8-kubernetes-client").observeOnly(preview));
    var real = new Observed(options -> options.adoptDesiredFrom("fabric8-kubernetes-client"));

    start(observing).assertNoWrites();
    start(real).assertRollouts("Deployment/server");

    assertThat(preview.toString()).contains("roll: 1.", "restart: ConfigMap pages changed");
    assertThat(observing.results.get(0).changes()).isEqualTo(real.results.get(0).changes());
    assertThat(observing.results.get(1).restart()).isEqualTo(real.results.get(1).restart());
  }

  @Test
  void aPreviewListsTheDeletionOfAnUnwantedDependentButDoesNotDeleteIt() {
    start(new SiteReconciler());
    scenario.applyYaml(SITE);

    start(new Dropping(options -> options.observeOnly(preview))).assertNoWrites();

    assertThat(preview.entries())
        .extracting(Preview.Entry::action)
        .containsExactly(Preview.Action.DELETE);

    start(new Dropping(options -> {}));
    assertThat(pages().get()).isNull();
  }

  public static class Never implements Condition<ConfigMap, Site> {
    @Override
    public boolean isMet(
        DependentResource<ConfigMap, Site> pages, Site site, Context<Site> context) {
      return false;
    }
  }

  @Workflow(
      dependents =
          @Dependent(type = SiteReconciler.Pages.class, reconcilePrecondition = Never.class))
  static class Dropping extends Observed {
    Dropping(Consumer<HygieneBuilder> options) {
      super(options);
    }
  }
}
