package dev.hygiene.fabric8;

import static dev.hygiene.fabric8.ChildOption.generated;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A generated child keeps the values that are stored, and gets those that are missing. */
class GeneratedTest extends WithOwner {
  /** A Secret with a new random value for each key. */
  private Secret random(String... keys) {
    Secret secret = a.secret("");
    Stream.of(keys).forEach(key -> secret.getStringData().put(key, UUID.randomUUID().toString()));
    return secret;
  }

  private ChildrenResult generate(Hygiene operator, Secret secret, HasMetadata... others) {
    return reconcile(operator, Children.of(others).add(secret, generated()));
  }

  private Map<String, String> stored() {
    return live(random()).getData();
  }

  @Test
  void aStoredValueStaysAndCostsNoWriteOrRoll() {
    Deployment reader = a.deployment("envFrom: [{secretRef: {name: login}}]");
    generate(hygiene, random("password"), reader);

    assertThat(
            writtenBy(
                () ->
                    Stream.of(hygiene, restarted())
                        .forEach(operator -> generate(operator, random("password"), reader))))
        .isEmpty();
  }

  @Test
  void aKeyThatALaterVersionAddsIsMadeOnceAndOneThatItDropsIsRemoved() {
    generate(hygiene, random("password", "old"));
    String password = stored().get("password");

    generate(hygiene, random("password", "token"));

    assertThat(stored()).containsOnlyKeys("password", "token").containsEntry("password", password);
    assertThat(writtenBy(() -> generate(hygiene, random("password", "token")))).isEmpty();
  }

  @Test
  void aUsersOwnValueStaysAndOneThatTheUserRemovesIsMadeAgain() {
    Secret same = random("password");
    generate(hygiene, same);
    patchAs("user", same, "data: {password: bWluZQ==}");
    same.getMetadata().setLabels(Map.of("tier", "db"));

    generate(hygiene, same);
    assertThat(stored()).containsEntry("password", "bWluZQ==");
    assertThat(live(same).getMetadata().getLabels()).containsEntry("tier", "db");

    patchAs("user", same, "data: {password: null}");
    generate(hygiene, same);
    assertThat(stored()).containsKey("password");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lacks the Secret", "lacks a key", "strips the data"})
  void aCacheThatDoesNotShowAStoredValueNeverGetsItOverwritten(String fault) {
    generate(hygiene, random("password"));
    var cache = new LaggingCache<>(admin, namespace, Secret.class);
    switch (fault) {
      case "lacks the Secret" -> cache.catchUp().clear();
      case "strips the data" -> cache.catchUp().get(0).setData(null);
      default -> {}
    }
    generate(hygiene, random("password", "token"));
    Map<String, String> before = stored();

    generate(operator().cache(cache).build(), random("password", "token"));

    assertThat(stored()).isEqualTo(before);
  }

  @Test
  void anImmutableSecretThatIsReplacedForANewKeyKeepsItsValues() {
    Hygiene replacing = operator().recreateIfImmutable(Secret.class::isInstance).build();
    generate(replacing, random("password").edit().withImmutable(true).build());
    String password = stored().get("password");

    generate(replacing, random("password", "token").edit().withImmutable(true).build());

    assertThat(stored()).containsKey("token").containsEntry("password", password);
  }

  @Test
  void aPasswordThatAnEarlierVersionOfTheOperatorMadeIsKept() {
    createAs("old-operator", controlledBy(owner, random("password")));
    Map<String, String> before = stored();

    generate(operator().adoptFrom("old-operator").build(), random("password"));

    assertThat(stored()).isEqualTo(before);
  }

  @Test
  void anyKindCanHaveGeneratedValues() {
    reconcile(
        hygiene,
        Children.of()
            .add(named("inner", a.gadget(API, "{id: first, nested: {seeds: [1]}}")), generated()));

    var second = named("inner", a.gadget(API, "{id: second, nested: {seeds: [2], salt: s}}"));
    reconcile(hygiene, Children.of().add(second, generated()));

    assertThat(specOf(live(second)))
        .isEqualTo(Fixtures.tree("{id: first, nested: {seeds: [1], salt: s}}"));
  }
}
