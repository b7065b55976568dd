package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A receipt is the library's memory that a live object already satisfies desired. It lets an apply
 * skip the comparison, and must never cause a change to be missed.
 */
class ReceiptsHideNothingTest extends OnRealServer {
  @Test
  void revertingDesiredIsAppliedWhileTheCacheStillShowsTheOriginal() {
    var stale = hygiene.apply(a.config("{mode: a}")).resource();
    hygiene.apply(a.config("{mode: b}"), stale);

    assertThat(hygiene.drift(a.config("{mode: a}"), stale).isEmpty()).isFalse();
    hygiene.apply(a.config("{mode: a}"), stale);

    assertThat(live(stale).getData()).containsEntry("mode", "a");
  }

  @Test
  void aCopyOlderThanOurOwnWriteCausesNoRequestAtFirstAndAReadLater() {
    var stale = hygiene.apply(a.config("{mode: a}")).resource();
    hygiene.apply(a.config("{mode: b}"), stale);

    assertThat(sentBy(() -> hygiene.apply(a.config("{mode: b}"), stale))).isEmpty();
    advanceClock(Duration.ofMinutes(2));
    assertThat(sentBy(() -> hygiene.apply(a.config("{mode: b}"), stale)))
        .extracting(RequestLog.Request::method)
        .containsExactly("GET");
  }

  @Test
  void desiredThatIsMutatedInPlaceIsAppliedAgain() {
    var desired = a.config("{mode: a}");
    var live = hygiene.apply(desired).resource();

    desired.getData().put("mode", "b");

    assertThat(hygiene.apply(desired, live).resource().getData()).containsEntry("mode", "b");
  }

  @Test
  void anOptionWhosePredicateStartsToMatchTakesEffectOnAnUnchangedObject() {
    var strict = new AtomicBoolean();
    Hygiene operator = operator().exclusive(object -> strict.get(), ".data").build();
    operator.apply(a.config("{mode: a}"));
    var shared = applyAs("other", a.config("{more: b}"));
    assertThat(operator.apply(a.config("{mode: a}"), shared).outcome())
        .isEqualTo(Outcome.UNCHANGED);

    strict.set(true);

    assertThat(operator.apply(a.config("{mode: a}"), shared).resource().getData())
        .containsOnlyKeys("mode");
  }

  @Test
  void anObjectThatSomeoneDeletedAndRecreatedIsComparedAgain() {
    var first = hygiene.apply(a.config("{mode: a}")).resource();
    delete(first);
    var second = applyAs(MANAGER, a.config("{mode: b}"));

    assertThat(hygiene.apply(a.config("{mode: a}"), second).resource().getData())
        .containsEntry("mode", "a");
  }

  @Test
  void applyingAChangeWithACopyOfADeletedObjectCreatesANewOne() {
    var deleted = hygiene.apply(a.config("{mode: a}")).resource();
    delete(deleted);

    assertThat(hygiene.apply(a.config("{mode: b}"), deleted).outcome()).isEqualTo(Outcome.CREATED);
    assertThat(hygiene.apply(a.config("{mode: a}"), deleted).resource().getData())
        .containsEntry("mode", "a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{mode: b}", "{mode: a, more: c}", "{}"})
  void aChangeByAnotherWriterWithOurManagerNameIsReverted(String data) {
    hygiene.apply(a.config("{mode: a}"));

    var after = hygiene.apply(a.config("{mode: a}"), applyAs(MANAGER, a.config(data))).resource();

    assertThat(after.getData()).isEqualTo(Map.of("mode", "a"));
  }

  @Test
  void anotherWritersReorderingOfOurListItemsIsDetected() {
    var desired = a.deployment("env: [{name: A}, {name: B}]");
    hygiene.apply(desired);
    var reordered =
        admin
            .resource(desired)
            .edit(
                live -> {
                  Collections.reverse(Fixtures.container(live).getEnv());
                  return live;
                });

    assertThat(hygiene.apply(desired, reordered).changes())
        .extracting(Change::kind)
        .containsExactly(Change.Kind.REORDERED);
  }

