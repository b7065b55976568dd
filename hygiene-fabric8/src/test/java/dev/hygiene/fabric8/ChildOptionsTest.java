package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.ForeignObjectException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Named sets, and children that are retained, shared or cleaned up by a finalizer. */
class ChildOptionsTest extends WithOwner {
  private final ConfigMap config = a.config("{a: b}");
  private final Secret secret = a.secret("data: {}");
  private final ClusterRole role =
      new ClusterRoleBuilder().withNewMetadata().withName(namespace).endMetadata().build();

  private static Children with(HasMetadata child, ChildOption... options) {
    return Children.of().add(child, options);
  }

  @Test
  void oneSetCanHaveChildrenWithEachOption() {
    Service service = service();
    PersistentVolumeClaim claim = claim();

    Children children =
        Children.of(service)
            .add(claim, ChildOption.retained())
            .add(config, ChildOption.shared())
            .add(role, ChildOption.cleanedUpByFinalizer())
            .named("database");
    hygiene.applyChildren(owner, children);

    assertThat(List.of(service, claim, config, role))
        .map(child -> ownersOf(child).size())
        .containsExactly(1, 0, 1, 0);
    assertThat(writtenBy(() -> reconcile(restarted(), children))).isEmpty();
  }

  @Test
  void eachNamedSetPrunesOnlyItsOwnChildrenAndAnIdlePassWritesNothing() {
    Consumer<Hygiene> all =
        operator -> {
          reconcile(operator, Children.of(config).named("web, or: anything"));
          reconcile(operator, Children.of(secret).named("database"));
          reconcile(operator, service());
        };
    all.accept(hygiene);

    assertThat(writtenBy(() -> all.accept(hygiene))).isEmpty();
    assertThat(writtenBy(() -> all.accept(restarted()))).isEmpty();
    reconcile(restarted(), Children.of().named("database"));
    assertThat(List.of(config, secret, service()))
        .map(this::exists)
        .containsExactly(true, false, true);
  }

  @Test
  void aChangeToAnySetWakesTheOwner() {
    reconcile(hygiene, Children.of(config).named("web"));
    reconcile(hygiene, Children.of(secret).named("database"));

    assertThat(hygiene.ownersToWake(live(config), patchAs("user", config, "data: {a: c}")))
        .hasSize(1);
  }

  @Test
  void aChildMovesToTheSetThatListsItNext() {
    reconcile(secret);
    String uid = uidOf(secret);

    reconcile(hygiene, Children.of(secret).named("database"));
    reconcile(restarted());
    assertThat(uidOf(secret)).isEqualTo(uid);

    reconcile(restarted(), Children.of().named("database"));
    assertThat(exists(secret)).isFalse();
  }

  @Test
  void aChildListedInTwoSetsCausesOneWarningAndNoRepeatedWrites() {
    Runnable both =
        () ->
            List.of("one", "two")
                .forEach(set -> reconcile(hygiene, Children.of(secret).named(set)));
    both.run();
    both.run();

    assertThat(writtenBy(both)).isEmpty();
    assertThat(listener.warnings).singleElement().asString().contains("two sets");
  }

  @Test
  void aConfigMapIsNotPrunedWhileAWorkloadOfAnotherSetUsesIt() {
    reconcile(hygiene, Children.of(config).named("config"));
    reconcile(a.deployment(READS_CONFIG));

    reconcile(restarted(), Children.of().named("config"));

    assertThat(exists(config)).isTrue();
  }

  @Test
  void aRetainedChildLosesItsOwnerReferenceWhoeverWroteItAndIsNeverPruned() {
    createAs("old-operator", controlledBy(owner, claim()));
    Hygiene pruningAll = operator().alsoPrune(object -> true).build();
    reconcile(pruningAll, claim());

    reconcile(pruningAll, with(claim(), ChildOption.retained()));
    assertThat(ownersOf(claim())).isEmpty();
    assertThat(writtenBy(() -> reconcile(restarted(), with(claim(), ChildOption.retained()))))
        .isEmpty();

    reconcile(pruningAll);
    reconcile(operator().alsoPrune(object -> true).build());
    assertThat(exists(claim())).isTrue();
  }

  @Test
  void noChildOptionTakesOverAUsersObjectOfTheSameName() {
    ConfigMap theirs = createAs("user", a.config("{theirs: x}"));

    for (ChildOption option :
        List.of(ChildOption.retained(), ChildOption.shared(), ChildOption.cleanedUpByFinalizer())) {
      assertThatThrownBy(() -> reconcile(hygiene, with(config, option)))
          .isInstanceOf(ForeignObjectException.class);
    }
    assertThat(live(theirs)).isEqualTo(theirs);
  }

  @Test
  void contradictoryOptionsAndBlankNamesAreRefused() {
    assertThatThrownBy(() -> with(config, ChildOption.retained(), ChildOption.shared()))
        .hasMessageContainingAll("config", "retained()");
    assertThatThrownBy(() -> Children.of().named(" ")).hasMessageContaining("blank name");
  }

  @Test
  void aSharedChildCausesNoRepeatedWritesAndIsDeletedWhenItsLastOwnerDropsIt() {
    HasMetadata other = anotherOwner();
    Consumer<Hygiene> both =
        operator ->
            List.of(owner, other)
                .forEach(
                    one -> operator.applyChildren(live(one), with(config, ChildOption.shared())));
    both.accept(hygiene);

    assertThat(ownersOf(config)).containsExactly("one", "two");
    assertThat(live(config).getMetadata().getOwnerReferences())
        .allMatch(reference -> reference.getController() == null);
    assertThat(writtenBy(() -> both.accept(hygiene))).isEmpty();
    assertThat(writtenBy(() -> both.accept(restarted()))).isEmpty();

    assertThat(reconcile().unlisted())
        .singleElement()
        .asString()
        .contains("kept: it has another owner");
    assertThat(ownersOf(config)).containsExactly("two");
    restarted().applyChildren(live(other), List.of());
    assertThat(exists(config)).isFalse();
  }

