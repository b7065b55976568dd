package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.dto.CodeDefault;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which parts of each type of input go into a restart hash. */
class RestartInputsTest {
  private final Fixtures a = new Fixtures("default");

  record Spec(
      String image,
      Boolean tls,
      Map<String, Object> listeners,
      @NoRestart Integer replicas,
      @NoRestart(keys = "log.*") Map<String, Object> config) {}

  record LaterSpec(@CodeDefault("30") Integer timeout, String added, Boolean tls, String image) {}

  private static String hash(Object value) {
    return RestartHash.builder().add("input", value).build().value();
  }

  private PodTemplateSpec template(String container) {
    return a.deployment(container).getSpec().getTemplate();
  }

  @Test
  void aConfigMapOrSecretIsHashedByItsDataOnly() {
    var relabelled =
        a.generic(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: other, resourceVersion: '7', labels: {a: b}}, binaryData: {k: dg==}}");

    assertThat(
            List.of(
                hash(relabelled),
                hash(a.secret("stringData: {k: v}")),
                hash(a.secret("data: {k: \"dg\\n==\"}")),
                hash(a.secret("data: {k: eA==}, stringData: {k: v}"))))
        .containsOnly(hash(a.config("{k: v}")));
    assertThat(hash(List.of(relabelled))).isEqualTo(hash(List.of(a.config("{k: v}"))));
  }

  @Test
  void similarInputsWithDifferentMeaningsHaveDifferentHashes() {
    assertThat(
            Stream.of(
                    a.config("{}"),
                    a.config("{a: ''}"),
                    a.config("{ab: c}"),
                    a.config("{a: bc}"),
                    a.config("{a: \"bc\\n\"}"),
                    Map.of(),
                    List.of(),
                    "",
                    1,
                    "1",
                    true,
                    "true",
                    List.of(1, 2),
                    List.of(2, 1),
                    List.of(List.of(1), 2),
                    List.of("a", "bc"),
                    List.of("ab", "c"),
                    Map.of("memory", "1Gi"),
                    Map.of("memory", "1024Mi"),
                    Map.of("helm.sh/chart", "a"),
                    Map.of("helm.sh/chart", "b"),
                    9007199254740993L,
                    9007199254740992L,
                    new Spec("a", null, null, null, null),
                    new Spec("a", false, null, null, null),
                    new Spec("a", null, Map.of("plain", Map.of()), null, null),
                    template(""),
                    template("securityContext: {runAsUser: 0}"),
                    template("imagePullPolicy: Always"),
                    template("env: [{name: A}, {name: B}]"),
                    template("env: [{name: B}, {name: A}]"))
                .map(RestartInputsTest::hash))
        .doesNotHaveDuplicates();
  }

  @Test
  void noRestartFieldsAndNewUnsetOrDefaultedFieldsDoNotChangeTheHash() {
    assertThat(
            List.of(
                hash(new Spec("a", true, null, 3, Map.of("log.level", "debug"))),
                hash(new LaterSpec(null, null, true, "a")),
                hash(new LaterSpec(30, null, true, "a"))))
        .containsOnly(hash(new Spec("a", true, null, 1, null)));
    assertThat(hash(new Spec("a", true, null, 1, Map.of("threads", 2))))
        .isNotEqualTo(hash(new Spec("a", true, null, 1, null)));
  }

  @Test
  void aWholeResourceIsHashedWithoutStampsStatusServerMetadataOrThePauseAnnotation() {
    String yaml =
        "{apiVersion: example.com/v1, kind: Gadget, metadata: {name: a, %s}, spec: {a: 1}, status: {b: %s}}";

    assertThat(
            hash(
                a.generic(
                    yaml.formatted(
                        "resourceVersion: '2', generation: 3, finalizers: [a/b], annotations: {fluxcd.io/sync-checksum: x, hygiene.dev/pause-restarts: 'true'}",
                        2))))
        .isEqualTo(hash(a.generic(yaml.formatted("", 1))))
        .isNotEqualTo(hash(a.generic(yaml.formatted("labels: {team: a}", 1))));
  }

  @Test
  void aLabelThatACustomFilterIgnoresIsNotHashed() {
    PodTemplateSpec built = template("");
    built.getMetadata().getLabels().put("acme.io/build-id", "7");

    assertThat(hash(built)).isNotEqualTo(hash(template("")));
    assertThat(
            RestartHash.builder()
                .add("input", built)
                .filter(MetadataFilter.gitOps().ignoreLabels("acme.io/build-*"))
                .build()
                .value())
        .isEqualTo(hash(template("")));
  }

  @Test
  void addOnlyAndAddExceptSelectTheKeysToHash() {
    assertThat(
            RestartHash.builder()
                .addOnly("input", a.config("{a: b, c: d}"), "a", "missing")
                .build()
                .value())
        .isEqualTo(hash(a.config("{a: b}")));
    assertThat(
            RestartHash.builder()
                .addExcept("input", Map.of("a", 1, "log.level", 2), "log.*")
                .build()
                .value())
        .isEqualTo(hash(Map.of("a", 1)));
    assertThatThrownBy(() -> RestartHash.builder().addOnly("input", "text", "a").build())
        .hasMessageContainingAll("\"input\"", "@NoRestart");
  }

  @Test
  void addReferencedByHashesEachReferencedObjectByTheKeysThatPodsUse() {
    PodTemplateSpec template =
        Fixtures.YAML.unmarshal(
            """
            spec:
              initContainers: [{name: init, envFrom: [{configMapRef: {name: c1}}, {secretRef: {name: s1}}]}]
              containers:
                - name: app
                  env:
                    - {name: A, valueFrom: {configMapKeyRef: {name: c2, key: used}}}
                    - {name: B, valueFrom: {secretKeyRef: {name: s2, key: used}}}
                    - {name: C, valueFrom: {secretKeyRef: {name: s3, key: used}}}
              imagePullSecrets: [{name: unread}]
              volumes:
                - {name: a, configMap: {name: c3, items: [{key: used, path: p}]}}
                - {name: b, secret: {secretName: s3}}
                - {name: c, projected: {sources: [{configMap: {name: c4}}, {secret: {name: s4, items: [{key: used, path: p}]}}]}}
                - {name: d, configMap: {name: absent, optional: true}}
            """,
            PodTemplateSpec.class);
    Function<String, RestartHash> hash =
        data ->
            RestartHash.builder()
                .addReferencedBy(
                    template,
                    name ->
                        name.equals("absent")
                            ? null
                            : a.of(
                                ConfigMap.class,
                                "{metadata: {name: %s}, data: %s}".formatted(name, data)),
                    name ->
                        a.of(
                            Secret.class,
                            "{metadata: {name: %s}, stringData: %s}".formatted(name, data)))
                .build();
    Pod pod =
        new PodBuilder()
            .withNewMetadata()
            .withAnnotations(hash.apply("{used: a, other: a}").annotations())
            .endMetadata()
            .build();

    assertThat(hash.apply("{used: b, other: a}").decide(pod).reasons()).hasSize(8);
    assertThat(hash.apply("{used: a, other: b}").decide(pod).reasons())
        .containsExactly(
            "ConfigMap c1 changed",
            "ConfigMap c4 changed",
            "Secret s1 changed",
            "Secret s3 changed");
  }

  @Test
  void aKeyedHashDiffersFromTheUnkeyedOneAndAShortKeyIsRejected() {
    Secret secret = a.secret("stringData: {password: hunter2}");
    RestartHash guess = RestartHash.builder().add("login", secret).build();
    RestartHash keyed = RestartHash.builder().add("login", secret).key(new byte[32]).build();

    assertThat(keyed.value()).isNotEqualTo(guess.value());
    assertThat(keyed.annotations()).isNotEqualTo(guess.annotations());
    assertThatThrownBy(() -> RestartHash.builder().key(new byte[4]))
        .hasMessageContaining("at least 16");
  }

  @Test
  void inputNamesMayContainAnyCharacterAndMustBeUnique() {
    RestartHash odd = RestartHash.builder().add("a\",\n=b", 1).build();

    assertThat(
            RestartHash.builder()
                .add("a\",\n=b", 2)
                .build()
                .decide(
                    new PodBuilder()
                        .withNewMetadata()
                        .withAnnotations(odd.annotations())
                        .endMetadata()
                        .build())
                .reasons())
        .containsExactly("input \"a\\\",\\n=b\" changed");
    assertThatThrownBy(() -> RestartHash.builder().add("a", 1).add("a", 2))
        .hasMessageContaining("given twice");
  }
}
