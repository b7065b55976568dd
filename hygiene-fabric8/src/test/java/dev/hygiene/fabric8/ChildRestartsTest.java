package dev.hygiene.fabric8;

import static dev.hygiene.core.drift.Outcome.UNCHANGED;
import static dev.hygiene.core.drift.Outcome.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code applyChildren} rolls a workload when a ConfigMap or Secret that its pods read changes. */
class ChildRestartsTest extends WithOwner {
  private static final String READS_LOGIN =
      "env: [{name: P, valueFrom: {secretKeyRef: {name: login, key: used%s}}}]";

  private Deployment mounting(String volume) {
    Deployment web = a.deployment();
    web.getSpec()
        .getTemplate()
        .getSpec()
        .getVolumes()
        .add(
            Fixtures.YAML.unmarshal(
                Fixtures.json("{name: files, %s}".formatted(volume)), Volume.class));
    return web;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env: [{name: A, valueFrom: {configMapKeyRef: {name: config, key: used}}}]",
        "configMap: {name: config, items: [{key: used, path: a}]}",
        "projected: {sources: [{configMap: {name: config, items: [{key: used, path: a}]}}]}"
      })
  void onlyAChangeToAKeyThatPodsUseRolls(String reference) {
    Deployment web = reference.startsWith("env") ? a.deployment(reference) : mounting(reference);
    reconcile(web, a.config("{used: a, other: a}"));

    assertThat(rolls(() -> reconcile(web, a.config("{used: a, other: b}")))).isFalse();
    assertThat(rolls(() -> reconcile(web, a.config("{used: b, other: b}")))).isTrue();
    assertThat(writtenBy(() -> reconcile(restarted(), web, a.config("{used: b, other: b}"))))
        .isEmpty();
  }

  @Test
  void inputsAreHashedAsStoredSoAKeyAddedByAnotherWriterRolls() {
    Deployment web = a.deployment(READS_CONFIG);
    reconcile(web, a.config("{ours: a}"));

    patchAs("colleague", a.config("{}"), "metadata: {annotations: {note: x}}");
    assertThat(rolls(() -> reconcile(web, a.config("{ours: a}")))).isFalse();
    patchAs("colleague", a.config("{}"), "data: {ours: defaced}");
    assertThat(rolls(() -> reconcile(web, a.config("{ours: a}")))).isFalse();
    patchAs("colleague", a.config("{}"), "data: {theirs: b}");
    assertThat(rolls(() -> reconcile(web, a.config("{ours: a}")))).isTrue();
  }

  @Test
  void aRotatedSecretRollsEvenIfItWasRotatedWhileTheOperatorWasDown() {
    Secret login = createAs("user", a.secret("stringData: {used: a, other: a}"));
    Deployment web = a.deployment(READS_LOGIN.formatted(""));
    reconcile(web);

    patchAs("user", login, "stringData: {other: b}");
    assertThat(rolls(() -> reconcile(web))).isFalse();
    patchAs("user", login, "stringData: {used: b}");
    assertThat(rolls(() -> reconcile(web))).isTrue();
    patchAs("user", login, "stringData: {used: c}");
    assertThat(rolls(() -> reconcile(restarted(), web))).isTrue();
    assertThat(managersOf(live(login))).containsExactly("user");
  }

  @Test
  void anOptionalInputRollsWhenItIsCreatedAndWhenItIsDeleted() {
    Deployment web = a.deployment(READS_LOGIN.formatted(", optional: true"));
    reconcile(web);
    assertThat(rolls(() -> reconcile(web))).isFalse();

    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    assertThat(rolls(() -> reconcile(web))).isTrue();
    delete(login);
    assertThat(rolls(() -> reconcile(web))).isTrue();
  }

  @Test
  void pruningAnOptionalInputRollsOnce() {
    Deployment web = a.deployment(READS_LOGIN.formatted(", optional: true"));
    reconcile(web, a.secret("stringData: {used: a}"));

    assertThat(rolls(() -> assertThat(outcomes(reconcile(web))).containsExactly(UPDATED))).isTrue();
    assertThat(writtenBy(() -> reconcile(web))).isEmpty();
  }

  @Test
  void aDeletedRequiredInputRollsOnlyWhenItReturnsWithOtherData() {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    Deployment web = a.deployment(READS_LOGIN.formatted(""));
    reconcile(web);

    delete(login);
    assertThat(writtenBy(() -> reconcile(web))).isEmpty();
    createAs("user", a.secret("stringData: {used: a}"));
    assertThat(rolls(() -> reconcile(web))).isFalse();
    delete(login);
    reconcile(web);
    createAs("user", a.secret("stringData: {used: b}"));
    assertThat(rolls(() -> reconcile(web))).isTrue();
  }

  @Test
  void aRequiredInputThatWasMissingAtAdoptionRollsOnceWhenItIsCreated() {
    Deployment web = a.deployment(READS_LOGIN.formatted(""));
    applyAs(MANAGER, controlledBy(owner, a.deployment(READS_LOGIN.formatted(""))));
    assertThat(rolls(() -> reconcile(web))).isFalse();

    createAs("user", a.secret("stringData: {used: a}"));

    assertThat(rolls(() -> reconcile(web))).isTrue();
    assertThat(writtenBy(() -> reconcile(restarted(), web))).isEmpty();
  }

  @Test
  void thePauseAnnotationOnTheOwnerHoldsRestartsBack() {
    Deployment web = a.deployment(READS_CONFIG);
    reconcile(web, a.config("{a: '1'}"));

    pauseRestarts(true);
    assertThat(
            rolls(
                () ->
                    assertThat(reconcile(web, a.config("{a: '2'}")).of(web).restart().isPending())
                        .isTrue()))
        .isFalse();
    pauseRestarts(false);
    assertThat(rolls(() -> reconcile(restarted(), web, a.config("{a: '2'}")))).isTrue();
  }

  /**
   * Acts as an earlier version of the operator, which builds its own restart hash and calls {@code
   * apply}.
   */
  private void applyWithCustomHash(String data, boolean paused) {
    pauseRestarts(paused);
    ConfigMap config = controlledBy(owner, a.config(data));
    hygiene.apply(config);
    hygiene.apply(
        controlledBy(owner, a.deployment(READS_CONFIG)),
        null,
        RestartHash.builder()
            .add("settings", config)
            .add("flags", List.of("-v"))
            .pausedBy(live(owner))
            .build());
    pauseRestarts(false);
  }

  @Test
  void switchingFromACustomHashToApplyChildrenDoesNotRoll() {
    applyWithCustomHash("{a: '1'}", false);
    Hygiene next = restarted();
    Preview preview = new Preview();

    reconcile(
        operator().observeOnly(preview).build(), a.deployment(READS_CONFIG), a.config("{a: '1'}"));
    assertThat(preview.toString()).contains("roll: 0");
    assertThat(rolls(() -> reconcile(next, a.deployment(READS_CONFIG), a.config("{a: '1'}"))))
        .isFalse();
    assertThat(
            writtenBy(
                () -> reconcile(restarted(), a.deployment(READS_CONFIG), a.config("{a: '1'}"))))
        .isEmpty();
    assertThat(rolls(() -> reconcile(next, a.deployment(READS_CONFIG), a.config("{a: '2'}"))))
        .isTrue();
  }

  @Test
  void aConfigChangeMadeWhileSwitchingFromACustomHashRolls() {
    applyWithCustomHash("{a: '1'}", false);

    assertThat(
            rolls(() -> reconcile(restarted(), a.deployment(READS_CONFIG), a.config("{a: '2'}"))))
        .isTrue();
  }

  @Test
  void aRestartThatWasPendingBeforeSwitchingFromACustomHashRolls() {
    applyWithCustomHash("{a: '1'}", false);
    applyWithCustomHash("{a: '2'}", true);

    assertThat(
            rolls(() -> reconcile(restarted(), a.deployment(READS_CONFIG), a.config("{a: '2'}"))))
        .isTrue();
  }

  @Test
  void switchingFromACustomHashDoesNotRollWhenTheCacheLacksTheWorkload() {
    var emptyCache = new LaggingCache<>(admin, namespace, Deployment.class);
    applyWithCustomHash("{a: '1'}", false);

    assertThat(
            rolls(
                () ->
                    reconcile(
                        operator().cache(emptyCache).build(),
                        a.deployment(READS_CONFIG),
                        a.config("{a: '1'}"))))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void aWorkloadWithoutAnyHashRollsOnlyForAChange(String value) {
    hygiene.apply(controlledBy(owner, a.config("{a: '1'}")));
    hygiene.apply(controlledBy(owner, a.deployment(READS_CONFIG)));

    assertThat(
            rolls(
                () ->
                    reconcile(
                        restarted(),
                        a.deployment(READS_CONFIG),
                        a.config("{a: '%s'}".formatted(value)))))
        .isEqualTo(value.equals("2"));
  }

  private boolean rollsWith(String data, Consumer<RestartHash.Builder> inputs) {
    return rolls(
        () ->
            hygiene.applyChildren(
                live(owner),
                List.of(a.deployment(READS_CONFIG), a.config(data)),
                (workload, hash) -> inputs.accept(hash)));
  }

  @Test
  void aConfigMapLeftOutOfTheHashDoesNotRoll() {
    reconcile(a.deployment(READS_CONFIG), a.config("{a: '1'}"));

    assertThat(rollsWith("{a: '1'}", hash -> hash.leaveOut("ConfigMap/config"))).isFalse();
    assertThat(rollsWith("{a: '2'}", hash -> hash.leaveOut("ConfigMap/config"))).isFalse();
    assertThatThrownBy(() -> RestartHash.builder().leaveOut("config"))
        .hasMessageContaining("ConfigMap/NAME");
  }

  @Test
  void aKeyLeftOutOfTheHashDoesNotRollButOtherKeysDo() {
    reconcile(a.deployment(READS_CONFIG), a.config("{a: '1'}"));

    assertThat(
            rollsWith("{a: '1', level: debug}", hash -> hash.leaveOut("ConfigMap/config", "level")))
        .isFalse();
    assertThat(
            rollsWith("{a: '2', level: debug}", hash -> hash.leaveOut("ConfigMap/config", "level")))
        .isTrue();
  }

  @Test
  void anInputMarkedAsIntroducedRollsOnlyWhenItLaterChanges() {
    reconcile(a.deployment(READS_CONFIG), a.config("{}"));

    assertThat(rollsWith("{}", hash -> hash.add("vault", "v1").introduced("vault"))).isFalse();
    assertThat(rollsWith("{}", hash -> hash.add("vault", "v2").introduced("vault"))).isTrue();
  }

  @Test
  void aJobIsLeftAloneWhenItsInputChanges() {
    Job job = job("image: 'app:1', " + READS_CONFIG);
    reconcile(job, a.config("{a: '1'}"));

    assertThat(outcomes(reconcile(job, a.config("{a: '2'}")))).containsExactly(UNCHANGED, UPDATED);
  }

  @Test
  void velerosLabelsAreNotInheritedAndDroppingThemFromDesiredDoesNotRoll() {
    Map<String, String> labels =
        Map.of("app", "web", "velero.io/backup-name", "nightly", "velero.io/restore-name", "r1");
    Deployment inherited = a.deployment();
    inherited.getSpec().getTemplate().getMetadata().setLabels(labels);
    applyAs(MANAGER, controlledBy(owner, inherited));

    assertThat(hygiene.filter().inheritLabels(labels)).containsOnlyKeys("app");
    assertThat(rolls(() -> reconcile(a.deployment()))).isFalse();
  }
}
