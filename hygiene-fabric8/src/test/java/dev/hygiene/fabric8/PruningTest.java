package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.InvalidObjectException;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code applyChildren} deletes the children that are no longer listed, and nothing else. */
class PruningTest extends WithOwner {
  private final ConfigMap config = a.config("{a: b}");
  private final ConfigMap extra = named("extra", a.config("{}"));

  private List<String> recordedKinds() {
    return live(owner).getMetadata().getAnnotations().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith("hygiene.dev/children-"))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Test
  void aChildThatIsNoLongerListedIsDeletedWithAUidPrecondition() {
    reconcile(config, extra);
    String uid = uidOf(extra);

    var writes = writtenBy(() -> reconcile(config));

    assertThat(methodsAndPaths(writes)).containsExactly("DELETE configmaps/extra");
    assertThat(Trees.get(Fixtures.tree(writes.get(0).body()), "preconditions", "uid"))
        .isEqualTo(uid);
    assertThat(exists(extra)).isFalse();
    assertThat(reconcile(config).unlisted()).isEmpty();
  }

  @Test
  void childrenOfAKindDroppedWhileTheOperatorWasDownAreDeleted() {
    GenericKubernetesResource part = named("part", a.gadget(API, "{}"));
    reconcile(config, service(), part, a.deployment());
    assertThat(recordedKinds())
        .containsExactly("v1:apps/v1/Deployment," + API + "/Gadget,v1/ConfigMap,v1/Service");

    reconcile(restarted(), config);

    assertThat(List.of(service(), part, a.deployment())).noneMatch(this::exists);
    assertThat(recordedKinds()).containsExactly("v1:v1/ConfigMap");
  }

  @Test
  void anEmptyListDeletesAllChildrenEvenWithAStaleCopyOfTheOwner() {
    reconcile(config, a.deployment(READS_CONFIG));

    var writes = writtenBy(() -> restarted().applyChildren(owner, List.of()));

    assertThat(methodsAndPaths(writes))
        .containsExactly("DELETE deployments/web", "DELETE configmaps/config", "PATCH gadgets/one");
    assertThat(recordedKinds()).isEmpty();
  }

  @Test
  void aChildIsPrunedAfterItsCrdSwitchesToAnotherServedVersion() {
    String api = Fixtures.newApi();
    HasMetadata crd = Fixtures.gadgetCrd(api, SCHEMALESS, null);
    PLANE.installCrd(crd);
    reconcile(config, a.gadget(api, "{}"));
    String version =
        "{name: %s, served: %s, storage: %s, schema: {openAPIV3Schema: " + SCHEMALESS + "}}";
    patchAs(
        "admin",
        crd,
        "spec: {versions: [%s, %s]}"
            .formatted(version.formatted("v1", false, true), version.formatted("v2", true, false)));
    Awaitility.await()
        .until(
            () ->
                admin.getApiResources(api) == null
                    && admin.getApiResources(api.replace("/v1", "/v2")) != null);

    assertThat(reconcile(restarted(), config).unlisted())
        .singleElement()
        .matches(ChildrenResult.Unlisted::deleted);
    assertThat(exists(a.gadget(api.replace("/v1", "/v2"), "{}"))).isFalse();
  }

  @Test
  void aKindThatTheServerDoesNotKnowIsDroppedFromTheRecord() {
    assertThatThrownBy(() -> reconcile(config, a.gadget("nowhere.example.com/v1", "{}")))
        .isInstanceOf(KubernetesClientException.class);

    assertThat(reconcile(config).unlisted()).isEmpty();
    assertThat(recordedKinds()).containsExactly("v1:v1/ConfigMap");
  }

  @Test
  void objectsOfOtherManagersOrOwnersAndUncontrolledObjectsAreNotPruned() {
    reconcile(config);
    ConfigMap anotherManagers =
        applyAs("other-operator", controlledBy(owner, named("theirs", a.config("{a: b}"))));
    hygiene.addLabels(anotherManagers, Map.of("seen", "yes"));
    ConfigMap anotherOwners = named("siblings", a.config("{}"));
    hygiene.applyChildren(anotherOwner(), List.of(anotherOwners));
    ConfigMap notControlled = named("shared", a.config("{}"));
    notControlled.addOwnerReference(owner);
    hygiene.apply(notControlled);

    assertThat(reconcile(restarted()).unlisted()).hasSize(1);

    assertThat(List.of(anotherManagers, anotherOwners, notControlled)).allMatch(this::exists);
  }

  @Test
  void twoOperatorsWithTheSameOwnerPruneOnlyTheirOwnChildren() {
    reconcile(config);
    reconcile(Hygiene.create(client, "second-operator"), extra, service());

    reconcile(restarted());

    assertThat(List.of(extra, service())).allMatch(this::exists);
    assertThat(recordedKinds()).containsExactly("v1:v1/ConfigMap,v1/Service");
  }

