package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApplyChildrenTest extends SiteScenario {
  private final AtomicInteger reconciles = new AtomicInteger();

  @BeforeEach
  void startWithASite() {
    start(new Counting(reconciles));
    scenario.applyYaml(SITE);
  }

  private long generation() {
    return server().get().getMetadata().getGeneration();
  }

  @Test
  void ourOwnWritesAndGitOpsStampsTriggerNoReconcile() {
    patch(site(), "{\"spec\":{\"pages\":{\"index\":\"new\"},\"hosts\":[\"b.example.com\"]}}");
    await().until(() -> object(ConfigMap.class, "a.example.com").get() == null);
    patch(pages(), "{\"metadata\":{\"annotations\":{\"argocd.argoproj.io/tracking-id\":\"x\"}}}");
    scenario.settle();

    assertThat(generation()).isEqualTo(2);
    assertThat(reconciles).hasValue(2);
    scenario.restartOperator().assertQuiet();
  }

  @Test
  void aUsersSecretRollsTheDeploymentWhenItIsCreatedAndWhenItIsRotated() {
    scenario
        .client()
        .secrets()
        .inNamespace(scenario.namespace())
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withName("login")
                .endMetadata()
                .addToStringData("a", "1")
                .build())
        .create();
    await().until(() -> generation() == 2);

    patch(object(Secret.class, "login"), "{\"stringData\":{\"a\":\"2\"}}");
    await().until(() -> generation() == 3);
  }

  @Test
  void anEditedChildIsRestoredAndADeletedOneIsRecreatedWithoutARoll() {
    patch(pages(), "{\"data\":{\"index\":\"defaced\"}}");
    await().until(() -> pages().get().getData().get("index").equals("hello"));

    pages().delete();
    await().until(() -> pages().get() != null);
    scenario.settle();
    assertThat(generation()).isEqualTo(1);
  }

  static class Counting extends OneCallReconciler {
    private final AtomicInteger reconciles;

    Counting(AtomicInteger reconciles) {
      this.reconciles = reconciles;
    }

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      reconciles.incrementAndGet();
      return super.reconcile(site, context);
    }
  }
}
