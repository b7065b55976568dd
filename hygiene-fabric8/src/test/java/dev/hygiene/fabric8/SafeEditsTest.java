package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Edits of finalizers, labels, annotations and status, which must leave the rest of the user's
 * object unchanged.
 */
class SafeEditsTest extends OnRealServer {
  private static final String OURS = "example.com/cleanup";
  private static final String API = Fixtures.newApi();

  private final GenericKubernetesResource resource =
      applyAs("flux", a.gadget(API, "{subjects: [{name: a, verify: false}], unknownToUs: 1}"));

  @BeforeAll
  static void install() {
    String free = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
    PLANE.installCrd(Fixtures.gadgetCrd(API, free, free));
  }

  @Test
  void metadataAndStatusEditsSendNoSpecAndAreSentOnlyOnce() {
    Consumer<GenericKubernetesResource> reconcile =
        live -> {
          var next = hygiene.addFinalizer(live, OURS).orElseThrow();
          next = hygiene.addLabels(next, Map.of("example.com/a", "b")).orElseThrow();
          next = hygiene.addAnnotations(next, Map.of("example.com/c", "\"d\"\n")).orElseThrow();
          hygiene.applyStatus(next, Map.of("phase", "Ready"));
        };

    assertThat(writtenBy(() -> reconcile.accept(resource)))
        .hasSize(4)
        .noneMatch(request -> request.body().contains("subjects"));
    var after = live(resource);
    assertThat(after.getMetadata().getGeneration()).isEqualTo(1);
    assertThat(after.getFinalizers()).containsExactly(OURS);
    assertThat(after.getMetadata().getAnnotations()).containsEntry("example.com/c", "\"d\"\n");
    assertThat(sentBy(() -> reconcile.accept(after))).isEmpty();
    assertThat(sentBy(() -> restarted().applyStatus(after, Map.of("phase", "Ready")))).isEmpty();
  }

  @Test
  void labelsAndAnnotationsAreRemovedByKey() {
    var live = patchAs("user", resource, "metadata: {labels: {a: b, c: d}, annotations: {e: f}}");

    var after =
        hygiene.removeAnnotations(hygiene.removeLabels(live, "a").orElseThrow(), "e").orElseThrow();

    assertThat(after.getMetadata().getLabels()).containsOnlyKeys("c");
    assertThat(after.getMetadata().getAnnotations()).isEmpty();
    assertThat(sentBy(() -> hygiene.removeLabels(after, "a"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditNeitherRecreatesADeletedObjectNorTouchesANewOneWithItsName(boolean recreated) {
    delete(resource);
    var successor = recreated ? applyAs("flux", a.gadget(API, "{}")) : null;

    assertThat(restarted().addFinalizer(resource, OURS)).isEmpty();
    assertThat(restarted().addLabels(resource, Map.of("a", "b"))).isEmpty();
    assertThat(restarted().applyStatus(resource, Map.of("phase", "Ready")).outcome())
        .isEqualTo(Outcome.GONE);
    assertThat(live(resource)).isEqualTo(successor);
  }

  @Test
  void othersFinalizersSurviveAStaleCopy() {
    patchAs("other", resource, "metadata: {finalizers: [example.com/first]}");
    var stale = hygiene.addFinalizer(resource, OURS).orElseThrow();
    patchAs(
        "other",
        resource,
        "metadata: {finalizers: [example.com/last, example.com/first, %s]}".formatted(OURS));

    assertThat(hygiene.removeFinalizer(stale, OURS).orElseThrow().getFinalizers())
        .containsExactly("example.com/last", "example.com/first");
  }

  @Test
  void finalizersAddedConcurrentlyAreAllKept() throws Exception {
    Threads.together(6, thread -> restarted().addFinalizer(resource, "example.com/f" + thread));

    assertThat(live(resource).getFinalizers()).hasSize(6);
  }

  @Test
  void ourFinalizerIsRemovedWhoeverAddedItEvenIfTheCopyLacksIt() {
    var added = patchAs("old-operator", resource, "metadata: {finalizers: [%s]}".formatted(OURS));
    assertThat(hygiene.removeFinalizer(added, OURS).orElseThrow().getFinalizers()).isEmpty();

    var without = live(resource);
    hygiene.addFinalizer(without, OURS);
    delete(resource);
    assertThat(hygiene.removeFinalizer(without, OURS)).isEmpty();
    assertThat(live(resource)).isNull();
  }

  @Test
  void noFinalizerIsAddedOnceDeletionHasBegun() {
    patchAs("other", resource, "metadata: {finalizers: [example.com/first]}");
    delete(resource);

    assertThat(hygiene.addFinalizer(resource, OURS)).isEmpty();
    assertThat(hygiene.addFinalizer(live(resource), "example.com/first")).isEmpty();
  }

  @Test
  void applyingAnObjectDoesNotDropOurFinalizer() {
    hygiene.addFinalizer(hygiene.apply(a.config("{a: b}")).resource(), OURS);

    assertThat(hygiene.apply(a.config("{a: c}")).resource().getFinalizers()).containsExactly(OURS);
  }

  @Test
  void aDroppedStatusFieldIsRemovedEvenIfTheStaleCopyLacksIt() {
    var stale = hygiene.applyStatus(resource, Map.of("phase", "Ready")).resource();
    hygiene.applyStatus(stale, Map.of("phase", "Failed", "error", "x"));

    assertThat(
            hygiene.applyStatus(stale, Map.of("phase", "Ready")).resource().<Object>get("status"))
        .isEqualTo(Map.of("phase", "Ready"));
    assertThat(hygiene.applyStatus(stale, Map.of()).resource().<Object>get("status"))
        .isEqualTo(Map.of());
  }

  @Test
  void applyStatusWithoutAStatusSubresourceSaysToEnableIt() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(api, "{type: object, additionalProperties: {type: string}}", null));
    var live = applyAs("flux", a.gadget(api, "{}"));

    assertThatThrownBy(() -> hygiene.applyStatus(live, Map.of("a", "b")))
        .hasMessageContaining("Enable the status subresource");
  }
}
