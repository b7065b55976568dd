package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A workload without a baseline rolls only for rewrites that its pods predate. */
class AdoptionTest extends OnRealServer {
  private boolean adoptionRolls(RestartHash.Builder hash) {
    return hygiene.apply(a.deployment(), null, hash.build()).restart().shouldRestart();
  }

  private RestartHash.Builder hashOf(String data) {
    return RestartHash.builder().add("config", a.config(data));
  }

  @ParameterizedTest
  @CsvSource({"b,false", "a,true", "c,true"})
  void aWorkloadThatStartedLateHasReadTheRewrite(String last, boolean rolls) {
    hygiene.apply(a.config("{k: a}"));
    String rewritten =
        hygiene
            .apply(a.config("{k: b}"))
            .resource()
            .getMetadata()
            .getManagedFields()
            .get(0)
            .getTime();
    await().until(() -> Instant.now().isAfter(Instant.parse(rewritten).plusSeconds(1)));
    createAs("someone", a.deployment());
    hygiene.apply(a.config("{k: %s}".formatted(last)));

    assertThat(adoptionRolls(hashOf("{k: %s}".formatted(last)))).isEqualTo(rolls);
  }

  @Test
  void soHasOneThatWeStartedOurselvesInTheSameSecond() {
    hygiene.apply(a.config("{k: a}"));
    hygiene.apply(a.config("{k: b}"));
    hygiene.apply(a.deployment());

    assertThat(adoptionRolls(hashOf("{k: b}"))).isFalse();
  }

  @Test
  void aRewriteOfAKeyThatDoesNotCountRollsNothing() {
    applyAs(MANAGER, a.config("{k: a, log: info}"));
    applyAs(MANAGER, a.deployment());
    hygiene.apply(a.config("{k: a, log: debug}"));

    assertThat(
            adoptionRolls(
                RestartHash.builder().addOnly("config", a.config("{k: a, log: debug}"), "k")))
        .isFalse();
  }

  @Test
  void moreRewritesThanAreRememberedStillRoll() {
    applyAs(MANAGER, a.config("{k: a, n: none}"));
    applyAs(MANAGER, a.deployment());
    IntStream.range(0, 20).forEach(n -> hygiene.apply(a.config("{k: b, n: n%d}".formatted(n))));

    assertThat(adoptionRolls(RestartHash.builder().addOnly("config", a.config("{k: b}"), "k")))
        .isTrue();
  }
}
