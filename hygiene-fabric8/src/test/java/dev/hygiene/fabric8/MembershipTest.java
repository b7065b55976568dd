package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.ObjectRef;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * Pruning deletes only objects that were once passed to {@code applyChildren}, and finds all of
 * them. It relies on labels on each child, and on an annotation on the owner that records their
 * kinds.
 */
class MembershipTest extends WithOwner {
  private final ConfigMap config = a.config("{a: b}");
  private final ConfigMap extra = named("extra", a.config("{}"));

  private String recordKey() {
    return live(owner).getMetadata().getAnnotations().keySet().iterator().next();
  }

  private LaggingCache<ConfigMap> configMaps() {
    return new LaggingCache<>(admin, namespace, ConfigMap.class);
  }

  @Test
  void theChildLabelsAndTheOwnersAnnotationKeepTheirStoredFormat() {
    var labels =
        ChildLabels.of(
            "my-operator", new ObjectRef("a.example/v1", "Site", "shop", "web"), "uid", "");
    var child = new ObjectRef("v1", "ConfigMap", "shop", "pages");

    assertThat(
            Membership.of(labels, child, Map.of(), Membership.Cleanup.FINALIZER, false, false)
                .ownLabels())
        .isEqualTo(
            Map.of(
                "hygiene.dev/child-02781ae6",
                "1bea276da5e83af5",
                "hygiene.dev/child-02781ae6-2147884df03ff0b3",
                "uid.9d1ad795.finalizer"));
    assertThat(OwnerRecord.ofKinds("my-operator").key()).isEqualTo("hygiene.dev/children-02781ae6");
  }

  @Test
  void anOwnedObjectWithoutChildLabelsIsReportedOnTheFirstPassAndNeverDeleted() {
    hygiene.apply(controlledBy(owner, extra));
    LaggingCache<ConfigMap> filtered = configMaps();
    filtered.catchUp().clear();

    assertThat(reconcile(operator().cache(filtered).build(), config).unlisted())
        .singleElement()
        .asString()
        .contains("extra kept", "delete it by hand");

    assertThat(reconcile(restarted()).unlisted())
        .singleElement()
        .asString()
        .contains("config deleted");
    assertThat(exists(extra)).isTrue();
    assertThat(listener.warnings).singleElement().asString().contains("extra");
  }

  @Test
  void aChildFromAnEarlierReleaseIsLabelledWithoutARollAndCanThenBePruned() {
    Deployment web = a.deployment(READS_CONFIG);
    hygiene.apply(controlledBy(owner, a.config("{a: b}")));
    hygiene.apply(controlledBy(owner, a.deployment(READS_CONFIG)));
    hygiene.apply(controlledBy(owner, service()));
    hygiene.addAnnotations(
        owner,
        Map.of("hygiene.dev/children-02781ae6", "v1:apps/v1/Deployment,v1/ConfigMap,v1/Service"));

    assertThat(rolls(() -> reconcile(restarted(), web, config))).isFalse();
    reconcile(restarted());

    assertThat(List.of(web, config, service()))
        .map(this::exists)
        .containsExactly(false, false, true);
    assertThat(listener.warnings).singleElement().asString().contains("Service");
  }

  @Test
  void aPlainApplyKeepsTheChildLabelsAndDoesNotCountThemAsDrift() {
    reconcile(config);
    ConfigMap plain = a.config("{a: b}");
    plain.getMetadata().setOwnerReferences(live(config).getMetadata().getOwnerReferences());

    assertThat(writtenBy(() -> restarted().apply(plain))).isEmpty();
    plain.setData(Map.of("a", "c"));
    hygiene.apply(plain);
    reconcile(restarted());

    assertThat(exists(config)).isFalse();
  }

  @Test
  void theChildLabelsAreNeitherInheritedNorHashed() {
    Service before = hygiene.apply(controlledBy(owner, service())).resource();
    reconcile(service());

    assertThat(hygiene.filter().inheritLabels(live(before).getMetadata().getLabels())).isEmpty();
    assertThat(RestartHash.builder().add("service", live(before)).build())
        .isEqualTo(RestartHash.builder().add("service", before).build());
  }

  @Test
  void aCopyOfAChildAndAChildWithoutItsOwnerReferenceAreNotPruned() {
    reconcile(config, extra);
    ConfigMap backup = named("backup", live(config));
    backup.getMetadata().setResourceVersion(null);
    admin.resource(backup).create();
    patchAs("user", extra, "metadata: {ownerReferences: null}");

    reconcile(restarted());

    assertThat(List.of(config, backup, extra)).map(this::exists).containsExactly(false, true, true);
  }

  @Test
  void removedChildLabelsAreRestored() {
    reconcile(config);
    patchAs("user", config, "metadata: {labels: null}");
    reconcile(config);
    reconcile(restarted());

    assertThat(exists(config)).isFalse();
  }

