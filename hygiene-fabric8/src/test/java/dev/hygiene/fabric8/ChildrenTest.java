package dev.hygiene.fabric8;

import static dev.hygiene.core.drift.Outcome.CREATED;
import static dev.hygiene.core.drift.Outcome.GONE;
import static dev.hygiene.core.drift.Outcome.UNCHANGED;
import static dev.hygiene.core.drift.Outcome.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The basics of {@code applyChildren}: owner references, validation, write order and results. */
class ChildrenTest extends WithOwner {
  @Test
  void eachChildGetsAControllerReferenceAndTheOwnersNamespace() {
    ConfigMap typed = a.config("{a: b}");
    GenericKubernetesResource generic = named("part", a.gadget(API, "{}"));
    List.of(typed, generic).forEach(child -> child.getMetadata().setNamespace(null));
    String given = Fixtures.YAML.asJson(List.of(owner, typed, generic));

    ChildrenResult result = hygiene.applyChildren(owner, List.of(typed, generic));

    assertThat(outcomes(result)).containsExactly(CREATED, CREATED);
    for (HasMetadata child :
        List.of(live(a.config("{}")), live(named("part", a.gadget(API, "{}"))))) {
      assertThat(child.getMetadata().getOwnerReferences())
          .containsExactly(
              new OwnerReference(API, true, true, "Gadget", "one", owner.getMetadata().getUid()));
    }
    assertThat(Fixtures.YAML.asJson(List.of(owner, typed, generic))).isEqualTo(given);
    assertThat(live(owner).getAdditionalProperties()).isEqualTo(owner.getAdditionalProperties());
    assertThat(live(owner).getMetadata().getGeneration()).isEqualTo(1);
  }

  @Test
  void anOperatorRestartWritesNothingEvenWithAStaleCopyOfTheOwner() {
    hygiene.applyChildren(owner, List.of(a.config("{}"), service()));
    Hygiene cached =
        operator()
            .cache(new LaggingCache<>(admin, namespace, ConfigMap.class))
            .cache(new LaggingCache<>(admin, namespace, Service.class))
            .build();

    for (Hygiene next : List.of(restarted(), cached)) {
      assertThat(writtenBy(() -> next.applyChildren(owner, List.of(a.config("{}"), service()))))
          .isEmpty();
    }
  }

  @Test
  void aDeploymentUsedAsAnOwnerKeepsItsGeneration() {
    Deployment parent = createAs("user", a.deployment());

    hygiene.applyChildren(parent, List.of(a.config("{}"), service()));
    restarted().applyChildren(live(parent), List.of(service()));

    assertThat(exists(a.config("{}"))).isFalse();
    assertThat(live(parent).getMetadata().getGeneration()).isEqualTo(1);
  }

  @Test
  void ownerReferencesSetInDesiredAreKept() {
    GenericKubernetesResource other = anotherOwner();
    ConfigMap config = a.config("{}");
    OwnerReference others = config.addOwnerReference(other);
    others.setController(false);
    others.setBlockOwnerDeletion(true);
    config.addOwnerReference(owner).setBlockOwnerDeletion(false);

    reconcile(config);

    assertThat(live(config).getMetadata().getOwnerReferences())
        .map(
            reference ->
                reference.getName()
                    + " "
                    + reference.getController()
                    + " "
                    + reference.getBlockOwnerDeletion())
        .containsExactlyInAnyOrder("one true false", "two false true");
  }

  @Test
  void aChildThatCannotHaveThisOwnerIsRefusedBeforeAnyWrite() {
    assertRefused(
        owner,
        new Fixtures("elsewhere").config("{}"),
        "ConfigMap elsewhere/config",
        ".metadata.namespace is not the owner's");
    assertRefused(
        owner,
        a.of(Namespace.class, "metadata: {name: wide}"),
        "Namespace",
        "its kind has no .metadata.namespace");
    assertRefused(
        owner,
        a.generic(
            "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: wide}}"),
        "its kind has no .metadata.namespace");
    assertRefused(
        owner,
        controlledBy(anotherOwner(), a.config("{}")),
        ".metadata.ownerReferences names another controller, Gadget two");
    assertRefused(owner, a.gadget(API, "{}"), "the owner itself");
    assertRefused(
        owner,
        a.generic("{apiVersion: v1, kind: Service, metadata: {name: web}}"),
        "Service " + namespace + "/web is listed twice");
    assertRefused(owner, null, "child 2 of 2 is null");
    assertRefused(owner, named("a/b", a.config("{}")), ".metadata.name");
    assertRefused(a.gadget(API, "{}"), a.config("{}"), ".metadata.uid is missing");
  }

  private void assertRefused(HasMetadata parent, HasMetadata child, String... words) {
    assertThat(
            writtenBy(
                () ->
                    assertThatThrownBy(
                            () -> hygiene.applyChildren(parent, Arrays.asList(service(), child)))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContainingAll(words)))
        .isEmpty();
  }

  @Test
  void aClusterScopedOwnersChildrenMayBeInAnyNamespaceButMustStateIt() {
    Namespace parent = admin.namespaces().withName(namespace).get();
    ConfigMap inOtherNamespace = new Fixtures(PLANE.newNamespace()).config("{}");
    hygiene.applyChildren(parent, List.of(a.config("{}"), inOtherNamespace));

    restarted().applyChildren(live(parent), List.of(a.config("{}")));

    assertThat(exists(inOtherNamespace)).isFalse();
    assertThat(exists(a.config("{}"))).isTrue();
    assertRefused(parent, new Fixtures(null).config("{}"), "the owner has none to give");
  }

