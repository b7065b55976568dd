package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * A finished Job that was deleted because of {@code ttlSecondsAfterFinished} is not created again.
 */
class FinishedJobsTest extends WithOwner {
  private static final Duration TTL = Duration.ofHours(1);

  private final Job job = expiring("image: 'app:1'");

  private Job expiring(String container) {
    return job(container)
        .edit()
        .editSpec()
        .withTtlSecondsAfterFinished((int) TTL.toSeconds())
        .endSpec()
        .build();
  }

  private void runAndExpire(Runnable pass) {
    pass.run();
    complete(job);
    pass.run();
    advanceClock(TTL);
    delete(job);
  }

  @Test
  void anExpiredJobRunsAgainOnlyWhenItsDesiredStateChanges() {
    HasMetadata withoutRecord = live(owner);
    runAndExpire(() -> reconcile(job));

    assertThat(reconcile(job).of(job))
        .asString()
        .contains("unchanged", "outlived its time to live");
    assertThat(writtenBy(() -> restarted().applyChildren(withoutRecord, List.of(job)))).isEmpty();
    assertThat(listener.warnings).isEmpty();
    assertThat(outcomes(reconcile(restarted(), expiring("image: 'app:2'"))))
        .containsExactly(Outcome.CREATED);
  }

  @Test
  void withACacheAnExpiredJobCausesNoRequest() {
    var jobs = new LaggingCache<>(admin, namespace, Job.class);
    Hygiene cached = operator().cache(jobs).build();
    runAndExpire(
        () -> {
          jobs.catchUp();
          reconcile(cached, job);
        });
    jobs.catchUp();
    reconcile(cached, job);
    advanceClock(TTL);

    assertThat(sentBy(() -> reconcile(cached, job))).isEmpty();
  }

  @Test
  void aJobThatExpiredWhileTheOperatorWasDownIsReportedAndNotRunAgain() {
    reconcile(job);
    complete(job);
    advanceClock(TTL);
    delete(job);

    reconcile(restarted(), job);

    assertThat(exists(job)).isFalse();
    assertThat(listener.warnings).singleElement().asString().contains("To run it again");
  }

  @Test
  void aJobDeletedByHandBeforeItExpiresRunsAgain() {
    reconcile(job);
    delete(job);
    assertThat(outcomes(reconcile(restarted(), job))).containsExactly(Outcome.CREATED);

    complete(job);
    reconcile(job);
    delete(job);
    assertThat(outcomes(reconcile(job))).containsExactly(Outcome.CREATED);
  }

  @Test
  void aLongJobRunsAgainIfItsDeleteEventShowsThatItWasStillActive() {
    reconcile(job);
    advanceClock(TTL.multipliedBy(2));
    Job last = patchStatusAs("controller", job, "{active: 1}");
    delete(job);

    hygiene.ownersToWake(last, null);

    assertThat(outcomes(reconcile(job))).containsExactly(Outcome.CREATED);
  }

  @Test
  void omittingAnExpiredJobForOnePassClearsItsRecordSoThatItCanRunAgain() {
    runAndExpire(() -> reconcile(job));

    reconcile(restarted());

    assertThat(live(owner).getMetadata().getAnnotations()).isEmpty();
    assertThat(outcomes(reconcile(restarted(), job))).containsExactly(Outcome.CREATED);
  }

  @Test
  void anExpiredJobsRecordIsRestoredWhenTheOwnersAnnotationsAreCleared() {
    runAndExpire(() -> reconcile(job));
    patchAs("argocd", owner, "metadata: {annotations: null}");

    reconcile(job);
    reconcile(restarted(), job);

    assertThat(exists(job)).isFalse();
  }

  @Test
  void withRecreateIfImmutableAnExpiredJobRunsAgainWhenItsInputChanges() {
    Job reader = expiring("image: 'app:1', " + READS_CONFIG);
    Supplier<Hygiene> start = () -> operator().recreateIfImmutable(Job.class::isInstance).build();
    runAndExpire(() -> reconcile(start.get(), reader, a.config("{a: '1'}")));

    reconcile(start.get(), reader, a.config("{a: '1'}"));
    reconcile(restarted(), reader, a.config("{a: '1'}"));
    assertThat(exists(job)).isFalse();

    reconcile(start.get(), reader, a.config("{a: '2'}"));
    assertThat(exists(job)).isTrue();
  }

  @Test
  void aPreviewReportsAnExpiredJobAsUnchanged() {
    runAndExpire(() -> reconcile(job));

    assertThat(outcomes(reconcile(operator().observeOnly().build(), job)))
        .containsExactly(Outcome.UNCHANGED);
  }
}