  @Test
  void anotherWritersDuplicateOfOurListItemIsRemoved() {
    var desired = a.deployment("ports: [{containerPort: 80}]");
    hygiene.apply(desired);
    var repeated = applyAs("other", a.deployment("ports: [{containerPort: 80, protocol: ''}]"));
    assertThat(Fixtures.container(repeated).getPorts()).hasSize(2);

    assertThat(Fixtures.container(hygiene.apply(desired, repeated).resource()).getPorts())
        .hasSize(1);
  }

  @Test
  void anEmptyListThatAnotherWritersApplyRemovedIsRestored() {
    String api = Fixtures.newApi();
    String ports = "{type: array, x-kubernetes-list-type: set, items: {type: integer}}";
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {note: {type: string}, ports: %s}}".formatted(ports),
            null));
    var desired = a.gadget(api, "{note: a, ports: []}");
    hygiene.apply(desired);
    hygiene.apply(desired, applyAs("other", a.gadget(api, "{ports: [1]}")));
    var without = applyAs("other", a.gadget(api, "{note: a}"));
    assertThat(without.<Object>get("spec", "ports")).isNull();

    assertThat(hygiene.apply(desired, without).resource().<List<Object>>get("spec", "ports"))
        .isEmpty();
  }

  @Test
  void aDefaultThatDesiredNowSetsExplicitlyIsRestoredAfterAnEdit() {
    hygiene.apply(a.deployment());
    var desired = a.deployment("imagePullPolicy: IfNotPresent");
    hygiene.apply(desired);
    var edited =
        patchAs(
            "other",
            desired,
            "spec: {template: {spec: {containers: [{name: app, imagePullPolicy: Never}]}}}");

    assertThat(Fixtures.container(hygiene.apply(desired, edited).resource()).getImagePullPolicy())
        .isEqualTo("IfNotPresent");
  }

  @Test
  void aValueThatAWebhookRewritesIsAppliedOnceAndReported() throws Exception {
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      var result = hygiene.apply(a.deployment());
      assertThat(result.rewritten())
          .extracting(Change::live, Change::desired)
          .containsExactly(tuple(Webhook.MIRROR + "app:1", "app:1"));
      assertThat(listener.rewritten).isEqualTo(result.rewritten());

      var later = patchStatusAs("controller", result.resource(), "{observedGeneration: 1}");
      assertThat(sentBy(() -> hygiene.apply(a.deployment(), later))).isEmpty();
      assertThat(sentBy(() -> hygiene.apply(Fixtures.stamped(a.deployment(), "1"), later)))
          .isEmpty();
    }
  }

  @Test
  void aReceiptExpires() throws Exception {
    assertReceiptIsLostBy((operator, live) -> advanceClock(Duration.ofHours(7)));
  }

  @Test
  void aForgottenObjectHasNoReceipt() throws Exception {
    assertReceiptIsLostBy(Hygiene::forget);
  }

  /**
   * A masked value gets no stored receipt on the object, so the receipt in memory is the only one.
   */
  private void assertReceiptIsLostBy(BiConsumer<Hygiene, Deployment> loss) throws Exception {
    Hygiene masking = operator().mask(Webhook.IMAGES).build();
    try (var unused = Webhook.mirroringImages(admin, namespace)) {
      var live = masking.apply(a.deployment()).resource();
      assertThat(masking.drift(a.deployment(), live).isEmpty()).isTrue();

      loss.accept(masking, live);

      assertThat(masking.drift(a.deployment(), live).isEmpty()).isFalse();
    }
  }

  @Test
  void withMoreObjectsThanMaxReceiptsOnlyTheChangedOneIsWritten() {
    Hygiene small = operator().maxReceipts(2).build();
    List<ConfigMap> desired =
        IntStream.range(0, 10)
            .mapToObj(
                i ->
                    new ConfigMapBuilder(a.config("{a: b}"))
                        .editMetadata()
                        .withName("c" + i)
                        .endMetadata()
                        .build())
            .toList();
    List<ConfigMap> live =
        new ArrayList<>(desired.stream().map(config -> small.apply(config).resource()).toList());
    live.set(4, patchAs("other", live.get(4), "data: {a: z}"));

    var sent =
        sentBy(() -> IntStream.range(0, 10).forEach(i -> small.apply(desired.get(i), live.get(i))));

    assertThat(sent)
        .singleElement()
        .extracting(RequestLog.Request::path)
        .asString()
        .endsWith("/c4");
  }
}
