package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.concurrent.atomic.AtomicBoolean;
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

  @Test
  void anEditThatRacesWithTheFinalizerStaysAsWritten() {
    var edited = new AtomicBoolean();
    // The SDK clones the primary after it has read it, and before it adds the finalizer.
    var editing =
        new Cloner() {
          @Override
          public <R extends HasMetadata> R clone(R object) {
            if (!edited.getAndSet(true)) {
              patch(site(), "{\"spec\":{\"hosts\":[\"a.example.com\",\"b.example.com\"]}}");
            }
            return scenario.client().getKubernetesSerialization().clone(object);
          }
        };
    start(
        new Finalizing(),
        client ->
            new Operator(
                o ->
                    JosdkHygiene.configure(
                        o.withKubernetesClient(client).withResourceCloner(editing))));
    scenario.applyYaml(SITE);

    assertThat(site().get().getFinalizers()).hasSize(1);
    assertThat(site().get().getSpec().hosts).containsExactly("a.example.com", "b.example.com");
  }
}
