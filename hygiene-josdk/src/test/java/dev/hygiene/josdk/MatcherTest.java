package dev.hygiene.josdk;

import static dev.hygiene.test.GitOpsTool.FLUX_2;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import org.junit.jupiter.api.Test;

class MatcherTest extends SiteScenario {
  @Test
  void theSdksMatcherRollsPodsForACopiedStamp() {
    start(new Plain());
    scenario.applyYaml(SITE);

    scenario.churn(3, FLUX_2).assertRollouts("Deployment/server");
  }

  @Test
  void oursIgnoresCopiedStampsAndSeesRealChanges() {
    start(new Matched());
    scenario.applyYaml(SITE);

    scenario.churn(3, FLUX_2).assertNoWrites();

    scenario
        .applyYaml(SITE.replace("team: web", "team: ops").replace("3", "4"))
        .assertRollouts("Deployment/server");
  }

  @Workflow(dependents = @Dependent(type = Server.class))
  static class Matched implements Reconciler<Site> {
    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      return UpdateControl.noUpdate();
    }
  }

  @KubernetesDependent(matcher = HygienicMatcher.class)
  public static class Server extends Plain.Server {}
}
