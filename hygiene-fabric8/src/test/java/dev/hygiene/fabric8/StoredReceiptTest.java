package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.watch.UpdateFilter;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * When admission rewrites a value, the library stores a receipt in an annotation on the object. It
 * prevents a write after an operator restart, and must never cause a change to be missed.
 */
class StoredReceiptTest extends OnRealServer {
  @Test
  void anImageThatAWebhookPinnedToADigestIsNotSentAgain() throws Exception {
    try (var unused = Webhook.pinningImages(admin, namespace)) {
      var live = hygiene.apply(a.deployment()).resource();
      advanceClock(Duration.ofHours(5));

      assertThat(imageOf(live)).startsWith("app:1@sha256:");
      assertThat(restarted().drift(a.deployment(), live).isEmpty()).isTrue();
      assertThat(sentBy(() -> restarted().apply(Fixtures.stamped(a.deployment(), "2"), live)))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterSixHoursAWebhookThatNowGivesAnotherValueIsNoticed(boolean operatorRestarts)
      throws Exception {
    try (var unused = Webhook.pinningImages(admin, namespace)) {
      List<Duration> delays = new ArrayList<>();
      Hygiene operator = operator().requeue((object, delay) -> delays.add(delay)).build();
      var live = operator.apply(a.deployment()).resource();
      advanceClock(Duration.ofHours(4));
      operator.apply(a.deployment(), patchAs("user", live, "metadata: {labels: {team: a}}"));
      advanceClock(Duration.ofHours(2).plusMinutes(1));

      var after = (operatorRestarts ? restarted() : operator).apply(a.deployment(), live(live));

      assertThat(delays).startsWith(Duration.ofHours(6), Duration.ofHours(2));
      assertThat(imageOf(after.resource())).isNotEqualTo(imageOf(live));
      assertThat(after.restart().shouldRestart()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExpiredReceiptIsRenewedByADryRunIfTheWebhookGivesNoNewValue(boolean onlyOnCreate)
      throws Exception {
    try (var unused =
        onlyOnCreate
            ? Webhook.mirroringOnCreate(admin, namespace)
            : Webhook.mirroringImages(admin, namespace)) {
      var live = hygiene.apply(a.deployment()).resource();
      advanceClock(Duration.ofHours(7));

      assertThat(sentBy(() -> hygiene.apply(a.deployment(), live)))
          .anyMatch(request -> request.toString().contains("dryRun"));
      assertThat(live(live)).isEqualTo(live);
      advanceClock(Duration.ofHours(5));
      assertThat(sentBy(() -> hygiene.apply(a.deployment(), live))).isEmpty();
    }
  }

  @Test
  void aValueThatAWebhookRewritesOnlyOnCreateIsNotSentAgain() throws Exception {
    try (var unused = Webhook.mirroringOnCreate(admin, namespace)) {
      var live = hygiene.apply(a.deployment()).resource();

      assertThat(imageOf(live)).startsWith(Webhook.MIRROR);
      assertThat(sentBy(() -> restarted().apply(a.deployment(), live))).isEmpty();
    }
  }

  @Test
  void aPodWhoseRuntimeClassAddsANodeSelectorIsNotSentAgain() {
    admin
        .resource(
            a.generic(
                "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %s}, handler: h, scheduling: {nodeSelector: {b: c}}}"
                    .formatted(namespace)))
        .create();
    applyAs("other", a.of(ServiceAccount.class, "{metadata: {name: default}}"));
    Pod pod =
        a.of(
            Pod.class,
            "{metadata: {name: p}, spec: {runtimeClassName: %s, nodeSelector: {a: b}, containers: [{name: app, image: 'app:1'}]}}"
                .formatted(namespace));
    var live = hygiene.apply(pod).resource();

    assertThat(live.getSpec().getNodeSelector()).containsOnlyKeys("a", "b");
    assertThat(sentBy(() -> restarted().apply(pod, live))).isEmpty();
    advanceClock(Duration.ofHours(7));
    assertThat(restarted().apply(pod, live).outcome()).isEqualTo(Outcome.UNCHANGED);
  }

  @Test
  void scalingKeepsAPodTemplateThatAWebhookRewrote() throws Exception {
    try (var unused = Webhook.pinningImages(admin, namespace)) {
      var before = hygiene.apply(a.deployment()).resource();
      var scaled = Fixtures.scaled(a.deployment(), 3);

      var after = restarted().apply(scaled, before).resource();

      assertThat(after.getSpec().getReplicas()).isEqualTo(3);
      assertThat(after.getSpec().getTemplate()).isEqualTo(before.getSpec().getTemplate());
      assertThat(sentBy(() -> restarted().apply(scaled, after))).isEmpty();
    }
  }

  @Test
  void changingAndThenRevertingARewrittenImageAreBothApplied() throws Exception {
    try (var unused = Webhook.pinningImages(admin, namespace)) {
      var first = hygiene.apply(a.deployment()).resource();

      var second = restarted().apply(Fixtures.withImage(a.deployment(), "app:2"), first).resource();
      var third = restarted().apply(a.deployment(), second).resource();

      assertThat(imageOf(second)).startsWith("app:2@");
      assertThat(imageOf(third)).startsWith("app:1@");
    }
  }

  @Test
  void theReceiptIsRemovedWhenDesiredChangesToTheRewrittenValue() throws Exception {
    try (var unused = Webhook.mirroringOnCreate(admin, namespace)) {
      var first = hygiene.apply(a.deployment()).resource();

      var second =
          restarted().apply(Fixtures.withImage(a.deployment(), imageOf(first)), first).resource();

      assertThat(receiptsOn(first)).hasSize(1);
      assertThat(receiptsOn(second)).isEmpty();
      assertThat(imageOf(restarted().apply(a.deployment(), second).resource())).isEqualTo("app:1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {MANAGER, "other"})
  void anotherWritersEditIsRevertedDespiteTheReceipt(String writer) throws Exception {
    try (var unused = Webhook.pinningImages(admin, namespace)) {
      hygiene.apply(a.deployment());
      var edited = applyAs(writer, Fixtures.withImage(a.deployment(), "app:9"));

      assertThat(receiptsOn(edited)).hasSize(1);
      assertThat(imageOf(restarted().apply(a.deployment(), edited).resource()))
          .startsWith("app:1@");
    }
  }

  @Test
  void anotherWritersDuplicateOfOurListItemIsRemovedDespiteTheReceipt() throws Exception {
    try (var unused = Webhook.mirroringOnCreate(admin, namespace)) {
      var desired = a.deployment("ports: [{containerPort: 80}]");
      var stored = hygiene.apply(desired).resource();
      var repeated =
          applyAs(
              "other",
              Fixtures.withImage(
                  a.deployment("ports: [{containerPort: 80, protocol: ''}]"), imageOf(stored)));
      assertThat(Fixtures.container(repeated).getPorts()).hasSize(2);

      assertThat(Fixtures.container(restarted().apply(desired, repeated).resource()).getPorts())
          .hasSize(1);
    }
  }

  @Test
  void aReceiptIsIgnoredOnAnObjectWithAnotherUid() throws Exception {
    Deployment first;
    try (var unused = Webhook.mirroringOnCreate(admin, namespace)) {
      first = hygiene.apply(a.deployment()).resource();
    }
    first.getMetadata().setUid("restored");

    assertThat(restarted().drift(a.deployment(), first).isEmpty()).isFalse();
  }

  @Test
  void noReceiptIsStoredIfNothingWasRewritten() {
    assertThat(sentBy(() -> hygiene.apply(a.deployment())))
        .filteredOn(RequestLog.Request::isWrite)
        .hasSize(1);
    assertThat(receiptsOn(live(a.deployment()))).isEmpty();
  }

  @Test
  void storingAReceiptTriggersNoReconcileAndLeavesThePodTemplateAlone() throws Exception {
    try (var unused = Webhook.mirroringOnCreate(admin, namespace)) {
      var withReceipt = hygiene.apply(a.deployment()).resource();
      var withoutReceipt =
          new DeploymentBuilder(withReceipt)
              .editMetadata()
              .withAnnotations(Map.of())
              .withResourceVersion("1")
              .endMetadata()
              .build();

      assertThat(withReceipt.getSpec().getTemplate().getMetadata().getAnnotations()).isEmpty();
      assertThat(UpdateFilter.create().isMeaningful(withoutReceipt, withReceipt)).isFalse();
    }
  }

  @Test
  void noReceiptIsStoredForARewrittenValueThatIsMasked() throws Exception {
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      var live = operator().mask(Webhook.IMAGES).build().apply(a.deployment()).resource();

      assertThat(receiptsOn(live)).isEmpty();
    }
  }

  @Test
  void aMaskedValueIsLeftOutOfTheReceiptButItsChangesAreStillApplied() throws Exception {
    HygieneBuilder masking = operator().mask(".spec.template.spec.containers[*].env[*].value");
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      var first = masking.build().apply(a.deployment("env: [{name: PIN, value: '1'}]")).resource();

      var second =
          masking.build().apply(a.deployment("env: [{name: PIN, value: '2'}]"), first).resource();

      assertThat(Fixtures.container(second).getEnv().get(0).getValue()).isEqualTo("2");
      assertThat(receiptsOn(second)).hasSize(1).isEqualTo(receiptsOn(first));
    }
  }

  /**
   * If this test fails, upgrading the library would send the pod template of every object with a
   * stored receipt through admission again.
   */
  @Test
  void aReceiptOfFormatOneIsStillRead() {
    Deployment live =
        a.of(
            Deployment.class,
            """
        metadata:
          name: web
          uid: 00000000-0000-0000-0000-000000000001
          resourceVersion: '1'
          creationTimestamp: '2020-01-01T00:00:00Z'
          annotations: {hygiene.dev/receipt-02781ae6: 'v1:pods=8bd60e9aaa7864d4a703a59da79fc57a,rest=eae8803f1df53afa0a318d0bcc5b392d'}
          managedFields:
            - {manager: my-operator, operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {
                'f:spec': {'f:replicas': {}, 'f:selector': {}, 'f:template': {
                  'f:metadata': {'f:labels': {'f:app': {}}},
                  'f:spec': {'f:containers': {'k:{"name":"app"}': {.: {}, 'f:name': {}, 'f:image': {}}}}}}}}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'mirror.example/app:1'}]}}
        """);

    assertThat(hygiene.drift(Fixtures.scaled(a.deployment(), 1), live).changes()).isEmpty();
  }

  private static String imageOf(Deployment deployment) {
    return Fixtures.container(deployment).getImage();
  }

  private static List<String> receiptsOn(HasMetadata object) {
    return object.getMetadata().getAnnotations().entrySet().stream()
        .filter(annotation -> annotation.getKey().startsWith("hygiene.dev/receipt-"))
        .map(Map.Entry::getValue)
        .toList();
  }
}
