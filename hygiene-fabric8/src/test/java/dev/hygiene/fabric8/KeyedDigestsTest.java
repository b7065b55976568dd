package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Nothing that is stored on a workload or logged lets a reader check a guessed password. A Secret's
 * digest is keyed with its uid for this reason.
 */
class KeyedDigestsTest extends WithPods {
  private final Deployment reader = a.deployment(READS_LOGIN);
  private final Secret login = a.secret("stringData: {used: summer}");

  /** The digests that anyone could compute after guessing the Secret's data correctly. */
  private List<String> unkeyedDigests(String name) {
    RestartHash hash = RestartHash.builder().add(name, login).build();
    return Pattern.compile("[0-9a-f]{64}")
        .matcher(hash.value() + hash.annotations())
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Test
  void theDigestOfASecretThatPodsReferenceIsKeyed() {
    String uid = createAs("user", login).getMetadata().getUid();
    reconcile(reader);

    assertThat(baselineOf(reader)).startsWith("v2:");
    assertThat(Fixtures.YAML.asJson(live(reader)))
        .doesNotContain(unkeyedDigests("Secret/login"))
        .doesNotContain(uid);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDigestOfASecretPassedToTheHashAsADesiredObjectIsKeyed(boolean appliedByUs) {
    Supplier<RestartHash> hash = () -> RestartHash.builder().add("login", login).build();
    assertThat(appliedByUs ? hygiene.apply(login).resource() : createAs("user", login)).isNotNull();
    Deployment live = hygiene.apply(reader, null, hash.get()).resource();

    assertThat(Fixtures.YAML.asJson(live)).doesNotContain(unkeyedDigests("login"));
    assertThat(sentBy(() -> hygiene.apply(reader, live, hash.get()))).isEmpty();
    assertThat(writtenBy(() -> restarted().apply(reader, live, hash.get()))).isEmpty();
    assertThat(hash.get().decide(live)).isEqualTo(RestartDecision.NONE);
    login.setStringData(Map.of("used", "winter"));
    assertThat(hash.get().decide(live).shouldRestart()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnkeyedBaselineIsUpgradedToAKeyedOneAndRollsOnlyIfTheSecretChanged(boolean rotated) {
    createAs("user", login);
    RestartHash old =
        RestartHash.builder().add("Secret/login", login).introduced("applyChildren").build();
    Deployment stored = controlledBy(owner, a.deployment(READS_LOGIN));
    stored.getMetadata().setAnnotations(old.annotations());
    stored
        .getSpec()
        .getTemplate()
        .getMetadata()
        .setAnnotations(Map.of(RestartFormat.HASH, old.value()));
    applyAs(MANAGER, stored);
    if (rotated) {
      patchAs("user", login, "stringData: {used: winter}");
    }

    assertThat(rolls(() -> reconcile(reader))).isEqualTo(rotated);
    assertThat(baselineOf(reader)).startsWith("v2:").doesNotContain(unkeyedDigests("Secret/login"));
    assertThat(writtenBy(() -> reconcile(restarted(), reader))).isEmpty();
  }

  /**
   * The baseline was keyed with the uid of a Secret that this JVM has never seen, as happens after
   * a restore from a backup.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoredWorkloadRollsOnlyIfItsPodsAreOlderThanTheSecret(boolean older) {
    createAs("user", login);
    reconcile(reader);
    patchAs(
        MANAGER,
        reader,
        "metadata: {annotations: {%s: '%s'}}"
            .formatted(
                RestartFormat.INPUTS,
                baselineOf(reader).replaceFirst("[0-9a-f]{16}\\.", "0000000000000000.")));
    Pod pod = startPod(reader, "first");
    awaitNextSecond();
    delete(login);
    createAs("velero", login);
    if (!older) {
      startContainer(pod, "app");
    }

    assertThat(rolls(() -> reconcile(restarted(), reader))).isEqualTo(older);
    assertThat(writtenBy(() -> reconcile(restarted(), reader))).isEmpty();
  }

  @Test
  void noResultShowsADigest() {
    createAs("user", login);
    applyAs(MANAGER, controlledBy(owner, a.deployment(READS_LOGIN)));
    String adopted = reconcile(reader).toString();
    patchAs("user", login, "stringData: {used: winter}");

    assertThat(adopted + reconcile(reader) + RestartHash.builder().add("login", login).build())
        .contains("restart-hash")
        .doesNotContainPattern("[0-9a-f]{20}");
  }

  @Test
  void aKubernetesEventDoesNotContainASecretsUid() {
    Secret stored = createAs("user", login);
    new KubernetesEvents(client, MANAGER).warning(stored, "something");

    assertThat(admin.events().v1().events().inNamespace(namespace).list().getItems())
        .singleElement()
        .asString()
        .doesNotContain(stored.getMetadata().getUid());
  }

  @ParameterizedTest
  @CsvSource({
    "DB_PASSWORD,true",
    "apiKey,true",
    "aws.secret-access-key,true",
    "GITHUB_TOKEN,true",
    "SMTP_PASS,true",
    "PASSWORD_FILE,false",
    "secretName,false",
    "BYPASS,false",
    "LEVEL,false"
  })
  void aValueWhoseNameSuggestsACredentialIsMaskedByDefault(String name, boolean masked) {
    Function<String, String> shown =
        value ->
            reconcile(
                    a.deployment(
                        value.isEmpty()
                            ? ""
                            : "env: [{name: %s, value: %s}]".formatted(name, value)),
                    a.config(value.isEmpty() ? "{}" : "{%s: %s}".formatted(name, value)))
                .toString();
    assertThat(shown.apply("")).contains("created");

    for (String value : List.of("hunter1", "hunter2", "")) {
      assertThat(shown.apply(value).lines())
          .hasSize(2)
          .allMatch(line -> line.contains("hunter") != masked);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "postgres://app:hunter@db/shop | true",
        "redis://:hunter@cache | true",
        "jdbc:mysql://db?user=a&password=hunter | true",
        "--api-key=hunter | true",
        "db.password = hunter | true",
        "auth_token: hunter | true",
        "{\"Secret\":\"hunter\"} | true",
        "https://hunter.example.com:8443/a@b | false",
        "postgres://app:$(PASSWORD)@hunter | false",
        "--password=$(HUNTER) hunter | false",
        "secretName: hunter | false",
        "example.com/vault-secret:hunter | false"
      })
  void aTextWithACredentialInsideIsMaskedByDefault(String text, boolean masked) {
    var config = a.config("{k: plain}");
    hygiene.apply(config);
    config.setData(Map.of("k", text));

    assertThat(hygiene.apply(config).changes())
        .singleElement()
        .matches(change -> change.toString().contains("hunter") != masked);
  }

  @Test
  void anErrorMessageDoesNotContainAValueWhoseNameSuggestsACredential() {
    hygiene.apply(job("image: a, env: [{name: PASSWORD, value: hunter1}]"));

    assertThatThrownBy(
            () -> hygiene.apply(job("image: a, env: [{name: PASSWORD, value: hunter2}]")))
        .isInstanceOf(ImmutableFieldException.class)
        .hasMessageNotContaining("hunter");
  }
}