  @Test
  void aSharedChildIsPrunedOnceTheOtherOwnersReferenceHasBeenRemoved() {
    HasMetadata other = anotherOwner();
    reconcile(hygiene, with(config, ChildOption.shared()));
    hygiene.applyChildren(other, with(config, ChildOption.shared()));
    admin
        .resource(live(config))
        .edit(
            child -> {
              child.removeOwnerReference(other);
              return child;
            });

    reconcile();

    assertThat(exists(config)).isFalse();
  }

  /** A Service, and these children with the option {@code cleanedUpByFinalizer()}. */
  private Children serviceAndFinalizedChildren(HasMetadata... children) {
    Children set = Children.of(service());
    Stream.of(children).forEach(child -> set.add(child, ChildOption.cleanedUpByFinalizer()));
    return set;
  }

  @Test
  void childrenOutsideTheNamespaceArePrunedAndTheFinalizerIsRemovedWithTheLast() {
    ConfigMap inOtherNamespace = new Fixtures(PLANE.newNamespace()).config("{}");
    reconcile(hygiene, serviceAndFinalizedChildren(role, inOtherNamespace));
    assertThat(ownersOf(inOtherNamespace)).isEmpty();
    assertThat(
            writtenBy(
                () -> reconcile(restarted(), serviceAndFinalizedChildren(role, inOtherNamespace))))
        .isEmpty();

    reconcile(restarted(), serviceAndFinalizedChildren(role));
    assertThat(List.of(role, inOtherNamespace)).map(this::exists).containsExactly(true, false);
    assertThat(live(owner).getFinalizers()).hasSize(1);

    reconcile(restarted(), serviceAndFinalizedChildren());
    assertThat(exists(role)).isFalse();
    assertThat(live(owner).getFinalizers()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deletingTheOwnerDeletesChildrenOutsideItsNamespaceExceptVolumeClaims(boolean recordWiped) {
    Fixtures elsewhere = new Fixtures(PLANE.newNamespace());
    PersistentVolumeClaim data = claim();
    data.getMetadata().setNamespace(elsewhere.namespace());
    reconcile(
        hygiene, serviceAndFinalizedChildren(role, elsewhere.config("{}"), data).named("far"));
    if (recordWiped) {
      patchAs("argocd", owner, "metadata: {annotations: null}");
    }
    delete(owner);

    assertThat(outcomes(reconcile(restarted(), config))).containsExactly(Outcome.GONE);

    assertThat(List.of(role, elsewhere.config("{}"), data))
        .map(this::exists)
        .containsExactly(false, false, true);
    assertThat(live(owner)).isNull();
  }

  @Test
  void deletingTheOwnerWithTheOrphanPolicyKeepsAClusterScopedChild() {
    reconcile(hygiene, serviceAndFinalizedChildren(role));
    orphan(service());

    hygiene.cleanUpChildren(live(owner));

    assertThat(exists(role)).isTrue();
    assertThat(live(owner)).isNull();
  }

  @Test
  void noClusterScopedChildIsCreatedForAnOwnerThatIsAlreadyCleanedUp() {
    reconcile(hygiene, serviceAndFinalizedChildren(role));
    HasMetadata cached = live(owner);
    delete(owner);
    restarted().cleanUpChildren(live(owner));

    hygiene.applyChildren(cached, serviceAndFinalizedChildren(role));

    assertThat(exists(role)).isFalse();
  }

  @Test
  void aClusterScopedChildCanHaveASecondOwnerOnlyIfItIsShared() {
    HasMetadata other = anotherOwner();
    reconcile(hygiene, with(role, ChildOption.cleanedUpByFinalizer()));
    assertThatThrownBy(
            () -> hygiene.applyChildren(other, with(role, ChildOption.cleanedUpByFinalizer())))
        .hasMessageContaining("shared()");

    hygiene.applyChildren(
        live(other), with(role, ChildOption.cleanedUpByFinalizer(), ChildOption.shared()));
    delete(owner);
    hygiene.cleanUpChildren(live(owner));
    assertThat(exists(role)).isTrue();

    delete(other);
    hygiene.cleanUpChildren(live(other));
    assertThat(exists(role)).isFalse();
  }

  @Test
  void eachOwnerOfARetainedChildLabelsItOnce() {
    var other = anotherOwner();
    Runnable both =
        () ->
            List.of(owner, other)
                .forEach(
                    each ->
                        hygiene.applyChildren(
                            live(each), Children.of().add(a.config("{}"), ChildOption.retained())));
    both.run();

    assertThat(live(a.config("{}")).getMetadata().getLabels().values())
        .filteredOn("retained"::equals)
        .hasSize(2);
    assertThat(writtenBy(both)).isEmpty();
  }

  @Test
  void theScopeOfAChildIsLookedUpAgainOnceItsKindIsServed() {
    String api = Fixtures.newApi();
    var child = a.gadget(api, "{}");
    child.getMetadata().setNamespace(null);
    assertThatThrownBy(() -> reconcile(child)).isInstanceOf(KubernetesClientException.class);
    var crd = (GenericKubernetesResource) Fixtures.gadgetCrd(api, SCHEMALESS, null);
    Trees.map(crd.get("spec")).put("scope", "Cluster");
    PLANE.installCrd(crd);

    assertThatThrownBy(() -> reconcile(child)).hasMessageContaining("cleanedUpByFinalizer");
  }
}
