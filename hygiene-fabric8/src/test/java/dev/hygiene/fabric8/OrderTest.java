package dev.hygiene.fabric8;

import static dev.hygiene.core.drift.Outcome.CREATED;
import static dev.hygiene.core.drift.Outcome.FAILED;
import static dev.hygiene.core.drift.Outcome.HELD_BACK;
import static dev.hygiene.core.drift.Outcome.UNCHANGED;
import static dev.hygiene.core.drift.Outcome.UPDATED;
import static dev.hygiene.fabric8.ChildOption.after;
import static dev.hygiene.fabric8.ChildOption.cleanedUpByFinalizer;
import static dev.hygiene.fabric8.ChildOption.createdAfter;
import static dev.hygiene.fabric8.ChildOption.held;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Children that wait for others, or for a reason of the author's. */
class OrderTest extends WithPods {
  private final Job migration = job("image: 'app:1'");
  private final Deployment app = a.deployment(READS_CONFIG);
  private final Hygiene operator = recreatingJobs().build();

  private HygieneBuilder recreatingJobs() {
    return operator().recreateIfImmutable(Job.class::isInstance);
  }

  private Children version(int number, String config) {
    Job job = job("image: 'app:%d'".formatted(number));
    return Children.of(a.config(config), job)
        .add(Fixtures.withImage(app, "app:" + number), after(job));
  }

  private void install(Children first) {
    reconcile(operator, first);
    complete(migration);
    reconcile(operator, first);
    setRolloutStatus(app, true);
  }

  private String storedImage() {
    return Fixtures.container(live(app)).getImage();
  }

  @Test
  void aChildIsCreatedOnceTheOneBeforeItIsReadyAndTheOthersGoOnMeanwhile() {
    Children children = Children.of().add(app, after(migration)).add(migration).add(service());

    ChildrenResult first = reconcile(operator, children);

    assertThat(outcomes(first)).containsExactly(HELD_BACK, CREATED, CREATED);
    assertThat(first.of(app).reason()).contains("Job " + namespace + "/migrate", "not ready");
    assertThat(writtenBy(() -> reconcile(restarted(), children))).isEmpty();
    complete(migration);
    assertThat(outcomes(reconcile(operator, children)))
        .containsExactly(CREATED, UNCHANGED, UNCHANGED);
  }

  @Test
  void aChainOfChildrenThatAreReadyAtOnceIsWrittenInOnePassAndInItsOrder() {
    ConfigMap first = named("first", a.config("{}"));
    Children children =
        Children.of()
            .add(first, after(service()))
            .add(service(), after(a.secret("")))
            .add(a.secret(""));

    assertThat(methodsAndPaths(writtenBy(() -> reconcile(operator, children))))
        .containsSubsequence("PATCH secrets/login", "PATCH services/web", "PATCH configmaps/first");
  }

  @Test
  void anOldJobsSuccessOpensNoGateAlsoWhileACacheStillShowsIt() {
    install(version(1, "{}"));
    Hygiene lagging =
        recreatingJobs().cache(new LaggingCache<>(admin, namespace, Job.class)).build();

    assertThat(outcomes(reconcile(lagging, version(2, "{}"))))
        .containsExactly(UNCHANGED, CREATED, HELD_BACK);
    reconcile(lagging, version(2, "{}"));
    reconcile(recreatingJobs().build(), version(2, "{}"));
    assertThat(storedImage()).isEqualTo("app:1");

    complete(migration);
    reconcile(operator, version(2, "{}"));
    assertThat(storedImage()).isEqualTo("app:2");
  }

  @Test
  void aSuccessThatOnlyAnOutdatedCacheShowsCreatesAndRollsNothing() {
    install(version(1, "{}"));
    Hygiene lagging =
        recreatingJobs().cache(new LaggingCache<>(admin, namespace, Job.class)).build();
    install(version(2, "{}"));

    ChildrenResult takenBack =
        reconcile(lagging, version(1, "{}").add(service(), createdAfter(migration)));

    assertThat(outcomes(takenBack)).endsWith(HELD_BACK, HELD_BACK);
    assertThat(storedImage()).isEqualTo("app:2");
  }

