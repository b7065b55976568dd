package dev.hygiene.fabric8;

import static dev.hygiene.core.drift.Outcome.CREATED;
import static dev.hygiene.core.drift.Outcome.HELD_BACK;
import static dev.hygiene.core.drift.Outcome.UNCHANGED;
import static dev.hygiene.core.drift.Outcome.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The option {@code recreateIfImmutable}, which deletes and recreates an object when an immutable
 * field changes.
 */
class RecreatingTest extends WithOwner {
  private final Hygiene recreating = operator().recreateIfImmutable(object -> true).build();
  private final Job first = job("image: 'app:1'");
  private final Job second = job("image: 'app:2'");

  @Test
  void aSelectedObjectIsValidatedByADryRunThenDeletedByUidAndCreatedAgain() {
    String uid = recreating.apply(first).resource().getMetadata().getUid();
    log.clear();

    ApplyResult<Job> result = recreating.apply(second);

    var sent =
        log.requests().stream()
            .dropWhile(request -> !request.method().equals("POST"))
            .filter(request -> !request.method().equals("GET"))
            .toList();
    assertThat(sent).map(RequestLog.Request::method).containsExactly("POST", "DELETE", "PATCH");
    assertThat(sent.get(0).parameter("dryRun")).contains("All");
    assertThat(Trees.get(Fixtures.tree(sent.get(1).body()), "preconditions", "uid")).isEqualTo(uid);
    assertThat(result.outcome()).isEqualTo(CREATED);
    assertThat(result.recreatedFor()).map(String::valueOf).containsExactly(".spec.template");
    assertThat(result.toString()).contains("replaced for the immutable .spec.template", "app:2");
    assertThat(uidOf(second)).isNotEqualTo(uid);
    assertThat(writtenBy(() -> recreating.apply(second))).isEmpty();
  }

  @Test
  void anObjectThatIsNotSelectedThrowsImmutableFieldException() {
    Hygiene statefulSetsOnly =
        operator().recreateIfImmutable(StatefulSet.class::isInstance).build();
    reconcile(statefulSetsOnly, first);
    String uid = uidOf(first);

    assertThatThrownBy(() -> reconcile(statefulSetsOnly, second))
        .isInstanceOf(ImmutableFieldException.class);

    assertThat(uidOf(first)).isEqualTo(uid);
  }

  @Test
  void anObjectCreatedBySomeoneElseIsNotRecreated() {
    Job theirs = createAs("user", first);

    for (int pass = 0; pass < 2; pass++) {
      assertThatThrownBy(() -> recreating.apply(second))
          .isInstanceOf(ImmutableFieldException.class);
    }

    assertThat(uidOf(first)).isEqualTo(theirs.getMetadata().getUid());
  }

  @Test
  void anObjectCreatedByAManagerNamedInAdoptFromIsRecreated() {
    createAs("old-operator", first);

    assertThat(
            operator()
                .adoptFrom("old-operator")
                .recreateIfImmutable(Job.class::isInstance)
                .build()
                .apply(second)
                .outcome())
        .isEqualTo(CREATED);
  }

  @Test
  void anObjectIsNotDeletedIfItsReplacementIsInvalid() {
    recreating.apply(first);
    String uid = uidOf(first);

    assertThatThrownBy(() -> recreating.apply(job("image: 'app:2', imagePullPolicy: Sometimes")))
        .isInstanceOf(InvalidObjectException.class)
        .hasMessageContaining("imagePullPolicy");

    assertThat(uidOf(first)).isEqualTo(uid);
  }

  @Test
  void anObjectIsNotRecreatedInAPassInWhichAnotherWriteFailed() {
    reconcile(recreating, first);
    String uid = uidOf(first);

    assertThatThrownBy(
            () -> reconcile(recreating, second, a.deployment("imagePullPolicy: Sometimes")))
        .isInstanceOf(InvalidObjectException.class);

    assertThat(uidOf(first)).isEqualTo(uid);
  }

