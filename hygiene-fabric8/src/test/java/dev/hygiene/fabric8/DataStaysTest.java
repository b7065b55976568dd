package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A PersistentVolumeClaim is never deleted, directly or by garbage collection, unless {@code
 * alsoPrune} selects it or its owner.
 */
class DataStaysTest extends WithOwner {
  private final GenericKubernetesResource database = named("database", a.gadget(API, "{}"));

  private Hygiene alsoPruning(Class<?> type) {
    return operator().alsoPrune(type::isInstance).recreateIfImmutable(object -> true).build();
  }

  private StatefulSet deletingItsClaims() {
    return a.statefulSet("1Gi")
        .edit()
        .editSpec()
        .withNewPersistentVolumeClaimRetentionPolicy("Delete", "Retain")
        .endSpec()
        .build();
  }

  @ParameterizedTest
  @ValueSource(classes = {PersistentVolumeClaim.class, StatefulSet.class})
  void aStatefulSetThatOwnsClaimsIsPrunedOnlyIfAlsoPruneSelectsItOrTheClaims(Class<?> selected) {
    reconcile(deletingItsClaims());
    createAs("controller", controlledBy(live(deletingItsClaims()), claim()));

    assertThat(reconcile().unlisted())
        .singleElement()
        .asString()
        .contains("kept: deleting it would delete PersistentVolumeClaim");
    assertThat(sentBy(this::reconcile))
        .noneMatch(request -> request.path().contains("persistentvolumeclaims"));

    reconcile(alsoPruning(selected));
    assertThat(exists(deletingItsClaims())).isFalse();
  }

  @Test
  void aCustomResourceThatIndirectlyOwnsAClaimIsNotPruned() {
    GenericKubernetesResource harmless = named("harmless", a.gadget(API, "{}"));
    reconcile(database, harmless);
    StatefulSet set = createAs("its-operator", controlledBy(live(database), a.statefulSet("1Gi")));
    createAs("controller", controlledBy(set, claim()));

    reconcile();

    assertThat(List.of(database, harmless)).map(this::exists).containsExactly(true, false);
  }

  @Test
  void withoutPermissionToListClaimsOnlyChildrenThatCannotOwnAnyArePruned() {
    StatefulSet plain = named("plain", a.statefulSet("1Gi"));
    reconcile(database, deletingItsClaims(), plain);

    try (KubernetesClient restricted =
        restrictedTo("['*']", "{apiGroups: [apps], resources: [statefulsets], verbs: ['*']}")) {
      reconcile(Hygiene.builder(restricted, MANAGER).listener(listener).build());
    }

    assertThat(List.of(database, deletingItsClaims(), plain))
        .map(this::exists)
        .containsExactly(true, true, false);
    assertThat(listener.warnings)
        .hasSize(2)
        .allMatch(warning -> warning.contains("may not list PersistentVolumeClaim"));
  }

  @Test
  void aClaimIsRecreatedOnlyIfAlsoPruneSelectsIt() {
    String uid = hygiene.apply(claim()).resource().getMetadata().getUid();
    PersistentVolumeClaim edited =
        claim().edit().editSpec().withAccessModes("ReadWriteMany").endSpec().build();

    assertThatThrownBy(() -> alsoPruning(Job.class).apply(edited))
        .isInstanceOf(ImmutableFieldException.class)
        .hasMessageContaining("alsoPrune");
    assertThat(uidOf(edited)).isEqualTo(uid);

    patchAs("kube-controller-manager", edited, "metadata: {finalizers: null}");
    assertThat(alsoPruning(PersistentVolumeClaim.class).apply(edited).outcome())
        .isEqualTo(Outcome.CREATED);
  }

  @Test
  void aCustomResourceThatOwnsAClaimIsNotRecreatedUnlessAlsoPruneSelectsIt() {
    String api = Fixtures.newApi();
    PLANE.installCrd(
        Fixtures.gadgetCrd(
            api,
            "{type: object, properties: {zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}",
            null));
    createAs(
        "controller", controlledBy(hygiene.apply(a.gadget(api, "{zone: a}")).resource(), claim()));

    assertThatThrownBy(() -> alsoPruning(Job.class).apply(a.gadget(api, "{zone: b}")))
        .hasMessageContaining("would delete PersistentVolumeClaim");
  }

  @Test
  void anExistingClaimBecomesAChildButGetsAnOwnerReferenceOnlyWithAlsoPrune() {
    hygiene.apply(claim());

    reconcile(claim());
    assertThat(ownersOf(claim())).isEmpty();
    assertThat(writtenBy(() -> reconcile(restarted(), claim()))).isEmpty();
    assertThat(reconcile(restarted()).unlisted()).singleElement().asString().contains("holds data");

    reconcile(alsoPruning(PersistentVolumeClaim.class), claim());
    assertThat(ownersOf(claim())).containsExactly("one");
  }
}