  @Test
  void aJobThatHasFailedOrCannotBeWrittenOpensNoGate() {
    install(version(1, "{}"));

    Throwable immutable = catchThrowable(() -> reconcile(hygiene, version(2, "{}")));
    assertThat(outcomes(ChildrenResult.from(immutable).orElseThrow()))
        .containsExactly(UNCHANGED, FAILED, HELD_BACK);
    reconcile(operator, version(2, "{}"));
    fail(migration);

    assertThat(reconcile(operator, version(2, "{}")).ready().getMessage())
        .contains("has failed (BackoffLimitExceeded)", "comes after");
    assertThat(storedImage()).isEqualTo("app:1");
  }

  @ParameterizedTest
  @CsvSource({
    "complete, UNCHANGED, CREATED",
    "fail, UNCHANGED, HELD_BACK",
    "unseen, CREATED, HELD_BACK"
  })
  void anExpiredJobOpensTheGateOnlyIfItWasSeenToComplete(String end, Outcome ofJob, Outcome ofApp) {
    migration.getSpec().setTtlSecondsAfterFinished(60);
    reconcile(migration);
    switch (end) {
      case "complete" -> complete(migration);
      case "fail" -> fail(migration);
      default -> {}
    }
    reconcile(migration);
    advanceClock(Duration.ofHours(1));
    delete(migration);

    assertThat(outcomes(reconcile(restarted(), Children.of(migration).add(app, after(migration)))))
        .containsExactly(ofJob, ofApp);
  }

  @Test
  void aWorkloadOpensAGateOnlyOnceItsLatestVersionHasRolledOut() {
    Function<String, Children> children =
        value ->
            Children.of(a.config("{a: %s}".formatted(value)), app)
                .add(named("then", a.config("{a: %s}".formatted(value))), after(app));
    reconcile(operator, children.apply("one"));
    setRolloutStatus(app, true);
    reconcile(operator, children.apply("one"));

    assertThat(outcomes(reconcile(operator, children.apply("two"))))
        .containsExactly(UPDATED, UPDATED, HELD_BACK);
    setRolloutStatus(app, false);
    assertThat(outcomes(reconcile(operator, children.apply("two")))).endsWith(HELD_BACK);
    setRolloutStatus(app, true);
    assertThat(outcomes(reconcile(operator, children.apply("two")))).endsWith(UPDATED);

    pauseRestarts(true);
    reconcile(operator, children.apply("three"));
    setRolloutStatus(app, true);
    assertThat(outcomes(reconcile(operator, children.apply("three")))).endsWith(HELD_BACK);
  }

  @Test
  void aHeldChildIsNeitherChangedNorRepairedUntilTheOptionIsLeftOut() {
    reconcile(app);
    Deployment wanted = Fixtures.scaled(app, 5);
    String version = setImage("user", app, "by-hand").getMetadata().getResourceVersion();

    ChildrenResult result = reconcile(hygiene, Children.of().add(wanted, held("taking a backup")));

    assertThat(result.of(wanted)).asString().contains("held back (taking a backup)");
    assertThat(result.ready().getMessage())
        .contains("Deployment " + namespace + "/web waits: taking a backup.");
    assertThat(live(app).getMetadata().getResourceVersion()).isEqualTo(version);
    reconcile(wanted);
    assertThat(storedImage()).isEqualTo("app:1");
  }

  @Test
  void aHeldChildThatIsAsDesiredHoldsUpNoPruningAndOpensNoGate() {
    reconcile(a.config("{}"), service());

    ChildrenResult result =
        reconcile(restarted(), Children.of().add(a.config("{}"), held("frozen")));

    assertThat(outcomes(result)).containsExactly(UNCHANGED);
    assertThat(exists(service())).isFalse();
    assertThat(
            outcomes(
                reconcile(
                    hygiene,
                    Children.of()
                        .add(a.config("{}"), held("frozen"))
                        .add(service(), after(a.config("{}"))))))
        .endsWith(HELD_BACK);
  }

  @Test
  void whatAWaitingChildMayReplaceOrNeedsIsNotPrunedAndTheRestIs() {
    ConfigMap unused = named("unused", a.config("{}"));
    reconcile(a.config("{}"), unused, app, service(), migration);
    Job next = named("migrate-2", job("image: 'app:2'"));

    reconcile(hygiene, Children.of(next).add(named("successor", a.deployment()), after(next)));

    assertThat(Stream.of(app, a.config("{}"), service())).allMatch(this::exists);
    assertThat(Stream.of(unused, migration)).noneMatch(this::exists);
  }

