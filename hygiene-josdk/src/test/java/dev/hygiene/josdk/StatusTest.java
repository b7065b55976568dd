package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.test.Activity;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class StatusTest extends SiteScenario {
  private static final String NOTE =
      "{\"metadata\":{\"annotations\":{\"example.com/note\":\"%d\"}}}";

  @Test
  void theSdkAloneWritesAnUnchangedStatus() {
    startWithDefaults(new Plain());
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

  private static long statusWrites(Activity activity) {
    return activity.writes().stream().filter(write -> write.path().endsWith("/status")).count();
  }
}
