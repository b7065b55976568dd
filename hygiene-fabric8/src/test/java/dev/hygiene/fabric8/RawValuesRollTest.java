package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.restart.NoRestart;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An edit to the text of a raw value rolls pods, although format 1 does not see that text. */
class RawValuesRollTest extends WithPods {
  record Raw(@JsonRawValue String json) {}

  record RawItself(@JsonValue @JsonRawValue String json) {}

  record Reloaded(@NoRestart @JsonRawValue String json) {}

  static class WithDefault {
    public Raw raw = new Raw("1");

    static WithDefault of(String text) {
      WithDefault settings = new WithDefault();
      settings.raw = text == null ? null : new Raw(text);
      return settings;
    }
  }

  /** Settings made from a text, and what release 0.2.0 stored for the text "2". */
  record Released(Function<String, Object> settings, String digest, String hash) {}

  static Stream<Released> released() {
    return Stream.of(
        new Released(
            Raw::new,
            "e7b3a5b13c0b2ccd0d4874e9f5f12858489230fba6a1a9ac34626a52cdeaaf58",
            "v1:bc7efe4e1fc62ef620c0b94592195a0dcc8fcd9f3a42cb1ac403e97bf65ea786"),
        new Released(
            WithDefault::of,
            "29aff642f03d252b2bacd8433e506597905696a0d246873fac34550285960902",
            "v1:3f9121894b7ef283c775b05d09146fbe8603f7fae05f37d2edb7e0d79a7ac410"));
  }

  @ParameterizedTest
  @MethodSource("released")
  void anUpgradeRollsNothingAndTheNextEditRolls(Released old) {
    store(old);
    RestartHash same = hashOf(old.settings().apply("2")).build();
    RestartHash edited = hashOf(old.settings().apply("3")).build();

    assertThat(rolls(() -> apply(same))).isFalse();
    assertThat(writtenBy(() -> apply(same))).isEmpty();
    assertThat(rolls(() -> apply(edited))).isTrue();
    assertThat(writtenBy(() -> apply(edited))).isEmpty();
    assertThat(List.of(same.value(), edited.value())).containsOnly(old.hash());
  }

  @Test
  void anUpgradeWhileAnotherRollWaitsStillTellsTheTextFromALaterOne() {
    store(released().findFirst().orElseThrow());

    apply(hashOf(new Raw("2")).add("other", 1).pausedBy(a.ownerWithPause(true)).build());

    Deployment waiting = live(a.deployment());
    assertThat(hashOf(new Raw("2")).build().decide(waiting).reasons()).isEmpty();
    assertThat(hashOf(new Raw("3")).build().decide(waiting).reasons())
        .containsExactly("input \"settings\" changed");
  }

  @Test
  void theTextCountsWhereverItStands() {
    assertThat(restarts(WithDefault.of("1"), WithDefault.of("2"))).isTrue();
    assertThat(restarts(WithDefault.of(null), WithDefault.of("2"))).isTrue();
    assertThat(restarts(WithDefault.of("2"), WithDefault.of(null))).isTrue();
    assertThat(restarts(Map.of("a", new RawItself("1")), Map.of("a", new RawItself("2")))).isTrue();
    assertThat(restarts(Set.of(new Raw("1")), Set.of(new Raw("2")))).isTrue();
  }

  @Test
  void aDefaultOrAMarkedPropertyStillRestartsNothing() {
    assertThat(restarts(WithDefault.of("1"), WithDefault.of(null))).isFalse();
    assertThat(restarts(new Reloaded("1"), new Reloaded("2"))).isFalse();
  }

  private static RestartHash.Builder hashOf(Object settings) {
    return RestartHash.builder().add("settings", settings);
  }

  private static boolean restarts(Object before, Object after) {
    Map<String, String> started = hashOf(before).build().annotations();
    Pod pod = new PodBuilder().withNewMetadata().withAnnotations(started).endMetadata().build();
    return hashOf(after).build().decide(pod).shouldRestart();
  }

  private void apply(RestartHash hash) {
    restarted().apply(a.deployment(), live(a.deployment()), hash);
  }

  private void store(Released old) {
    Deployment stored = a.deployment();
    String baseline = "v1:{\"inputs\":{\"settings\":\"" + old.digest() + "\"}}";
    stored.getMetadata().setAnnotations(Map.of(RestartFormat.INPUTS, baseline));
    stored
        .getSpec()
        .getTemplate()
        .getMetadata()
        .setAnnotations(Map.of(RestartFormat.HASH, old.hash()));
    applyAs(MANAGER, stored);
  }
}
