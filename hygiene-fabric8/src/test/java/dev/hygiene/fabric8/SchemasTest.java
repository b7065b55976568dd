package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Custom resources are compared by the schema that the server publishes. */
class SchemasTest extends OnRealServer {
  private static final String SPEC =
      """
      {type: object, properties: {
        free: {type: object, x-kubernetes-preserve-unknown-fields: true},
        size: {x-kubernetes-int-or-string: true},
        template: {type: object, properties: {metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}}},
        ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol],
          items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}},
        rules: {type: array, items: {type: object, properties: {
          name: {type: string},
          weight: {type: integer, default: %d},
          limit: {type: integer, nullable: true, default: 5},
          retry: {type: object, default: {}, properties: {times: {type: integer, default: 3}}},
          byHost: {type: object, additionalProperties: {type: object, properties: {tls: {type: boolean, default: true}}}}}}}}}
      """;
  private static final String PLAIN = "{rules: [{name: a}]}";

  private final String api = Fixtures.newApi();

  @BeforeEach
  void installCrd() {
    publish(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN,
        "{rules: [{retry: {}}, {weight: null}]}",
        "{rules: [{byHost: {a: {}}}]}",
        "{rules: [{limit: null}]}",
        "{ports: [{port: 53}, {port: 53, protocol: UDP}]}",
        "{ports: [{port: 80, protocol: null}]}"
      })
  void crdDefaultsCauseNoWriteAfterAnOperatorRestart(String spec) {
    var live = hygiene.apply(a.gadget(api, spec)).resource();

    assertThat(writtenBy(() -> restarted().apply(a.gadget(api, spec), live))).isEmpty();
    assertThat(live.getMetadata().getAnnotations()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{rules: [{}]} | {rules: [{limit: null}]}",
        "{rules: [{limit: null}]} | {rules: [{}]}",
        "{rules: [{weight: 2}]} | {rules: [{}]}",
        "{rules: [{retry: {times: 0}}]} | {rules: [{}]}",
        "{rules: [{name: a}]} | {rules: [{}]}",
        "{rules: [{}]} | {rules: [{name: \"\"}]}",
        "{size: 1Gi} | {size: 1024Mi}",
        "{free: {metadata: {labels: {STAMP: a}}}} | {free: {metadata: {labels: {STAMP: b}}}}"
      })
  void aRealChangeIsDetectedAndApplied(String before, String after) {
    var live = hygiene.apply(a.gadget(api, before.replace("STAMP", Fixtures.STAMP))).resource();
    var edited = a.gadget(api, after.replace("STAMP", Fixtures.STAMP));
    Hygiene withSchema = restartedWithSchema();

    assertThat(withSchema.drift(edited, live).isEmpty()).isFalse();
    assertThat(withSchema.apply(edited, live).resource().<Object>get("spec"))
        .isNotEqualTo(live.get("spec"));
  }

  @Test
  void aStampInATemplateThatTheSchemaDeclaresIsIgnored() {
    String spec = "{template: {metadata: {labels: {" + Fixtures.STAMP + ": %s}}}}";
    var live = hygiene.apply(a.gadget(api, spec.formatted("a"))).resource();

    assertThat(writtenBy(() -> restarted().apply(a.gadget(api, spec.formatted("b")), live)))
        .isEmpty();
  }

  @Test
  void aStatusInDesiredIsIgnoredIfTheCrdHasAStatusSubresource() {
    var desired = a.gadget(api, "{size: 1}");
    desired.setAdditionalProperty("status", Map.of("phase", "New"));
    var live = hygiene.apply(desired).resource();

    assertThat(writtenBy(() -> restarted().apply(desired, live))).isEmpty();
  }

  @Test
  void applyFetchesTheSchemaOnceForTwentyObjectsAndDriftNeverFetchesIt() {
    var desired = IntStream.range(0, 20).mapToObj(i -> named("g" + i)).toList();
    var live = desired.stream().map(gadget -> hygiene.apply(gadget).resource()).toList();
    Hygiene next = restarted();

    assertThat(sentBy(() -> next.drift(desired.get(0), live.get(0)))).isEmpty();
    assertThat(
            sentBy(
                () -> IntStream.range(0, 20).forEach(i -> next.apply(desired.get(i), live.get(i)))))
        .extracting(RequestLog.Request::path)
        .containsExactly("/openapi/v3/apis/" + api);
  }