  @Test
  void afterACrashBetweenDeleteAndCreateTheNextPassCreatesTheObject() {
    reconcile(first, a.config("{}"));
    HygieneListener crash =
        new HygieneListener() {
          @Override
          public void deleted(HasMetadata object) {
            throw new InternalError("crash");
          }
        };

    assertThatThrownBy(
            () ->
                reconcile(
                    operator().recreateIfImmutable(Job.class::isInstance).listener(crash).build(),
                    second))
        .isInstanceOf(InternalError.class);
    assertThat(live(first)).isNull();

    assertThat(outcomes(reconcile(recreating, second))).containsExactly(CREATED);
    assertThat(exists(a.config("{}"))).isFalse();
  }

  @Test
  void recreationWaitsWhileAFinalizerHoldsTheOldObject() {
    List<Duration> requeues = new ArrayList<>();
    Hygiene requeuing =
        operator()
            .recreateIfImmutable(Job.class::isInstance)
            .requeue((object, delay) -> requeues.add(delay))
            .build();
    reconcile(requeuing, first, service());
    patchAs("backup", first, "metadata: {finalizers: [example.com/hold]}");

    assertThat(outcomes(reconcile(requeuing, second))).containsExactly(HELD_BACK);
    assertThat(requeues).hasSize(1);
    assertThat(exists(service())).isTrue();

    patchAs("backup", first, "metadata: {finalizers: null}");
    assertThat(outcomes(reconcile(requeuing, second))).containsExactly(CREATED);
  }

  private ConfigMap immutableConfig(String data) {
    ConfigMap config = a.config(data);
    config.setImmutable(true);
    return config;
  }

  @Test
  void recreatingAConfigMapRestartsTheWorkloadsThatReadItAsPreviewed() {
    Job reader = job("image: 'app:1', " + READS_CONFIG);
    Deployment web = a.deployment(READS_CONFIG);
    reconcile(recreating, reader, web, immutableConfig("{a: '1'}"));
    ConfigMap stored = live(a.config("{}"));
    Preview preview = new Preview();

    var previewed =
        reconcile(
            operator().recreateIfImmutable(object -> true).observeOnly(preview).build(),
            reader,
            web,
            immutableConfig("{a: '2'}"));

    assertThat(live(stored)).isEqualTo(stored);
    assertThat(preview.entries())
        .map(Preview.Entry::action)
        .containsExactly(Preview.Action.DELETE, Preview.Action.UPDATE, Preview.Action.DELETE);
    assertThat(
            rolls(
                () ->
                    assertThat(
                            outcomes(
                                reconcile(recreating, reader, web, immutableConfig("{a: '2'}"))))
                        .containsExactly(CREATED, UPDATED, CREATED)
                        .isEqualTo(outcomes(previewed))))
        .isTrue();
  }

  @Test
  void enablingTheOptionDoesNotRunAnUnchangedJobAgain() {
    Job reader = job("image: 'app:1', " + READS_CONFIG);
    reconcile(reader, a.config("{a: '1'}"));
    String uid = uidOf(reader);

    reconcile(recreating, reader, a.config("{a: '1'}"));
    reconcile(restarted(), reader, a.config("{a: '1'}"));

    assertThat(uidOf(reader)).isEqualTo(uid);
  }

  @Test
  void afterTheOptionIsDisabledAChangedInputLeavesTheJobUnchanged() {
    Job reader = job("image: 'app:1', " + READS_CONFIG);
    reconcile(recreating, reader, a.config("{a: '1'}"));

    assertThat(outcomes(reconcile(reader, a.config("{a: '2'}"))))
        .containsExactly(UNCHANGED, UPDATED);
  }

  @Test
  void aReplacementWaitsWhileRestartsArePaused() {
    reconcile(recreating, first);
    pauseRestarts(true);
    assertThat(reconcile(recreating, second).of(second))
        .asString()
        .contains("held back", "restarts are paused");

    pauseRestarts(false);
    assertThat(outcomes(reconcile(recreating, second))).containsExactly(CREATED);
  }
}
