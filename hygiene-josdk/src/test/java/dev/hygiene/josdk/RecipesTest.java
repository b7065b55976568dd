package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.Hygiene;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's recipes for update controls, checksums and cleaners. */
class RecipesTest extends SiteScenario {
  private static final String CHECKSUM = "example.com/checksum";

  @Test
  @Tag(SDK_REMOVES_FINALIZER)
  void aPatchOfTheResourceAndItsStatusIsSentOnlyWhenItChangesSomething() {
    start(new Patching());
    scenario.applyYaml(SITE);
    assertThat(site().get().getMetadata().getAnnotations()).containsEntry(CHECKSUM, "hello");
    assertThat(site().get().getStatus().note()).isEqualTo("served");
    scenario.restartOperator().assertQuiet();

    assertThat(scenario.applyYaml(SITE.replace("hello", "hi")).writes())
        .filteredOn(write -> write.path().contains("/sites/"))
        .hasSize(2);
    assertThat(site().get().getMetadata().getAnnotations()).containsEntry(CHECKSUM, "hi");

    patch(site().subresource("status"), "{\"status\":{\"note\":\"defaced\"}}");
    assertThat(scenario.restartOperator().writes())
        .singleElement()
        .matches(write -> write.path().endsWith("/status"));

    site().delete();
    await().until(() -> site().get() == null);
    assertThat(pages().get()).isNull();
  }

  @Test
  void aControlsDelayAndErrorStatusAreKept() {
    var reconciler = new Rescheduling();
    start(reconciler);
    scenario.applyYaml(SITE);

    await().until(() -> reconciler.calls.get() == 3 && site().get().getStatus() != null);
    await().until(() -> site().get().getStatus().note().equals("failed"));
  }

  static class Patching extends SiteReconciler implements Cleaner<Site> {
    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      Site patch = new Site();
      patch.setSpec(null);
      patch.setMetadata(
          new ObjectMetaBuilder(SiteObjects.named(site, site.getMetadata().getName()))
              .withAnnotations(Map.of(CHECKSUM, site.getSpec().pages.get("index")))
              .build());
      patch.setStatus(new Site.Status(site.getMetadata().getGeneration(), "served"));
      return JosdkHygiene.apply(context, UpdateControl.patchResourceAndStatus(patch));
    }

    @Override
    public DeleteControl cleanup(Site site, Context<Site> context) {
      Hygiene hygiene = JosdkHygiene.of(context);
      context.getSecondaryResources(ConfigMap.class).forEach(hygiene::delete);
      return DeleteControl.defaultDelete();
    }
  }

  static class Rescheduling extends SiteReconciler {
    final AtomicInteger calls = new AtomicInteger();

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      if (calls.incrementAndGet() == 3) {
        throw new IllegalStateException("the third call fails");
      }
      site.setStatus(new Site.Status(1L, "served"));
      return JosdkHygiene.apply(
          context, UpdateControl.patchStatus(site).rescheduleAfter(Duration.ofMillis(10)));
    }

    @Override
    public ErrorStatusUpdateControl<Site> updateErrorStatus(
        Site site, Context<Site> context, Exception error) {
      site.setStatus(new Site.Status(1L, "failed"));
      return JosdkHygiene.apply(context, ErrorStatusUpdateControl.patchStatus(site).withNoRetry());
    }
  }
}
