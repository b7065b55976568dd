package dev.hygiene.fabric8;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A preview ({@code observeOnly}) changes nothing, and reports what a real run of the same calls
 * does.
 */
class PreviewTest extends OnRealServer {
  private static final String OLD = "old-operator";
  private static final String FINALIZER = "example.com/cleanup";

  private final Preview preview = new Preview();
  private final Hygiene observer = operator().observeOnly(preview).build();

  private record Summary(
      Outcome outcome, List<Change> changes, RestartDecision restart, List<String> adoptedFrom) {}

  /**
   * Previews the pass three times, runs it once for real, checks that all four results are equal,
   * and returns them.
   */
  private List<Summary> assertPreviewMatchesRealRun(
      UnaryOperator<HygieneBuilder> options, Function<Hygiene, List<ApplyResult<?>>> pass) {
    Hygiene observing = options.apply(operator()).observeOnly(preview).build();
    List<List<Summary>> passes = new ArrayList<>();
    var before = stored();
    assertThat(
            writtenBy(
                () ->
                    IntStream.range(0, 3)
                        .forEach(i -> passes.add(summarize(pass.apply(observing))))))
        .isEmpty();
    assertThat(stored()).isEqualTo(before);

    List<Summary> real = summarize(pass.apply(options.apply(operator()).build()));

    assertThat(passes).containsOnly(real);
    return real;
  }

  private static List<Summary> summarize(List<ApplyResult<?>> results) {
    return results.stream()
        .map(
            result ->
                new Summary(
                    result.outcome(), result.changes(), result.restart(), result.adoptedFrom()))
        .toList();
  }

  private List<Object> stored() {
    return List.of(
        admin.configMaps().inNamespace(namespace).list().getItems(),
        admin.apps().deployments().inNamespace(namespace).list().getItems(),
        admin.events().v1().events().inNamespace(namespace).list().getItems());
  }

  private Function<Hygiene, List<ApplyResult<?>>> applying(String data) {
    return hygiene -> {
      var config = hygiene.apply(a.config(data));
      RestartHash hash = RestartHash.builder().add("config", config.resource()).build();
      return List.of(config, hygiene.apply(a.deployment(), live(a.deployment()), hash));
    };
  }