  @Test
  void aUsersReplacementOfAChildIsNotPrunedWhenTheCacheStillShowsOurs() {
    reconcile(config, extra);
    Hygiene cached =
        operator().cache(new LaggingCache<>(admin, namespace, ConfigMap.class)).build();
    delete(extra);
    createAs("user", controlledBy(owner, extra));

    assertThat(reconcile(cached, config).unlisted()).isEmpty();

    assertThat(exists(extra)).isTrue();
    assertThat(sentBy(() -> reconcile(cached, config))).isEmpty();
  }

  @Test
  void aUsersReplacementCreatedJustBeforeOurDeleteIsNotPruned() throws IOException {
    reconcile(config, extra);
    try (FaultyNetwork network = new FaultyNetwork(admin, 0)) {
      network.beforeNextWrite(
          () -> {
            delete(extra);
            createAs("user", extra);
          });

      assertThat(reconcile(Hygiene.create(network.client(), MANAGER), config).unlisted()).isEmpty();

      assertThat(network.allFaultsHappened()).isTrue();
      assertThat(exists(extra)).isTrue();
    }
  }

  @Test
  void claimsNamespacesAndCrdsArePrunedOnlyIfAlsoPruneSelectsThem() {
    Namespace parent = admin.namespaces().withName(namespace).get();
    List<HasMetadata> data =
        List.of(
            claim(),
            new NamespaceBuilder()
                .withNewMetadata()
                .withName(namespace + "-child")
                .endMetadata()
                .build(),
            Fixtures.gadgetCrd(Fixtures.newApi(), SCHEMALESS, null));
    hygiene.applyChildren(parent, data);
    Hygiene next = restarted();

    assertThat(next.applyChildren(live(parent), List.of()).unlisted())
        .hasSize(3)
        .noneMatch(ChildrenResult.Unlisted::deleted);
    assertThat(sentBy(() -> next.applyChildren(live(parent), List.of())))
        .hasSize(3)
        .noneMatch(RequestLog.Request::isWrite);
    assertThat(data).allMatch(this::exists);

    operator()
        .alsoPrune(object -> !(object instanceof Namespace))
        .build()
        .applyChildren(live(parent), List.of());
    assertThat(data).map(this::exists).containsExactly(false, true, false);
  }

  @Test
  void nothingIsDeletedInAPassInWhichAWriteFailed() {
    reconcile(config, service());

    assertThatThrownBy(() -> reconcile(extra, invalidConfig()))
        .isInstanceOf(InvalidObjectException.class);
    assertThat(List.of(config, service(), extra)).allMatch(this::exists);

    reconcile(named("last", a.config("{}")));
    assertThat(List.of(config, service(), extra)).noneMatch(this::exists);
  }

  @Test
  void nothingIsDeletedForAListBuiltFromAStaleCopyOfTheOwner() {
    List<Duration> requeues = new ArrayList<>();
    reconcile(config);
    GenericKubernetesResource old = live(owner);
    patchAs("user", owner, "spec: {size: 2}");
    reconcile(config, extra);

    ChildrenResult result =
        operator()
            .requeue((object, delay) -> requeues.add(delay))
            .build()
            .applyChildren(old, List.of(config));

    assertThat(result.unlisted())
        .singleElement()
        .asString()
        .contains("kept: its owner has changed");
    assertThat(exists(extra)).isTrue();
    assertThat(requeues).hasSize(1);
  }

  @Test
  void aConfigMapThatAPausedWorkloadStillReadsIsKeptUntilItRolls() {
    reconcile(config, a.deployment(READS_CONFIG));
    Deployment next = a.deployment("envFrom: [{configMapRef: {name: extra}}]");

    pauseRestarts(true);
    assertThat(reconcile(extra, next).unlisted())
        .singleElement()
        .asString()
        .contains("still needs it as it is stored");
    pauseRestarts(false);
    reconcile(extra, next);

    assertThat(exists(config)).isFalse();
  }

  @Test
  void withoutPermissionToListTheOperatorWarnsOnceAndPrunesTheChildrenItKnows() {
    try (KubernetesClient restricted = restrictedTo("[get, create, patch, delete]")) {
      Hygiene operator = Hygiene.builder(restricted, MANAGER).listener(listener).build();
      reconcile(operator, config, extra);
      reconcile(operator, config);

      assertThat(exists(extra)).isFalse();
      assertThat(listener.warnings).singleElement().asString().contains("may not list ConfigMap");
    }
  }

  @Test
  void aForbiddenDeletionDoesNotStopOthersAndItsExceptionCarriesAllResults() {
    reconcile(service(), extra, config);
    try (KubernetesClient restricted =
        restrictedTo("['*']", "{apiGroups: [''], resources: [services], verbs: [get, list]}")) {
      Throwable thrown =
          catchThrowable(() -> reconcile(Hygiene.create(restricted, MANAGER), config));

      assertThat(thrown).hasMessageContaining("cannot delete resource \"services\"");
      assertThat(List.of(service(), extra)).map(this::exists).containsExactly(true, false);
      assertThat(ChildrenResult.from(thrown).orElseThrow().unlisted())
          .map(ChildrenResult.Unlisted::deleted)
          .containsExactly(false, true);
    }
  }

