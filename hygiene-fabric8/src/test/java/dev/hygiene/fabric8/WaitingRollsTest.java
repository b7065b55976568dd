package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.restart.RestartDecision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rolls that wait even without a roll policy, and restarts that stay pending because writing the
 * workload replaces no pods.
 */
class WaitingRollsTest extends WithPods {
  private final Deployment web = a.deployment(READS_CONFIG);
  private final List<Duration> delays = new ArrayList<>();
  private final Hygiene requeuing =
      operator().requeue((object, delay) -> delays.add(delay)).build();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "containers: [{name: app, image: a, " + READS_LOGIN + "}]",
        "containers: [{name: app, image: a}], initContainers: [{name: init, image: a, "
            + READS_LOGIN
            + "}]",
        "containers: [{name: app, image: a}], volumes: [{name: v, secret: {secretName: login, items: [{key: used, path: p}]}}]",
        "containers: [{name: app, image: a}], volumes: [{name: v, projected: {sources: [{secret: {name: login, items: [{key: used, path: p}]}}]}}]"
      })
  void aRollWaitsForAMissingRequiredKeyEvenAcrossAnOperatorRestart(String pod) {
    Deployment reader = withPod(pod);
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    reconcile(reader);
    patchAs("user", login, "{data: {used: null}, stringData: {Used: b}}");

    assertThat(
            rolls(
                () ->
                    assertThat(reconcile(reader).of(reader).restart().waitReason())
                        .contains("the key \"used\" of Secret login")))
        .isFalse();
    patchAs("user", login, "stringData: {used: b}");
    assertThat(rolls(() -> reconcile(restarted(), reader))).isTrue();
  }

  @Test
  void aNewTemplateWaitsForAMissingRequiredSecretWhileScalingIsApplied() {
    reconcile(a.deployment());
    Deployment reader = Fixtures.scaled(a.deployment(READS_LOGIN), 3);

    assertThat(rolls(() -> assertThat(reconcile(reader).of(reader).restart().isPending()).isTrue()))
        .isFalse();
    assertThat(live(reader).getSpec().getReplicas()).isEqualTo(3);
    Secret login = createAs("issuer", a.secret("stringData: {used: a}"));
    assertThat(hygiene.ownersToWake(null, login)).hasSize(1);
    assertThat(rolls(() -> reconcile(reader))).isTrue();
    assertThat(rolls(() -> reconcile(reader))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCustomHashThatLacksARequiredSecretWaitsOnlyIfTheSecretDoesNotExist(boolean exists) {
    Deployment reader = a.deployment(READS_LOGIN);
    if (exists) {
      createAs("user", a.secret("stringData: {used: a}"));
    }
    RestartHash withoutInputs =
        RestartHash.builder()
            .addReferencedBy(reader.getSpec().getTemplate(), name -> null, name -> null)
            .build();
    setRolloutStatus(hygiene.apply(reader, null, withoutInputs).resource(), true);
    startPod(reader, "first");

    assertThat(rolls(() -> hygiene.apply(Fixtures.withImage(reader, "app:2"), null, withoutInputs)))
        .isEqualTo(exists);
    assertThat(listener.warnings)
        .filteredOn(warning -> warning.contains("was given none"))
        .hasSize(exists ? 1 : 0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void podsThatNeverStartedTakeEditsAtOnceAndDoNotRollWhenTheirInputAppears(
      boolean onlyTheKeyIsMissing) {
    if (onlyTheKeyIsMissing) {
      applyAs("issuer", a.secret("data: {}"));
    }
    reconcile(a.deployment(READS_LOGIN));
    Deployment edited = Fixtures.withImage(a.deployment(READS_LOGIN), "app:2");
    if (onlyTheKeyIsMissing) {
      setRolloutStatus(edited, true);
    }

    assertThat(rolls(() -> reconcile(edited))).isTrue();
    assertThat(writtenBy(() -> reconcile(restarted(), edited))).isEmpty();
    applyAs("issuer", a.secret("stringData: {used: a}"));
    assertThat(rolls(() -> reconcile(edited))).isFalse();
    applyAs("issuer", a.secret("stringData: {used: b}"));
    assertThat(rolls(() -> reconcile(edited))).isTrue();
  }

  @Test
  void anotherWritersConfigEditDoesNotRollPodsWhileItsRepairIsHeldBack() {
    reconcile(requeuing, web, a.config("{k: ours}"));
    PodTemplateSpec before = live(web).getSpec().getTemplate();
    ChildrenResult last = null;
    for (int round = 0; round < 5; round++) {
      patchAs("rival", a.config("{}"), "data: {k: theirs}");
      last = reconcile(requeuing, web, a.config("{k: ours}"));
    }

    assertThat(last.of(web).restart().waitReason()).contains("config is held back");
    advanceClock(Duration.ofMinutes(1));
    assertThat(reconcile(requeuing, web, a.config("{k: ours}")).of(web).restart())
        .isEqualTo(RestartDecision.NONE);
    assertThat(live(web).getSpec().getTemplate()).isEqualTo(before);
  }

  private int rollsInALoop(String writer, Supplier<Hygiene> operator) {
    reconcile(web, a.config("{k: a}"));
    int rolls = 0;
    do {
      patchAs(writer, a.config("{}"), "data: {started: t%d}".formatted(rolls));
    } while (rolls(() -> reconcile(operator.get(), web, a.config("{k: a}"))) && ++rolls < 10);
    return rolls;
  }

  @Test
  void rollsCausedByAnApplicationRewritingItsConfigAreDelayedButNotLost() {
    assertThat(rollsInALoop("application", this::restarted)).isEqualTo(6);

    assertThat(rolls(() -> reconcile(requeuing, web, a.config("{k: a}")))).isFalse();
    assertThat(listener.warnings)
        .anyMatch(
            warning ->
                warning.contains("\"started\" of ConfigMap config")
                    && warning.contains("leaveOut"));
    advanceClock(delays.get(0));
    assertThat(rolls(() -> reconcile(requeuing, web, a.config("{k: a}")))).isTrue();
    patchAs("application", a.config("{}"), "data: {started: again}");
    assertThat(rolls(() -> reconcile(requeuing, web, a.config("{k: a}")))).isFalse();
    assertThat(rolls(() -> reconcile(requeuing, web, a.config("{k: edited}")))).isTrue();
  }

  @Test
  void rollsCausedByRepeatedKubectlEditsAreNeverDelayed() {
    assertThat(rollsInALoop("kubectl-edit", () -> hygiene)).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | [{name: v, mountPath: /a, subPath: a}] | false",
        "'' | [{name: v, mountPath: /a, subPath: ./a}, {name: v, mountPath: /b, subPath: b}] | true",
        "'' | [{name: v, mountPath: /a, subPath: a}, {name: v, mountPath: /all}] | true",
        "'' | [{name: v, mountPath: /a, subPathExpr: $(NAME)}] | true",
        "items: [{key: a, path: etc/x}, {key: b, path: etcetera}] | [{name: v, mountPath: /a, subPath: etc}] | false"
      })
  void keysThatASubPathHidesRollNothing(String items, String mounts, boolean seesOther) {
    Deployment mounting =
        withPod(
            "containers: [{name: app, image: a, volumeMounts: %s}], volumes: [{name: v, configMap: {name: config, %s}}]"
                .formatted(mounts, items));
    reconcile(mounting, a.config("{a: one, b: one}"));

    assertThat(rolls(() -> reconcile(mounting, a.config("{a: one, b: two}")))).isEqualTo(seesOther);
    assertThat(rolls(() -> reconcile(mounting, a.config("{a: two, b: two}")))).isTrue();
  }

  @Test
  void aBaselineThatHashedKeysHiddenByASubPathIsMigratedWithoutARoll() {
    Deployment mounting =
        withPod(
            "containers: [{name: app, image: a, volumeMounts: [{name: v, mountPath: /a, subPath: a}]}], volumes: [{name: v, configMap: {name: config}}]");
    ConfigMap config = a.config("{a: one, b: one}");
    hygiene.applyChildren(
        owner, List.of(mounting, config), (workload, hash) -> hash.add("ConfigMap/config", config));

    assertThat(rolls(() -> reconcile(restarted(), mounting, config))).isFalse();
    assertThat(rolls(() -> reconcile(mounting, a.config("{a: one, b: two}")))).isFalse();
  }

  @Test
  void aReplicaSetIsWrittenAndItsRestartIsPendingUntilItsOldPodsAreGone() {
    ReplicaSet set = a.of(ReplicaSet.class, Fixtures.workload("", READS_CONFIG));
    reconcile(set, a.config("{k: a}"));
    Pod old = startPod(set, "old");
    Supplier<RestartDecision> pass =
        () -> reconcile(restarted(), set, a.config("{k: b}")).of(set).restart();

    assertThat(pass.get().waitReason()).contains("replaces no pod");
    assertThat(writtenBy(() -> assertThat(pass.get().isPending()).isTrue())).isEmpty();
    delete(old);
    startPod(set, "new");
    assertThat(pass.get()).isEqualTo(RestartDecision.NONE);
    assertThat(podListRequests(sentBy(() -> assertThat(pass.get().isPending()).isFalse())))
        .isEmpty();
  }

  @Test
  void theRestartOfAnOnDeleteStatefulSetIsPendingUntilItsPodsAreUpdated() {
    StatefulSet set =
        a.of(
            StatefulSet.class,
            Fixtures.workload("updateStrategy: {type: OnDelete},", READS_CONFIG));
    reconcile(set, a.config("{k: a}"));
    Supplier<RestartDecision> pass = () -> reconcile(set, a.config("{k: b}")).of(set).restart();

    assertThat(pass.get().waitReason()).contains("OnDelete");
    setRolloutStatus(set, false);
    assertThat(pass.get().isPending()).isTrue();
    setRolloutStatus(set, true);
    assertThat(pass.get()).isEqualTo(RestartDecision.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "metadata: {type: object},"})
  void aRestartIsPendingUntilANewPodStartsIfTheCrdAllowsNoTemplateAnnotations(String metadata) {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {selector: %2$s, template: {type: object, properties: {%s spec: %s}}}}"
                .formatted(metadata, SCHEMALESS),
            SCHEMALESS));
    await()
        .ignoreExceptions()
        .until(() -> admin.raw("/openapi/v3/apis/" + api).contains("template"));
    HasMetadata runner =
        a.gadget(
            api,
            "{selector: {app: web}, template: {spec: {containers: [{name: app, image: a, %s}]}}}"
                .formatted(READS_CONFIG));
    reconcile(runner, a.config("{k: a}"));
    Supplier<RestartDecision> pass =
        () -> reconcile(restarted(), runner, a.config("{k: b}")).of(runner).restart();
    now.set(Instant.now());

    assertThat(pass.get().waitReason()).contains("CRD allows no annotations");
    assertThat(writtenBy(() -> assertThat(pass.get().isPending()).isTrue())).isEmpty();
    awaitNextSecond();
    startContainer(
        createAs(
            "controller",
            a.of(
                Pod.class,
                "{metadata: {name: p, labels: {app: web}}, spec: {containers: [{name: app, image: a}]}}")),
        "app");
    assertThat(pass.get()).isEqualTo(RestartDecision.NONE);
  }

  @Test
  void anInputThatNoInformerWatchesCausesOneWarningAndIsPolled() {
    Secret login = createAs("user", a.secret("stringData: {used: a}"));
    reconcile(requeuing, a.deployment(READS_LOGIN));
    reconcile(requeuing, a.deployment(READS_LOGIN));

    assertThat(listener.warnings).singleElement().asString().contains("login", "Watch Secrets");
    assertThat(delays).containsExactly(Duration.ofMinutes(1), Duration.ofMinutes(1));
    requeuing.ownersToWake(null, login);
    reconcile(requeuing, a.deployment(READS_LOGIN));
    assertThat(delays).hasSize(2);
  }

  @Test
  void aChangeToACustomInputWakesTheOwnerAndAStaleCopyOfItDoesNotRoll() {
    Secret first = createAs("user", a.secret("stringData: {used: a}"));
    Consumer<Secret> pass =
        licence ->
            hygiene.applyChildren(
                live(owner),
                List.of(a.deployment()),
                (workload, hash) -> hash.add("licence", licence));
    pass.accept(first);
    Secret second = patchAs("user", first, "stringData: {used: b}");

    assertThat(hygiene.ownersToWake(first, second)).hasSize(1);
    assertThat(rolls(() -> pass.accept(second))).isTrue();
    assertThat(rolls(() -> pass.accept(first))).isFalse();
  }

  @Test
  void aCustomInputThatChangedBeforeTheFirstPassCausesARequeue() {
    Secret first = createAs("user", a.secret("stringData: {used: a}"));
    patchAs("user", first, "stringData: {used: b}");

    operator()
        .cache(new LaggingCache<>(admin, namespace, Secret.class))
        .requeue((object, delay) -> delays.add(delay))
        .build()
        .applyChildren(
            owner, List.of(a.deployment()), (workload, hash) -> hash.add("licence", first));

    assertThat(delays).containsExactly(Duration.ofSeconds(1));
  }

  @Test
  void ourOwnWriteToAnInputWakesTheOwnerIfNoPassHasHashedIt() {
    Secret first = hygiene.apply(controlledBy(owner, a.secret("stringData: {used: a}"))).resource();
    reconcile(a.deployment(READS_LOGIN));
    Secret second =
        hygiene.apply(controlledBy(owner, a.secret("stringData: {used: b}"))).resource();
    assertThat(hygiene.ownersToWake(first, second)).as("outside a pass").hasSize(1);

    reconcile(hygiene, Children.of(a.secret("stringData: {used: c}")).named("secrets"));
    assertThat(hygiene.ownersToWake(second, live(second))).as("in another set").hasSize(1);
  }

  private Deployment withPod(String spec) {
    Deployment deployment = a.deployment();
    deployment
        .getSpec()
        .getTemplate()
        .setSpec(Fixtures.YAML.unmarshal(Fixtures.json("{" + spec + "}"), PodSpec.class));
    return deployment;
  }
}
