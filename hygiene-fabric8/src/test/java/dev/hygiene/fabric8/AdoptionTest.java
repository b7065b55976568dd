package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Adoption gives a running workload its first baseline. It rolls the workload only if the operator
 * has changed an input since the pods started.
 */
class AdoptionTest extends OnRealServer {
  private boolean adoptionRolls(RestartHash.Builder hash) {
    return hygiene.apply(a.deployment(), null, hash.build()).restart().shouldRestart();
  }

  private RestartHash.Builder hashOf(String data) {
    return RestartHash.builder().add("config", a.config(data));
  }

  @ParameterizedTest
  @CsvSource({"b,false", "a,true", "c,true"})
  void aWorkloadCreatedAfterAConfigUpdateRollsOnlyIfTheConfigChangesAgain(
      String last, boolean rolls) {
    hygiene.apply(a.config("{k: a}"));
    String updatedAt =
        hygiene
            .apply(a.config("{k: b}"))
            .resource()
            .getMetadata()
            .getManagedFields()
            .get(0)
            .getTime();
    await().until(() -> Instant.now().isAfter(Instant.parse(updatedAt).plusSeconds(1)));
    createAs("someone", a.deployment());
    hygiene.apply(a.config("{k: %s}".formatted(last)));

    assertThat(adoptionRolls(hashOf("{k: %s}".formatted(last)))).isEqualTo(rolls);
  }

  @Test
  void aWorkloadThatWeCreatedRightAfterAConfigUpdateDoesNotRoll() {
    hygiene.apply(a.config("{k: a}"));
    hygiene.apply(a.config("{k: b}"));
    hygiene.apply(a.deployment());

    assertThat(adoptionRolls(hashOf("{k: b}"))).isFalse();
  }

  @Test
  void updatingAKeyThatIsNotHashedDoesNotRoll() {
    applyAs(MANAGER, a.config("{k: a, log: info}"));
    applyAs(MANAGER, a.deployment());
    hygiene.apply(a.config("{k: a, log: debug}"));

    assertThat(
            adoptionRolls(
                RestartHash.builder().addOnly("config", a.config("{k: a, log: debug}"), "k")))
        .isFalse();
  }

  @Test
  void aChangeStillRollsAfterMoreConfigUpdatesThanTheOperatorRemembers() {
    applyAs(MANAGER, a.config("{k: a, n: none}"));
    applyAs(MANAGER, a.deployment());
    IntStream.range(0, 20).forEach(n -> hygiene.apply(a.config("{k: b, n: n%d}".formatted(n))));

    assertThat(adoptionRolls(RestartHash.builder().addOnly("config", a.config("{k: b}"), "k")))
        .isTrue();
  }
}
