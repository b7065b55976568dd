package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * Pins versions 1 and 2 of the stored restart format. These values are on users' clusters, so if
 * one changes, upgrading the library restarts their pods. They were computed from
 * docs/internals/restart-format.md by a program that shares no code with the library.
 */
class RestartFormatTest {
  private final Fixtures a = new Fixtures("default");

  record Broker(
      String name,
      Boolean tls,
      Quantity memory,
      @NoRestart Integer replicas,
      @CodeDefault("9092") Integer port,
      String unset) {}

  private static String hash(String name, Object value) {
    return RestartHash.builder().add(name, value).build().value();
  }

  @Test
  void hashesMatchTheirGoldenValues() {
    Map<String, Object> map =
        Fixtures.tree(
            "{n: 1000, x: -0.25, s: '1', 'off': false, 'on': {}, none: null, list: [2, 1]}");
    map.putAll(Map.of("big", Double.parseDouble("2e23"), "\uff5e", 0, "\ud83d\ude80", 0));
    ConfigMap config = a.config("{mode: fast, empty: ''}");
    Deployment deployment =
        Fixtures.stamped(
            a.deployment(
                "imagePullPolicy: IfNotPresent, stdin: false, resources: {limits: {cpu: 500m}}"),
            "1");

    assertThat(RestartHash.builder().build().value())
        .isEqualTo("v1:8424d6438c96c96c9a3593b278cfbaa530bb030e4c5135e7e6477483b34af49a");
    assertThat(hash("text", "hello"))
        .isEqualTo("v1:04f307312b2d71c0d54ebb739c52b65f0e6b477ccbbc532ffc56e3cf2ed33d38");
    assertThat(hash("config", config))
        .isEqualTo("v1:fa13dc0c0bae9a6bc6b5400dbc320e05b5b89e238094204097ff71535082c183");
    assertThat(
            RestartHash.builder()
                .add("config", config)
                .key("0123456789abcdef".getBytes(UTF_8))
                .build()
                .value())
        .isEqualTo("v1:9f31d9c109031e244075d8b4dbdbfd697c0ffd7684f09e7bb2362b01382fafe2");
    assertThat(hash("map", map))
        .isEqualTo("v1:a7e15dc050c2d91ad6f19bf7bbb580ff69c9b5b4661e6ea4de4736735834179a");
    assertThat(hash("dto", new Broker("a", false, new Quantity("1024Mi"), 3, 9092, null)))
        .isEqualTo("v1:a494520316634e5a6b5f1e535b714d573ebc2f22b36600f69b245c4ddf973e25");
    assertThat(hash("pod", deployment.getSpec().getTemplate()))
        .isEqualTo("v1:ae2270ebd03a2b031c10d3f5386554420eef06ac99fbe38f815eee95e06b1898");
  }

  @Test
  void theStoredBaselineIsWrittenAndReadAsSpecified() {
    String stored =
        "v1:{\"inputs\":{\"config\":\"d5d23d8b5c21c95458ee015618e2b314e382b1871a3173bf74b0b6c8f5dbb9c7\"},\"introduced\":[\"tls\"]}";
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .addToAnnotations("hygiene.dev/restart-inputs", stored)
            .endMetadata()
            .build();
    Function<String, RestartHash> hash =
        mode ->
            RestartHash.builder()
                .add("config", a.config("{empty: '', mode: " + mode + "}"))
                .introduced("tls")
                .build();

    assertThat(hash.apply("fast").annotations()).isEqualTo(pod.getMetadata().getAnnotations());
    assertThat(hash.apply("fast").decide(pod).reasons()).isEmpty();
    assertThat(hash.apply("slow").decide(pod).reasons())
        .containsExactly("ConfigMap config changed");
  }

  @Test
  void aStoredSecretIsKeyedByItsUidInFormatTwo() {
    Secret login = a.secret("stringData: {used: a}");
    String unkeyed = hash("login", login);
    login.getMetadata().setUid("00000000-0000-0000-0000-000000000001");

    assertThat(RestartHash.builder().add("login", login).build().annotations().values())
        .containsExactly(
            "v2:{\"inputs\":{\"login\":\"e2750dfd2acb234f.0d8dc0cdddca6c52788e9f2b3787d78f67def82a41de9afc13eb764b88bfd988\"}}");
    assertThat(hash("login", login)).isEqualTo(unkeyed);
  }
}