  @Test
  void objectsThatPodsReadAreWrittenBeforeTheWorkload() {
    ServiceAccount account = a.of(ServiceAccount.class, "metadata: {name: web}");

    var writes =
        writtenBy(
            () ->
                reconcile(
                    a.deployment(READS_CONFIG),
                    a.secret("stringData: {a: b}"),
                    a.config("{}"),
                    account));

    assertThat(methodsAndPaths(writes))
        .containsExactly(
            "PATCH gadgets/one",
            "PATCH serviceaccounts/web",
            "PATCH secrets/login",
            "PATCH configmaps/config",
            "PATCH deployments/web");
  }

  @Test
  void theResultSaysWhatHappenedToEachChildAndWhy() {
    reconcile(
        a.deployment(READS_CONFIG),
        a.config("{a: '1'}"),
        service(),
        claim(),
        a.secret("stringData: {password: hunter2}"));
    Deployment web = a.deployment(READS_CONFIG);

    ChildrenResult result = reconcile(web, a.config("{a: '2'}"), service());

    assertThat(outcomes(result)).containsExactly(UPDATED, UPDATED, UNCHANGED);
    assertThat(result.of(web).restart().shouldRestart()).isTrue();
    assertThat(paths(result.applied().get(1).changes())).containsExactly(".data.a");
    assertThat(result.unlisted())
        .map(Object::toString)
        .containsExactly(
            "PersistentVolumeClaim "
                + namespace
                + "/data kept: it holds data, and alsoPrune has not chosen it",
            "Secret " + namespace + "/login deleted: it is no longer listed");
    assertThat(result.toString())
        .hasLineCount(5)
        .contains("ConfigMap config")
        .doesNotContain("hunter2", "aHVudGVyMg");
    assertThatThrownBy(() -> result.of(service())).hasMessageContaining("the very object");
  }

  @Test
  void aFailedWriteHoldsBackOnlyTheWorkloadsThatReadThatObject() {
    Deployment reader = a.deployment("envFrom: [{configMapRef: {name: broken}}]");

    assertThatThrownBy(
            () ->
                reconcile(
                    invalidConfig(),
                    reader,
                    named("other", a.deployment()),
                    service(),
                    a.secret("data: {'not a key': ''}")))
        .isInstanceOf(InvalidObjectException.class)
        .hasMessageContaining("broken")
        .satisfies(
            error -> assertThat(error.getSuppressed()).singleElement().asString().contains("login"),
            error ->
                assertThat(outcomes(ChildrenResult.from(error).orElseThrow()))
                    .containsExactly(
                        Outcome.FAILED, Outcome.HELD_BACK, CREATED, CREATED, Outcome.FAILED),
            error ->
                assertThat(ChildrenResult.from(error).orElseThrow().of(reader).reason())
                    .contains("broken could not be written"));

    assertThat(exists(reader)).isFalse();
    assertThat(exists(named("other", a.deployment()))).isTrue();
    assertThat(exists(service())).isTrue();
  }

  @Test
  void aUsersObjectOfTheSameNameIsNotTakenOver() {
    Deployment theirs = createAs("user", a.deployment());

    assertThatThrownBy(() -> reconcile(a.deployment(READS_CONFIG)))
        .isInstanceOf(ForeignObjectException.class);

    assertThat(live(theirs)).isEqualTo(theirs);
  }

  @Test
  void aDeletedOrTerminatingOwnerGetsNoChildren() {
    GenericKubernetesResource gone = anotherOwner();
    delete(gone);
    patchAs("user", owner, "metadata: {finalizers: [example.com/hold]}");
    delete(owner);

    assertThat(outcomes(reconcile(service()))).containsExactly(GONE);
    assertThat(outcomes(hygiene.applyChildren(gone, List.of(service())))).containsExactly(GONE);
    assertThat(exists(service())).isFalse();
  }

  @Test
  void aPreviewShowsCreationsUpdatesDeletionsAndRollsAndChangesNothing() {
    reconcile(a.deployment(READS_CONFIG), a.config("{a: '1'}"), a.secret("data: {}"), claim());
    List<HasMetadata> stored =
        List.of(
            live(owner), live(a.deployment()), live(a.config("{}")), live(a.secret("data: {}")));
    Preview preview = new Preview();
    Hygiene observer = operator().observeOnly(preview).build();

    for (int pass = 0; pass < 2; pass++) {
      ChildrenResult result =
          reconcile(observer, a.deployment(READS_CONFIG), a.config("{a: '2'}"), service());

      assertThat(outcomes(result)).containsExactly(UPDATED, UPDATED, CREATED);
      assertThat(result.unlisted())
          .map(ChildrenResult.Unlisted::deleted)
          .containsExactly(false, true);
      assertThat(preview.toString())
          .contains(
              "create: 1, update: 3, delete: 1, roll: 1", "Secret " + namespace + "/login: delete");
    }
    stored.forEach(object -> assertThat(live(object)).isEqualTo(object));
    assertThat(exists(service())).isFalse();
  }

  @Test
  void aForbiddenOwnerReferenceErrorNamesTheMissingPermission() {
    String rule =
        "{apiGroups: ['*'], resources: [gadgets, configmaps], verbs: [get, list, create, patch]}";
    try (KubernetesClient restricted = withRules(rule)) {
      Hygiene operator = Hygiene.create(restricted, MANAGER);
      assertThatThrownBy(() -> reconcile(operator, a.config("{}")))
          .hasMessageContaining("update on the finalizers subresource of Gadget");

      operator.apply(a.config("{a: b}"));
      assertThatThrownBy(
              () -> reconcile(operator, Children.of().add(a.config("{}"), ChildOption.shared())))
          .hasMessageContaining("delete on ConfigMap");
    }
  }
}