  @Test
  void aPreviewPredictsCreationsUpdatesAndRolls() {
    assertThat(assertPreviewMatchesRealRun(identity(), applying("{a: b}")))
        .extracting(Summary::outcome)
        .containsOnly(Outcome.CREATED);
    assertThat(preview.entries())
        .extracting(Preview.Entry::action)
        .containsExactly(Preview.Action.CREATE, Preview.Action.CREATE);

    var edit =
        assertPreviewMatchesRealRun(
            options -> options.listener(new KubernetesEvents(client, MANAGER)), applying("{a: c}"));

    assertThat(edit.get(1).restart().shouldRestart()).isTrue();
    assertThat(listener.restarts).hasSize(4).containsOnly(edit.get(1).restart());
    assertThat(preview.toString())
        .startsWith("Objects seen: 2. Would create: 0, update: 2, delete: 0, roll: 1.")
        .contains("ConfigMap " + namespace + "/config: update\n  .data.a \"b\" -> \"c\"")
        .endsWith("\n  restart: ConfigMap config changed");

    assertThat(assertPreviewMatchesRealRun(identity(), applying("{a: c}")))
        .extracting(Summary::outcome)
        .containsOnly(Outcome.UNCHANGED);
    assertThat(preview.entries()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'{a: b}', false", "'{a: c}', true"})
  void aPreviewPredictsATakeoverWithAdoptDesiredFrom(String data, boolean rolls) {
    createAs(OLD, a.config("{a: b, theirs: x}"));
    createAs(OLD, a.deployment());

    var real =
        assertPreviewMatchesRealRun(
            options -> options.adoptDesiredFrom(OLD).failOnConflict(), applying(data));

    assertThat(real.get(1).restart().shouldRestart()).isEqualTo(rolls);
  }

  @Test
  void aPreviewPredictsTheRemovalsAndTheRollThatAdoptFromCauses() {
    createAs(OLD, a.config("{a: b, theirs: x}"));
    createAs(OLD, a.deployment("env: [{name: A, value: b}]"));

    var real = assertPreviewMatchesRealRun(options -> options.adoptFrom(OLD), applying("{a: b}"));

    assertThat(real.get(1).restart().reasons()).hasSize(2);
    assertThat(listener.warnings)
        .filteredOn(warning -> warning.contains(".data.theirs"))
        .hasSize(4);
    assertThat(listener.rewritten).isEmpty();
  }

  @Test
  void aPreviewPredictsTheTakeoverOfAnObjectWithoutManagedFields() {
    patchAs(OLD, createAs(OLD, a.config("{a: b}")), "metadata: {managedFields: [{}]}");

    assertThat(
            assertPreviewMatchesRealRun(
                    options -> options.adoptDesiredFrom(OLD), applying("{a: c}"))
                .get(0)
                .adoptedFrom())
        .isNotEmpty();
  }

  @Test
  void aPreviewPredictsTheRollForAnInputCreatedAfterTheWorkload() {
    String created = createAs(OLD, a.deployment()).getMetadata().getCreationTimestamp();
    await().until(() -> Instant.now().isAfter(Instant.parse(created).plusSeconds(1)));

    assertThat(
            assertPreviewMatchesRealRun(identity(), applying("{a: b}"))
                .get(1)
                .restart()
                .shouldRestart())
        .isTrue();
  }

  @Test
  void passingAPreviewedResultBackAsTheLiveCopyStillReportsTheUpdate() {
    ConfigMap cached = hygiene.apply(a.config("{a: b}")).resource();

    for (int pass = 0; pass < 3; pass++) {
      var result = observer.apply(a.config("{a: c}"), cached);
      cached = result.resource();

      assertThat(result.outcome()).isEqualTo(Outcome.UPDATED);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void previewedMetadataAndStatusEditsReturnTheObjectAsIfItHadBeenWritten(boolean exists) {
    Deployment web = (exists ? hygiene : observer).apply(a.deployment()).resource();
    var before = stored();

    assertThat(observer.addFinalizer(web, FINALIZER).orElseThrow().getFinalizers())
        .containsExactly(FINALIZER);
    assertThat(observer.addLabels(web, Map.of("a", "b")).orElseThrow().getMetadata().getLabels())
        .containsEntry("a", "b");
    assertThat(
            observer
                .applyStatus(web, Map.of("observedGeneration", 7))
                .resource()
                .getStatus()
                .getObservedGeneration())
        .isEqualTo(7);
    assertThat(
            observer
                .recordBaseline(web, RestartHash.builder().add("a", "b").build())
                .getMetadata()
                .getAnnotations())
        .isNotEmpty();

    assertThat(stored()).isEqualTo(before);
    assertThat(paths(preview.entries().get(0).changes()))
        .contains(".metadata.finalizers", ".metadata.labels.a");
  }

  @Test
  void aPreviewOfDeleteOrRemoveFinalizerDeletesNothing() {
    var held =
        hygiene.addFinalizer(hygiene.apply(a.config("{}")).resource(), FINALIZER).orElseThrow();
    delete(held);
    var web = hygiene.apply(a.deployment()).resource();
    var before = stored();

    assertThat(observer.removeFinalizer(live(held), FINALIZER)).isEmpty();
    assertThat(observer.delete(web)).isTrue();

    assertThat(stored()).isEqualTo(before);
    assertThat(preview.entries())
        .extracting(Preview.Entry::action)
        .containsExactly(Preview.Action.UPDATE, Preview.Action.DELETE);
  }

  @Test
  void anObjectInAMissingNamespaceIsPreviewedAsCreatedWithAWarning() {
    var result = observer.apply(new Fixtures(namespace + "-new").config("{a: b}"));

    assertThat(result.outcome()).isEqualTo(Outcome.CREATED);
    assertThat(observer.addFinalizer(result.resource(), FINALIZER)).isPresent();
    assertThat(listener.warnings).singleElement().asString().contains("404", "namespace");
  }

  @Test
  void aRefusedWriteIsThrownAndListedInThePreviewWithoutSecretData() {
    hygiene.apply(a.secret("immutable: true, stringData: {key: hunter1}"));

    assertThatThrownBy(
            () -> observer.apply(a.secret("immutable: true, stringData: {key: hunter2}")))
        .isInstanceOf(ImmutableFieldException.class);
    assertThat(preview.toString())
        .contains("refused: ", ".data")
        .doesNotContain("hunter", "aHVudGVy");
  }

  @Test
  void aDryRunningClientSendsEveryWriteAsADryRun() {
    var config = hygiene.apply(a.config("{a: b}")).resource();
    var before = stored();
    KubernetesClient dry = preview.dryRunning(client);

    dry.resource(a.deployment()).create();
    dry.resource(a.config("{a: c}")).update();
    assertThat(dry.resource(a.config("{a: d}")).forceConflicts().serverSideApply().getData())
        .containsEntry("a", "d");
    dry.resource(config).delete();
    dry.configMaps().inNamespace(namespace).delete();
    Hygiene.builder(dry, MANAGER).observeOnly().build().apply(a.secret("stringData: {a: b}"));

    assertThat(stored()).isEqualTo(before);
    assertThat(preview.otherWrites())
        .hasSize(5)
        .contains("DELETE /api/v1/namespaces/" + namespace + "/configmaps/config");

    client.resource(config).delete();
    assertThat(live(config)).isNull();
  }
}
