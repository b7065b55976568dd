package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Desired sets what cannot stand beside a predecessor's field. A dry run changes no ownership, so
 * the server would refuse one. Each template has a new stamp, which alone must not roll it, and
 * that is what calls for a dry run.
 */
class TakingOverWithASwapTest extends OnRealServer {
  private static final String OLD = "old-operator";

  private Deployment deployment(String spec, String container, String commit) {
    return Fixtures.stamped(a.of(Deployment.class, Fixtures.workload(spec, container)), commit);
  }

  private void assertLands(Supplier<HygieneBuilder> heir, HasMetadata old, HasMetadata desired) {
    createAs(OLD, old);
    var foretold = heir.get().observeOnly(new Preview()).build().apply(desired);

    var result = heir.get().build().apply(desired);

    assertThat(specOf(result.resource())).isEqualTo(specIfCreated(desired));
    assertThat(result.restart().shouldRestart()).isTrue();
    assertThat(foretold.changes()).isEqualTo(result.changes());
    assertThat(foretold.restart()).isEqualTo(result.restart());
    assertThat(writtenBy(() -> heir.get().build().apply(desired))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      true  | args: [a]                             | strategy: {type: Recreate}, | args: [b]
      false | args: [a]                             | strategy: {type: Recreate}, | args: [b]
      true  | env: [{name: A, value: b}]            | replicas: 1,                | env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      false | env: [{name: A, value: b}]            | replicas: 1,                | env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
      true  | readinessProbe: {httpGet: {port: 80}} | replicas: 1,                | readinessProbe: {tcpSocket: {port: 80}}
      false | readinessProbe: {httpGet: {port: 80}} | replicas: 1,                | readinessProbe: {tcpSocket: {port: 80}}
      """)
  void itLandsAsPreviewed(boolean whole, String oldContainer, String spec, String container) {
    assertLands(
        () -> whole ? operator().adoptFrom(OLD) : operator().adoptDesiredFrom(OLD),
        deployment("", oldContainer, "abc"),
        deployment(spec, container, "def"));
  }

  @Test
  void soItDoesWhereOnlyACrdKnowsTheRule() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, oneOf: [{required: [canary]}, {required: [blueGreen]}], properties: {canary: {type: integer}, blueGreen: {type: integer},"
                + " template: {type: object, x-kubernetes-preserve-unknown-fields: true}}}",
            null));
    String spec =
        "{%s: 1, template: {metadata: {labels: {%s: %s}}, spec: {containers: [{name: app, image: '%s'}]}}}";

    assertLands(
        () -> operator().adoptFrom(OLD),
        a.gadget(api, spec.formatted("canary", Fixtures.STAMP, "abc", "app:1")),
        a.gadget(api, spec.formatted("blueGreen", Fixtures.STAMP, "def", "app:2")));
  }
}
