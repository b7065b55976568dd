package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FinalizerTest extends SiteScenario {
  static class Finalizing implements Reconciler<Site>, Cleaner<Site> {
    final AtomicInteger reconciles = new AtomicInteger();

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      reconciles.incrementAndGet();
      return UpdateControl.noUpdate();
    }

    @Override
    public DeleteControl cleanup(Site site, Context<Site> context) {
      return DeleteControl.defaultDelete();
    }
  }

  @Test
  void theSdkAloneWipesTheUsersListAndResetsReplicas() {
    startWithDefaults(new Finalizing());
    scenario.applyYaml(SITE);

    assertThat(site().get().getSpec().hosts).isEmpty();
    assertThat(site().get().getSpec().replicas).isEqualTo(1);
  }

  @Test
  void oneCallKeepsWhatTheUserWrote() {
    var reconciler = new Finalizing();
    start(reconciler);
    scenario.applyYaml(SITE).assertDocumentsUnchanged();

    Site stored = site().get();
    assertThat(stored.getFinalizers()).hasSize(1);
    assertThat(stored.getSpec().hosts).containsExactly("a.example.com");
    assertThat(stored.getMetadata().getGeneration()).isEqualTo(1);
    await().until(() -> reconciler.reconciles.get() > 0);

    site().delete();
    await().until(() -> site().get() == null);
  }

  @Test
  void initialisersDoNotFillInWhatTheUserLeftOut() {
    start(new Finalizing());
    scenario.applyYaml(SITE.replace("replicas: 3", "").replace("hosts: [a.example.com]", ""));

    assertThat(site().get().getFinalizers()).hasSize(1);
    assertThat(site().get().getMetadata().getGeneration()).isEqualTo(1);
  }
}