  @Test
  void aServiceAccountWithoutAnyRoleCanFetchTheSchema() {
    var live = hygiene.apply(a.gadget(api, PLAIN)).resource();
    try (var restricted =
        new KubernetesClientBuilder().withConfig(PLANE.configFor(namespace, "nobody")).build()) {
      assertThat(Hygiene.create(restricted, MANAGER).apply(a.gadget(api, PLAIN), live).outcome())
          .isEqualTo(Outcome.UNCHANGED);
    }
  }

  @Test
  void aChangeThatAStaleSchemaCallsANoOpIsStillApplied() {
    var live = hygiene.apply(a.gadget(api, "{rules: [{weight: 1}]}")).resource();
    publish(2);

    var after = hygiene.apply(a.gadget(api, "{rules: [{}]}"), live).resource();

    assertThat(after.<Integer>get("spec", "rules", 0, "weight")).isEqualTo(2);
  }

  @Test
  void aNewDefaultIsSeenAfterARestartOrWhenTheReceiptExpires() {
    var live = hygiene.apply(a.gadget(api, PLAIN)).resource();
    publish(2);

    assertThat(restartedWithSchema().drift(a.gadget(api, PLAIN), live).isEmpty()).isFalse();
    advanceClock(Duration.ofHours(7));
    assertThat(
            hygiene
                .apply(a.gadget(api, PLAIN), live)
                .resource()
                .<Integer>get("spec", "rules", 0, "weight"))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "403 | x | 1 | answered 403",
        "404 | x | 1 | answered 404",
        "500 | x | 1 | answered 500",
        "200 | <html> | 1 | no JSON object",
        "200 | {} | 1 | does not describe Gadget",
        "200 | x | 17000000 | larger than 16 MiB"
      })
  void withoutASchemaEachObjectCostsOneWriteAndTheOperatorWarnsOnce(
      int code, String body, int times, String cause) throws IOException {
    var desired = List.of(named("a"), named("b"));
    var live = desired.stream().map(gadget -> hygiene.apply(gadget).resource()).toList();
    try (var network = new FaultyNetwork(admin, 3)) {
      network.serveSchemas(code, body.repeat(times));
      Hygiene withoutSchema = Hygiene.builder(network.client(), MANAGER).listener(listener).build();
      listener.writes.clear();

      for (int pass = 0; pass < 6; pass++) {
        withoutSchema.apply(desired.get(pass % 2), live.get(pass % 2));
      }

      assertThat(listener.writes).containsExactly(Outcome.UNCHANGED, Outcome.UNCHANGED);
      assertThat(network.schemaRequests()).isOne();
      assertThat(listener.warnings)
          .singleElement()
          .asString()
          .contains("/openapi/v3/apis/" + api, cause);
    }
  }

  private GenericKubernetesResource named(String name) {
    var gadget = a.gadget(api, PLAIN);
    gadget.getMetadata().setName(name);
    return gadget;
  }

  /** A restarted operator that has fetched the schema, but has not seen the test's own gadget. */
  private Hygiene restartedWithSchema() {
    Hygiene operator = restarted();
    operator.apply(named("twin"));
    return operator;
  }

  /**
   * Installs the CRD with this default for {@code weight}, and waits until the server publishes and
   * applies it.
   */
  private void publish(int weight) {
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            SPEC.formatted(weight).replace('\n', ' '),
            "{type: object, properties: {phase: {type: string}}}"));
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(admin.raw("/openapi/v3/apis/" + api)).contains("\"default\":" + weight);
              assertThat(
                      admin
                          .resource(named("probe"))
                          .dryRun()
                          .create()
                          .<Integer>get("spec", "rules", 0, "weight"))
                  .isEqualTo(weight);
            });
  }
}