  @Test
  void aDroppedKindIsPrunedAfterAGitOpsToolClearsTheOwnersAnnotations() {
    reconcile(config, service(), named("part", a.gadget(API, "{}")));
    patchAs("argocd", owner, "metadata: {annotations: null}");

    reconcile(restarted(), config);

    assertThat(List.of(service(), named("part", a.gadget(API, "{}")))).noneMatch(this::exists);
    assertThat(writtenBy(() -> reconcile(restarted(), config))).isEmpty();
  }

  @Test
  void aRecordOfKindsWrittenByAGitOpsToolIsNeitherTrustedNorOverwritten() {
    reconcile(config, service());
    patchAs(
        "flux",
        owner,
        "metadata: {annotations: {'%s': 'v1:v1/ConfigMap,../../x'}}".formatted(recordKey()));
    String version = live(owner).getMetadata().getResourceVersion();

    reconcile(restarted(), config, a.secret("data: {}"));

    assertThat(exists(service())).isFalse();
    assertThat(live(owner).getMetadata().getResourceVersion()).isEqualTo(version);
    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains("was written by flux", "Remove that annotation");
  }

  @Test
  void aChildCreatedByAnotherReplicaIsFoundInTheCacheWithoutAListRequest() {
    LaggingCache<ConfigMap> cache = configMaps();
    Hygiene first = operator().cache(cache).build();
    reconcile(first, config);
    reconcile(restarted(), config, extra);
    cache.catchUp();

    assertThat(sentBy(() -> reconcile(first, config)))
        .noneMatch(request -> request.path().endsWith("/configmaps"));
    assertThat(exists(extra)).isFalse();
  }

  @Test
  void anotherReplicasChildMissingFromTheCacheIsFoundAfterASkippedOwnerGeneration() {
    LaggingCache<ConfigMap> cache = configMaps();
    Hygiene first = operator().cache(cache).build();
    reconcile(first, config);
    editOwner();
    reconcile(restarted(), config, extra);
    editOwner();
    cache.catchUp().removeIf(object -> object.getMetadata().getName().equals("extra"));

    reconcile(first, config);

    assertThat(exists(extra)).isFalse();
  }

  @Test
  void withoutACacheAChildCreatedByAnotherReplicaIsFoundWithinAMinute() {
    reconcile(config);
    reconcile(restarted(), config, extra);
    advanceClock(Duration.ofMinutes(1));

    reconcile(config);

    assertThat(exists(extra)).isFalse();
  }

  @Test
  void atStartupEachKindIsListedOnceByLabelForAllOwnersAndNamespaces() {
    List<HasMetadata> owners = new ArrayList<>(List.of(owner, anotherOwner()));
    owners.add(createAs("user", new Fixtures(PLANE.newNamespace()).gadget(API, "{}")));
    Function<HasMetadata, List<Secret>> children =
        parent ->
            List.of(named(parent.getMetadata().getName(), new Fixtures(null).secret("data: {}")));
    owners.forEach(parent -> hygiene.applyChildren(parent, children.apply(parent)));

    try (var informer = admin.secrets().inAnyNamespace().inform()) {
      Hygiene next = operator().cache(informer).build();
      assertThat(
              sentBy(
                  () ->
                      owners.forEach(
                          parent -> next.applyChildren(live(parent), children.apply(parent)))))
          .filteredOn(request -> !request.path().endsWith(API))
          .singleElement()
          .satisfies(
              list -> assertThat(list.parameter("labelSelector").orElseThrow()).contains("child-"));
    }
  }

  @Test
  void listingChildrenRequestsOnlyTheirMetadata() {
    List<String> accepted = new ArrayList<>();
    try (KubernetesClient watched =
        clientWith(
            request -> {
              if (request.uri().getPath().endsWith("/secrets")) {
                accepted.add(request.header("Accept"));
              }
            })) {
      reconcile(Hygiene.create(watched, MANAGER), a.secret("data: {}"));
    }

    assertThat(accepted)
        .singleElement()
        .asString()
        .startsWith("application/json;as=PartialObjectMetadataList");
  }

  @Test
  void aChildThatTwoCallsKeepCreatingAndPruningIsReportedAndNoLongerDeleted() {
    for (int round = 0; round < 6; round++) {
      reconcile(config);
      reconcile(service());
    }

    assertThat(listener.deletions).hasSize(6);
    assertThat(writtenBy(() -> reconcile(config))).isEmpty();
    assertThat(listener.warnings)
        .hasSize(2)
        .allMatch(warning -> warning.contains("Children.named"));

    editOwner();
    reconcile(config);
    assertThat(exists(service())).isFalse();
  }

  @Test
  void aChildThatStaysListedForAnIdlePassIsPrunedEachTimeItIsDropped() {
    for (int round = 0; round < 6; round++) {
      reconcile(config);
      reconcile(config);
      reconcile();
    }

    assertThat(listener.deletions).hasSize(6);
  }
}
