package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of write, given a cached copy that is older than the stored object. */
class StaleCopiesTest extends OnRealServer {
  private static RestartHash hash(String value) {
    return RestartHash.builder().add("config", value).build();
  }

  @Test
  void applyAndLabelEditsEachTakeTheOthersWritesIntoAccount() {
    var labelled = a.of(ConfigMap.class, "metadata: {name: config, labels: {a: b}}");
    var stale = hygiene.apply(labelled).resource();

    hygiene.removeLabels(stale, "a");
    hygiene.apply(labelled, stale);
    assertThat(live(stale).getMetadata().getLabels()).containsOnlyKeys("a");

    hygiene.apply(a.config("{}"), stale);
    hygiene.addLabels(stale, Map.of("a", "b"));
    assertThat(live(stale).getMetadata().getLabels()).containsOnlyKeys("a");
  }

  @Test
  void addLabelsAlsoSetsALabelThatIsCorrectOnlyInTheStaleCopy() {
    var stale = patchAs("user", applyAs("flux", a.config("{}")), "metadata: {labels: {a: '1'}}");
    patchAs("user", stale, "metadata: {labels: {a: '2'}}");

    hygiene.addLabels(stale, Map.of("a", "1", "b", "1"));

    assertThat(live(stale).getMetadata().getLabels()).isEqualTo(Map.of("a", "1", "b", "1"));
  }

  @Test
  void theResultIsNeverOlderThanOurOwnWrite() {
    var stale = hygiene.apply(a.config("{mode: a}")).resource();
    hygiene
        .apply(a.config("{mode: b}"), stale)
        .resource()
        .setData(Map.of("mode", "changed by the caller"));

    assertThat(hygiene.apply(a.config("{mode: b}"), stale).resource().getData())
        .containsEntry("mode", "b");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aPodOfTheNewTemplateIsNotJudgedOutdatedBecauseOfAStaleCopy(int minutesOfLag) {
    var stale = hygiene.apply(a.statefulSet("1Gi"), null, hash("a")).resource();
    var rolled = hygiene.apply(a.statefulSet("1Gi"), stale, hash("b")).resource();
    Function<StatefulSet, Pod> podOf =
        set -> new PodBuilder().withMetadata(set.getSpec().getTemplate().getMetadata()).build();
    advanceClock(Duration.ofMinutes(minutesOfLag));

    var applied = hygiene.apply(a.statefulSet("1Gi"), stale, hash("b")).resource();

    assertThat(hash("b").decide(applied, podOf.apply(rolled)).shouldRestart()).isFalse();
    assertThat(hash("b").decide(applied, podOf.apply(stale)).shouldRestart()).isTrue();
  }

  @Test
  void anObjectWithoutANamespaceUsesThatOfItsCopyEvenAfterADeletion() {
    var stale =
        applyAs(
            MANAGER,
            a.of(ConfigMap.class, "{metadata: {name: %s}, data: {k: '0'}}".formatted(namespace)));
    Function<String, ConfigMap> desired =
        value ->
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(namespace)
                .and()
                .addToData("k", value)
                .build();

    hygiene.apply(desired.apply("1"), stale);
    delete(stale);
    var result = hygiene.apply(desired.apply("2"), stale);

    assertThat(result.outcome()).isEqualTo(Outcome.CREATED);
    assertThat(live(stale).getData()).containsEntry("k", "2");
    assertThat(admin.configMaps().inNamespace("default").withName(namespace).get()).isNull();
  }

  @Test
  void withoutReceiptsAStaleCopyIsStillRecognisedByTheLastReply() {
    Hygiene forgetful = operator().maxReceipts(0).build();
    var stale = forgetful.apply(a.config("{mode: a}")).resource();
    forgetful.apply(a.config("{mode: b}"), stale);

    forgetful.apply(a.config("{mode: a}"), stale);

    assertThat(live(stale).getData()).containsEntry("mode", "a");
  }
}
