package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.field.FieldManager;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.field.Ownership;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The option {@code leaveToOthers}, with which the operator sets a field once and then keeps its
 * live value.
 */
class LeavingFieldsToOthersTest extends OnRealServer {
  @Test
  void leavingReplicasToOthersNeverResetsThem() {
    hygiene.apply(Fixtures.scaled(a.deployment(), 3));
    Hygiene autoscaled = operator().leaveToOthers(".spec.replicas").build();

    assertThat(writtenBy(() -> autoscaled.apply(a.deployment()))).isEmpty();
    assertThat(autoscaled.apply(a.deployment("args: [-v]")).resource().getSpec().getReplicas())
        .isEqualTo(3);

    var scaled = patchAs("autoscaler", a.deployment(), "spec: {replicas: 7}");
    assertThat(
            sentBy(() -> autoscaled.apply(Fixtures.scaled(a.deployment("args: [-v]"), 1), scaled)))
        .isEmpty();
    var after = autoscaled.apply(Fixtures.scaled(a.deployment(), 1), scaled).resource();
    assertThat(after.getSpec().getReplicas()).isEqualTo(7);
    assertThat(Ownership.of(Models.DEFAULT.tree(after)).ownersOf(FieldPath.of("spec", "replicas")))
        .extracting(FieldManager::name)
        .containsExactly("autoscaler");
  }

  @Test
  void applyingWithAStaleCopyDoesNotUndoTheAutoscalersChange() {
    Hygiene autoscaled = operator().leaveToOthers(".spec.replicas").build();
    var stale = autoscaled.apply(Fixtures.scaled(a.deployment(), 3)).resource();
    assertThat(stale.getSpec().getReplicas()).as("desired's value serves at creation").isEqualTo(3);
    patchAs("autoscaler", stale, "spec: {replicas: 7}");

    var after = autoscaled.apply(Fixtures.scaled(a.deployment("args: [-v]"), 3), stale).resource();

    assertThat(after.getSpec().getReplicas()).isEqualTo(7);
  }

  @Test
  void aPatternMatchesInsideKeyedListsAndKeepsFieldsThatDesiredNoLongerHas() {
    hygiene.apply(a.deployment("resources: {limits: {cpu: 2, memory: 1Gi}}"));
    Hygiene resized =
        operator()
            .leaveToOthers(
                ".spec.template.spec.containers[*].resources.limits.cpu",
                ".spec.template.spec.containers[name=app].image")
            .build();
    setImage("image-updater", a.deployment(), "app:9");

    var container = Fixtures.container(resized.apply(a.deployment()).resource());

    assertThat(container.getResources().getLimits()).isEqualTo(Map.of("cpu", new Quantity("2")));
    assertThat(container.getImage()).isEqualTo("app:9");
  }

  @Test
  void aFieldLeftToOthersInsideAnAtomicListKeepsItsLiveValue() {
    Function<String, GenericKubernetesResource> role =
        verbs ->
            a.generic(
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [{apiGroups: [''], resources: [pods], verbs: %s}]}"
                    .formatted(verbs));
    Hygiene sharing = operator().leaveToOthers(".rules[*].resourceNames").build();
    sharing.apply(role.apply("[get]"));
    patchAs(
        "other",
        role.apply("[get]"),
        "rules: [{apiGroups: [''], resources: [pods], verbs: [get], resourceNames: [web]}]");

    var after = sharing.apply(role.apply("[list]")).resource();

    assertThat(after.<List<String>>get("rules", 0, "resourceNames")).containsExactly("web");
    assertThat(after.<List<String>>get("rules", 0, "verbs")).containsExactly("list");
  }

  @Test
  void theOptionAffectsOnlyObjectsThatMatchItsPredicate() {
    Hygiene statefulSetsOnly =
        operator().leaveToOthers(StatefulSet.class::isInstance, ".spec.replicas").build();
    statefulSetsOnly.apply(Fixtures.scaled(a.deployment(), 3));

    assertThat(
            statefulSetsOnly
                .apply(Fixtures.scaled(a.deployment(), 4))
                .resource()
                .getSpec()
                .getReplicas())
        .isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {".stringData.password", ".data.password", ".stringData[*]", ".stringData"})
  void aSecretsKeyIsLeftToOthersByAPatternForDataOrForStringData(String pattern) {
    Hygiene generating = operator().leaveToOthers(pattern).build();
    var desired = a.secret("stringData: {password: initial}");
    generating.apply(desired);
    var rotated = patchAs("user", desired, "stringData: {password: rotated}");

    assertThat(generating.apply(desired).resource().getData()).isEqualTo(rotated.getData());
  }
}
