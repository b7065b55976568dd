package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Change;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Invalid arguments, malformed objects and oversized values are rejected clearly or handled safely.
 */
class BadInputTest extends OnRealServer {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}} | .metadata.name is missing",
        "{apiVersion: v1, metadata: {name: a}} | .kind is missing",
        "{kind: ConfigMap, metadata: {name: a}} | .apiVersion is missing"
      })
  void anObjectWithoutANameKindOrApiVersionIsRejectedBeforeAnyRequest(String yaml, String message) {
    assertThatThrownBy(() -> hygiene.apply(a.generic(yaml)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
    assertThat(log.requests()).isEmpty();
  }

  @Test
  void aLiveCopyOfADifferentObjectIsRejected() {
    var live = hygiene.apply(a.config("{a: b}")).resource();

    for (HasMetadata other :
        List.of(
            a.secret("data: {}"),
            new Fixtures("elsewhere").config("{a: b}"),
            a.of(ConfigMap.class, "metadata: {name: other}"))) {
      assertThatThrownBy(() -> hygiene.drift(other, live))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(
              "the live object is another one, ConfigMap " + namespace + "/config");
    }
  }

  static Stream<Consumer<ManagedFieldsEntry>> corruptions() {
    Function<String, Consumer<ManagedFieldsEntry>> fields =
        yaml -> entry -> entry.getFieldsV1().getAdditionalProperties().putAll(Fixtures.tree(yaml));
    return Stream.of(
        entry -> entry.setFieldsType("FieldsV2"),
        entry -> entry.setFieldsV1(null),
        entry -> entry.setManager(null),
        fields.apply("{'f:spec': 7}"),
        fields.apply("{nonsense: {}}"),
        fields.apply("{'k:{broken': {}}"),
        fields.apply("{'f:spec': {'i:0': {}}}"));
  }

  @ParameterizedTest
  @MethodSource("corruptions")
  void damagedManagedFieldsCountAsDriftAndTheNextApplyStillWorks(
      Consumer<ManagedFieldsEntry> corruption) {
    var stored = hygiene.apply(Fixtures.stamped(a.deployment(), "1")).resource();
    var damaged = live(stored);
    corruption.accept(damaged.getMetadata().getManagedFields().get(0));

    assertThat(restarted().drift(a.deployment(), damaged).isEmpty()).isFalse();
    assertThat(
            restarted()
                .apply(Fixtures.scaled(a.deployment(), 2), damaged)
                .resource()
                .getSpec()
                .getReplicas())
        .isEqualTo(2);
  }

  @Test
  void aCopyWithoutManagedFieldsCostsAReadAndNoWrite() {
    var stripped = hygiene.apply(a.config("{a: b, c: d}")).resource();
    stripped.getMetadata().setManagedFields(null);
    Hygiene restarted = restarted();

    assertThat(restarted.drift(a.config("{a: b}"), stripped).isEmpty()).isFalse();
    assertThat(sentBy(() -> restarted.apply(a.config("{a: b, c: d}"), stripped)))
        .extracting(RequestLog.Request::method)
        .containsExactly("GET");
    assertThat(sentBy(() -> restarted.apply(a.config("{a: b, c: d}"), stripped))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1K", "one", "1e999999999", "''"})
  void anInvalidQuantityCountsAsDriftSoThatTheServerValidatesIt(String quantity) {
    String yaml =
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: %s}}}";
    var live = hygiene.apply(a.generic(yaml.formatted("1k"))).resource();

    assertThat(
            paths(
                restarted()
                    .drift(
                        a.generic(
                            yaml.formatted(
                                quantity.startsWith("1e") ? "'" + quantity + "'" : quantity)),
                        live)
                    .changes()))
        .containsExactly(".spec.hard.pods");
  }

  @Test
  void oversizedTooDeepAndCyclicObjectsAreRejectedBeforeAnyRequest() {
    var large = new ConfigMapBuilder(a.config("{}")).addToData("a", "x".repeat(9 << 20)).build();
    Object nested = "leaf";
    for (int i = 0; i < 100_000; i++) {
      nested = Map.of("a", nested);
    }
    var deep = a.gadget("example.com/v1", "{}");
    deep.setAdditionalProperty("spec", nested);
    var cyclic = a.gadget("example.com/v1", "{}");
    cyclic.setAdditionalProperty("spec", cyclic.getAdditionalProperties());

    assertThatThrownBy(() -> hygiene.apply(large))
        .hasMessageContaining("/config is larger than 8 MiB");
    assertThatThrownBy(() -> hygiene.apply(deep)).hasMessageContaining("levels deep");
    assertThatThrownBy(() -> hygiene.apply(cyclic)).hasMessageContaining("cycle");
    assertThatThrownBy(() -> RestartHash.builder().add("deep", deep).build())
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(hygiene.drift(a.gadget("example.com/v1", "{a: 1}"), deep).isEmpty()).isFalse();
    assertThat(log.requests()).isEmpty();
  }

  @Test
  void anObjectJustWithinTheDepthLimitIsCompared() {
    String yaml =
        "{\"apiVersion\":\"example.com/v1\",\"kind\":\"Gadget\",\"metadata\":{\"name\":\"a\"},\"spec\":"
            + "{\"a\":".repeat(490)
            + "%s"
            + "}".repeat(491);
    Function<Integer, HasMetadata> deep =
        leaf -> Fixtures.YAML.unmarshal(yaml.formatted(leaf), GenericKubernetesResource.class);

    assertThat(hygiene.drift(deep.apply(1), deep.apply(2)).changes())
        .extracting(Change::desired)
        .containsExactly(1);
  }

  @Test
  void invalidOptionsAreRejectedByTheBuilderAtOnce() {
    for (String name : List.of("", " ", "a\nb", "x".repeat(129), "\u00fc".repeat(65))) {
      assertThatThrownBy(() -> Hygiene.create(client, name))
          .hasMessageContaining("cannot be a field manager's name");
      assertThatThrownBy(() -> operator().adoptFrom(name))
          .hasMessageContaining("cannot be a field manager's name");
    }
    for (String path :
        List.of(
            "spec.replicas",
            "/spec/replicas",
            ".spec.",
            ".a[",
            ".metadata.labels.example.com/key",
            "")) {
      assertThatThrownBy(() -> operator().leaveToOthers(path))
          .hasMessageContaining("is not a field path")
          .hasMessageContaining("Write it like");
    }
    assertThatThrownBy(() -> operator().mask(".")).hasMessageContaining("names no field");
    assertThatThrownBy(() -> operator().maxReceipts(-1))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "my config",
        "config?x",
        "config#x",
        "a/b",
        "100%",
        "..",
        "Upper_Case",
        "caf\u00e9"
      })
  void anInvalidNameAppearsInTheErrorAndNoOtherObjectIsWritten(String name) {
    var unrelated = hygiene.apply(a.config("{a: b}")).resource();
    var desired = a.config("{a: c}");
    desired.getMetadata().setName(name);

    assertThatThrownBy(() -> hygiene.apply(desired))
        .hasMessageContainingAll("ConfigMap", "metadata.name", name);
    assertThat(live(unrelated)).isEqualTo(unrelated);
  }

  @Test
  void aValueTooLargeForMemoryIsRejectedWithoutBeingCopied() {
    List<String> huge = Collections.nCopies(Integer.MAX_VALUE, "x".repeat(100));
    var builtIn = a.deployment();
    Fixtures.container(builtIn).setArgs(huge);
    var custom = a.gadget("example.com/v1", "{}");
    custom.setAdditionalProperty("spec", Map.of("items", huge));
    record Status(List<String> items) {}

    assertThatThrownBy(() -> hygiene.apply(builtIn))
        .hasMessageContaining("/web is larger than 8 MiB");
    assertThatThrownBy(() -> hygiene.drift(custom, null))
        .hasMessageContaining("/one is larger than 8 MiB");
    assertThatThrownBy(() -> hygiene.applyStatus(custom, new Status(huge)))
        .hasMessageContaining("/one is larger than 8 MiB");
  }

  @Test
  void aWholeResourceIsRefusedAsAStatus() {
    Deployment stored =
        hygiene
            .applyStatus(hygiene.apply(a.deployment()).resource(), Map.of("collisionCount", 1))
            .resource();

    for (Object whole : List.of(stored, Models.DEFAULT.tree(stored))) {
      assertThatThrownBy(() -> hygiene.applyStatus(stored, whole))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("/web", ".status", "Pass only its status");
    }
    assertThat(live(stored).getStatus().getCollisionCount()).isEqualTo(1);
  }
}
