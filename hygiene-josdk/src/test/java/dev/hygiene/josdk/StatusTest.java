package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.test.Activity;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writing the primary resource's status through {@link JosdkHygiene}. */
class StatusTest extends SiteScenario {
  private static final String NOTE =
      "{\"metadata\":{\"annotations\":{\"example.com/note\":\"%d\"}}}";

  @Test
  void plainJosdkWritesAnUnchangedStatus() {
    start(new Plain());
    scenario.applyYaml(SITE);

    assertThat(statusWrites(scenario.restartOperator())).isPositive();
  }

  @Test
  void statusIsWrittenOnlyWhenItDiffers() {
    var reconciler = new Observed();
    start(reconciler);
    assertThat(statusWrites(scenario.applyYaml(SITE))).isEqualTo(1);

    for (int round = 0; round < 5; round++) {
      int before = reconciler.reconciles.get();
      patch(site(), NOTE.formatted(round));
      await().until(() -> reconciler.reconciles.get() > before);
    }
    scenario.settle().assertQuiet();

    assertThat(statusWrites(scenario.applyYaml(SITE.replace("3", "4")))).isEqualTo(1);
    assertThat(site().get().getStatus().observedGeneration()).isEqualTo(2);
  }

  @Test
  void aStatusThatWasSetOnTheReconcilersCopyIsStillWrittenAndReadBack() {
    List<Site.Status> readBack = new CopyOnWriteArrayList<>();
    var status = new Site.Status(7L, "set");
    start(
        new SiteReconciler() {
          @Override
          public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
            site.setStatus(status);
            var control = JosdkHygiene.applyStatus(context, site.getStatus());
            site.setStatus(null);
            readBack.add(JosdkHygiene.withLatestStatus(context).getStatus());
            return control;
          }
        });
    scenario.applyYaml(SITE);

    assertThat(site().get().getStatus()).isEqualTo(status);
    assertThat(readBack).containsOnly(status);
  }

  @Test
  void theLatestStatusIsACopyThatMayBeEditedAndApplied() {
    start(
        new SiteReconciler() {
          @Override
          public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
            Site latest = JosdkHygiene.withLatestStatus(context);
            latest.setStatus(new Site.Status(site.getMetadata().getGeneration(), "edited"));
            return JosdkHygiene.applyStatus(context, latest.getStatus());
          }
        });
    scenario.applyYaml(SITE);
    scenario.applyYaml(SITE.replace("3", "4"));

    assertThat(site().get().getStatus()).isEqualTo(new Site.Status(2L, "edited"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherControllersStatusChangeSinceOurReadIsKept(boolean readsLatest) {
    scenario.applyYaml(SITE);
    patch(site().subresource("status"), "{\"status\":{\"theirs\":\"old\"}}");

    start(
        new SiteReconciler() {
          @Override
          public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
            Site read = readsLatest ? JosdkHygiene.withLatestStatus(context) : site;
            read.setStatus(new Site.Status(1L, "ours", read.getStatus().theirs()));
            patch(site().subresource("status"), "{\"status\":{\"theirs\":\"new\"}}");
            await()
                .until(
                    () ->
                        context
                            .getPrimaryCache()
                            .list()
                            .allMatch(cached -> cached.getStatus().theirs().equals("new")));
            return JosdkHygiene.applyStatus(context, read.getStatus());
          }
        });

    await()
        .untilAsserted(
            () ->
                assertThat(site().get().getStatus()).isEqualTo(new Site.Status(1L, "ours", "new")));
  }

  @Test
  void anErrorStatusIsRemovedOnceTheReconcileSucceeds() {
    scenario.applyYaml(SITE.replace("replicas: 3", "replicas: -1"));
    patch(site().subresource("status"), "{\"status\":{\"theirs\":\"x\"}}");

    start(
        new SiteReconciler() {
          @Override
          public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
            return JosdkHygiene.applyStatus(context, Map.of("observedGeneration", 2));
          }

          @Override
          public ErrorStatusUpdateControl<Site> updateErrorStatus(
              Site site, Context<Site> context, Exception error) {
            var status = new Site.Status(site.getMetadata().getGeneration(), "failed");
            return JosdkHygiene.applyErrorStatus(context, status);
          }
        });
    await()
        .untilAsserted(
            () ->
                assertThat(site().get().getStatus()).isEqualTo(new Site.Status(1L, "failed", "x")));
    scenario.applyYaml(SITE);

    await()
        .untilAsserted(
            () -> assertThat(site().get().getStatus()).isEqualTo(new Site.Status(2L, null, "x")));
  }

  private static long statusWrites(Activity activity) {
    return activity.writes().stream().filter(write -> write.path().endsWith("/status")).count();
  }
}