  @Test
  void failingRequestsForOneKindDoNotStopThePruningOfOthers() {
    reconcile(service(), extra);
    try (KubernetesClient failing =
        clientThatFails(request -> request.uri().getPath().contains("/services"))) {
      assertThatThrownBy(() -> reconcile(Hygiene.create(failing, MANAGER)))
          .isInstanceOf(KubernetesClientException.class);
    }

    assertThat(List.of(service(), extra)).map(this::exists).containsExactly(true, false);
    reconcile(restarted());
    assertThat(exists(service())).isFalse();
  }

  private Service service(String name, String spec) {
    return a.of(Service.class, "{metadata: {name: %s}, spec: {%s}}".formatted(name, spec));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type: NodePort, ports: [{port: 80, nodePort: %1$d}]",
        "clusterIP: %2$s, ports: [{port: 80}]"
      })
  void anOldServiceIsDeletedFirstIfItsReplacementNeedsItsPortOrAddress(String spec) {
    Service old = service("old", "type: NodePort, ports: [{port: 80}]");
    var taken = reconcile(old).of(old).resource().getSpec();
    Service renamed =
        service("new", spec.formatted(taken.getPorts().get(0).getNodePort(), taken.getClusterIP()));

    ChildrenResult result = reconcile(renamed);

    assertThat(outcomes(result)).containsExactly(Outcome.CREATED);
    assertThat(result.unlisted()).singleElement().asString().contains("blocks its successor");
  }

  @Test
  void aFailedPassDeletesOnlyAnOldChildThatBlocksAValidReplacement() {
    Service old = service("old", "type: NodePort, ports: [{port: 80}]");
    int port =
        reconcile(old, service()).of(old).resource().getSpec().getPorts().get(0).getNodePort();
    String ports = "type: NodePort, ports: [{port: %d, nodePort: " + port + "}]";

    assertThatThrownBy(() -> reconcile(service("new", ports.formatted(99_999))))
        .isInstanceOf(KubernetesClientException.class);
    assertThat(exists(old)).isTrue();

    assertThatThrownBy(() -> reconcile(service("new", ports.formatted(80)), invalidConfig()))
        .isInstanceOf(InvalidObjectException.class);
    assertThat(List.of(old, service("new", ""), service()))
        .map(this::exists)
        .containsExactly(false, true, true);
  }

  @Test
  void anOldChildIsDeletedFirstIfItFillsTheQuotaThatItsReplacementNeeds() {
    reconcile(config);
    ResourceQuota quota =
        applyAs(
            "admin",
            a.of(ResourceQuota.class, "{metadata: {name: one}, spec: {hard: {configmaps: 1}}}"));
    patchStatusAs("controller", quota, "{hard: {configmaps: 1}, used: {configmaps: 1}}");
    Awaitility.await()
        .until(() -> catchThrowable(() -> admin.resource(extra).dryRun().create()) != null);
    HygieneListener controller =
        new HygieneListener() {
          @Override
          public void deleted(HasMetadata object) {
            patchStatusAs("controller", quota, "{used: {configmaps: 0}}");
            Awaitility.await()
                .ignoreExceptions()
                .until(() -> admin.resource(extra).dryRun().create() != null);
          }
        };

    reconcile(operator().listener(controller).build(), extra);

    assertThat(List.of(config, extra)).map(this::exists).containsExactly(false, true);
  }

  @Test
  void aPreviewThrowsForAForbiddenDeletionAndListsTheChildAsRefused() {
    reconcile(config, extra);
    Preview preview = new Preview();
    try (KubernetesClient restricted = restrictedTo("[get, list, create, patch]")) {
      assertThatThrownBy(
              () ->
                  reconcile(
                      Hygiene.builder(restricted, MANAGER).observeOnly(preview).build(), config))
          .hasMessageContaining("cannot delete");
    }

    assertThat(preview.toString()).contains("ConfigMap " + namespace + "/extra", "refused");
  }

  @Test
  void eachDeletionIsReportedToListenersWithItsReason() {
    reconcile(config, extra);
    reconcile(config);
    hygiene.delete(live(config));

    assertThat(listener.deletions)
        .containsExactly("it is no longer listed", "the operator asked for it");
  }

  @Test
  void aPreviewOfAForbiddenDeletionShowsTheServersError() {
    reconcile(a.config("{}"));
    Preview preview = new Preview();
    try (KubernetesClient restricted = restrictedTo("[get, list, create, patch]")) {
      Hygiene observing = Hygiene.builder(restricted, MANAGER).observeOnly(preview).build();

      assertThatThrownBy(() -> reconcile(observing)).hasMessageContaining("cannot delete");
    }
    assertThat(preview.toString()).contains("refused", "cannot delete");
  }
}