  @Test
  void theConfigOfAWaitingWorkloadIsWrittenAtOnceAndItsPodsRollOnceWhenTheGateOpens() {
    install(version(1, "{a: one}"));

    assertThat(rolls(() -> reconcile(operator, version(2, "{a: two}")))).isFalse();
    assertThat(live(a.config("{}")).getData()).containsEntry("a", "two");
    assertThat(writtenBy(() -> reconcile(recreatingJobs().build(), version(2, "{a: two}"))))
        .isEmpty();

    complete(migration);
    assertThat(
            reconcile(recreatingJobs().build(), version(2, "{a: two}"))
                .applied()
                .get(2)
                .restart()
                .reasons())
        .anyMatch(reason -> reason.contains("ConfigMap config"));
    assertThat(writtenBy(() -> reconcile(operator, version(2, "{a: two}")))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditThatIsTakenBackDuringTheWaitRollsOnlyAPodThatHasReadIt(boolean startedMeanwhile) {
    createAs("user", a.config("{a: one}"));
    reconcile(app);
    Pod pod = startPod(app, "web-1");
    awaitNextSecond();
    Children waiting = Children.of().add(app, held("backup"));
    patchAs("user", a.config("{}"), "data: {a: two}");
    reconcile(restarted(), waiting);
    if (startedMeanwhile) {
      awaitNextSecond();
      startContainer(pod, "app");
    }
    patchAs("user", a.config("{}"), "data: {a: one}");
    assertThat(rolls(() -> reconcile(restarted(), waiting))).isFalse();

    assertThat(rolls(() -> reconcile(restarted(), app))).isEqualTo(startedMeanwhile);
  }

  @Test
  void aKeyThatTheWaitingWorkloadRequiresStaysUntilItChangesAlsoDuringAPause() {
    Function<String, Deployment> reading =
        key ->
            a.deployment(
                "env: [{name: URL, valueFrom: {configMapKeyRef: {name: config, key: %s}}}]"
                    .formatted(key));
    reconcile(a.config("{old: x, extra: x}"), reading.apply("old"));
    Children upgrade =
        Children.of(a.config("{new: x}"), migration).add(reading.apply("new"), after(migration));

    reconcile(hygiene, upgrade);
    assertThat(live(a.config("{}")).getData()).containsOnlyKeys("old", "new");
    assertThat(writtenBy(() -> reconcile(restarted(), upgrade))).isEmpty();

    complete(migration);
    pauseRestarts(true);
    reconcile(hygiene, upgrade);
    reconcile(hygiene, upgrade);
    assertThat(live(a.config("{}")).getData()).containsKey("old");

    pauseRestarts(false);
    assertThat(rolls(() -> reconcile(hygiene, upgrade))).isTrue();
    assertThat(rolls(() -> reconcile(hygiene, upgrade))).isFalse();
    assertThat(live(a.config("{}")).getData()).containsOnlyKeys("new");
    assertThat(writtenBy(() -> reconcile(hygiene, upgrade))).isEmpty();
  }

  @Test
  void aWorkloadDoesNotRollWhileTheConfigThatItReadsWaits() {
    reconcile(a.config("{a: one}"), app);
    Children upgrade =
        Children.of(migration, Fixtures.withImage(app, "app:2"))
            .add(a.config("{a: two}"), after(migration));

    assertThat(rolls(() -> reconcile(hygiene, upgrade))).isFalse();
    complete(migration);
    assertThat(outcomes(reconcile(hygiene, upgrade))).containsExactly(UNCHANGED, UPDATED, UPDATED);
    assertThat(writtenBy(() -> reconcile(hygiene, upgrade))).isEmpty();
  }

  @Test
  void whatReadsAWaitingConfigIsNotReadyAndAJobThatReadsItDoesNotRun() {
    reconcile(a.config("{a: one}"), app);
    setRolloutStatus(app, true);
    Children children =
        Children.of(app, job("image: app, " + READS_CONFIG))
            .add(a.config("{a: two}"), held("later"))
            .add(service(), after(app));

    assertThat(outcomes(reconcile(hygiene, children)))
        .containsExactly(UNCHANGED, HELD_BACK, HELD_BACK, HELD_BACK);
  }

  @Test
  void aJobThatAlwaysExpiresUnseenIsRepeatedOnlyOnce() {
    migration.getSpec().setTtlSecondsAfterFinished(0);
    Children children = Children.of(migration).add(app, after(migration));
    for (int run = 0; run < 2; run++) {
      assertThat(outcomes(reconcile(hygiene, children))).startsWith(CREATED);
      delete(migration);
    }

    ChildrenResult result = reconcile(hygiene, children);

    assertThat(outcomes(result)).containsExactly(UNCHANGED, HELD_BACK);
    assertThat(result.ready().getMessage()).contains("ttlSecondsAfterFinished");
  }

  @Test
  void createdAfterHoldsBackTheCreationAndNoLaterChange() {
    assertThat(
            outcomes(reconcile(hygiene, Children.of(migration).add(app, createdAfter(migration)))))
        .endsWith(HELD_BACK);
    reconcile(migration, app);

    assertThat(
            outcomes(
                reconcile(
                    hygiene,
                    Children.of(migration).add(Fixtures.scaled(app, 2), createdAfter(migration)))))
        .endsWith(UPDATED);
  }

  @Test
  void aCycleOrAChildThatIsNotListedIsRefusedBeforeAnyWrite() {
    Map<Children, String> refused =
        Map.of(
            Children.of(service()).add(app, after(migration)), "which is not listed",
            Children.of().add(app, after(migration)).add(migration, createdAfter(app)),
                "wait for each other",
            Children.of().add(app, after(app)), "wait for each other",
            Children.of(app).add(a.config("{}"), after(app)), "comes after ConfigMap");

    assertThat(
            writtenBy(
                () ->
                    refused.forEach(
                        (children, text) ->
                            assertThatIllegalArgumentException()
                                .isThrownBy(() -> reconcile(hygiene, children))
                                .withMessageContaining(text))))
        .isEmpty();
  }

  @Test
  void withCachesAWaitCostsNoRequestAndTheEventOfTheAwaitedChildWakesTheOwner() {
    var jobs = new LaggingCache<>(admin, namespace, Job.class);
    List<Duration> requeues = new ArrayList<>();
    Hygiene cached =
        operator()
            .cache(jobs)
            .cache(new LaggingCache<>(admin, namespace, Service.class))
            .requeue((object, delay) -> requeues.add(delay))
            .build();
    Children children = Children.of(migration).add(service(), after(migration));
    reconcile(cached, children);
    Job running = jobs.catchUp().get(0);
    HasMetadata current = live(owner);
    requeues.clear();

    assertThat(sentBy(() -> cached.applyChildren(current, children).ready())).isEmpty();
    assertThat(requeues).isEmpty();
    complete(migration);
    assertThat(cached.ownersToWake(running, live(migration))).hasSize(1);
  }

  @Test
  void anAwaitedChildThatNothingWatchesIsPolled() {
    List<Duration> requeues = new ArrayList<>();

    reconcile(
        operator().requeue((object, delay) -> requeues.add(delay)).build(),
        Children.of(migration).add(service(), after(migration)));

    assertThat(requeues).contains(Duration.ofSeconds(10));
  }

  @Test
  void theFinalizerOfAWaitingChildIsNotAddedAndRemovedInEachPass() {
    Children children = Children.of().add(service(), held("later"), cleanedUpByFinalizer());
    reconcile(hygiene, children);

    assertThat(writtenBy(() -> reconcile(hygiene, children))).isEmpty();
  }

  @Test
  void aPauseAloneKeepsARequiredKeyToo() {
    String reads = "env: [{name: URL, valueFrom: {configMapKeyRef: {name: config, key: %s}}}]";
    reconcile(a.config("{old: x}"), a.deployment(reads.formatted("old")));
    pauseRestarts(true);

    reconcile(a.config("{new: x}"), a.deployment(reads.formatted("new")));
    assertThat(live(a.config("{}")).getData()).containsOnlyKeys("old", "new");

    pauseRestarts(false);
    reconcile(a.config("{new: x}"), a.deployment(reads.formatted("new")));
    assertThat(live(a.config("{}")).getData()).containsOnlyKeys("new");
  }
}
