package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A takeover in which desired sets a field that excludes one of the old manager's fields, such as
 * {@code valueFrom} in place of {@code value}. A dry run transfers no ownership, so the server
 * would see both fields and reject it. Each test also changes a GitOps stamp on the pod template. A
 * stamp alone must not roll the pods, which is what makes the library want a dry run.
 */
class TakingOverWithASwapTest extends OnRealServer {
  private static final String OLD = "old-operator";

  private Deployment deployment(String spec, String container, String commit) {
    return Fixtures.stamped(a.of(Deployment.class, Fixtures.workload(spec, container)), commit);
  }

  private void assertTakeoverMatchesAFreshCreate(
      Supplier<HygieneBuilder> adopting, HasMetadata old, HasMetadata desired) {
    createAs(OLD, old);
    var previewed = adopting.get().observeOnly(new Preview()).build().apply(desired);

    var result = adopting.get().build().apply(desired);

    assertThat(specOf(result.resource())).isEqualTo(specIfCreated(desired));
    assertThat(result.restart().shouldRestart()).isTrue();
    assertThat(previewed.changes()).isEqualTo(result.changes());
    assertThat(previewed.restart()).isEqualTo(result.restart());
    assertThat(writtenBy(() -> adopting.get().build().apply(desired))).isEmpty();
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
  void aTakeoverThatReplacesAMutuallyExclusiveFieldSucceedsAsPreviewed(
      boolean adoptAll, String oldContainer, String spec, String container) {
    assertTakeoverMatchesAFreshCreate(
        () -> adoptAll ? operator().adoptFrom(OLD) : operator().adoptDesiredFrom(OLD),
        deployment("", oldContainer, "abc"),
        deployment(spec, container, "def"));
  }

  @Test
  void aTakeoverThatSwitchesACrdsOneOfFieldSucceedsAsPreviewed() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, oneOf: [{required: [canary]}, {required: [blueGreen]}], properties: {canary: {type: integer}, blueGreen: {type: integer},"
                + " template: {type: object, x-kubernetes-preserve-unknown-fields: true}}}",
            null));
    String spec =
        "{%s: 1, template: {metadata: {labels: {%s: %s}}, spec: {containers: [{name: app, image: '%s'}]}}}";

    assertTakeoverMatchesAFreshCreate(
        () -> operator().adoptFrom(OLD),
        a.gadget(api, spec.formatted("canary", Fixtures.STAMP, "abc", "app:1")),
        a.gadget(api, spec.formatted("blueGreen", Fixtures.STAMP, "def", "app:2")));
  }
}
