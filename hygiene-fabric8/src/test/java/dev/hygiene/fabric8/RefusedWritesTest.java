package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Writes that are refused because of a field conflict, an immutable field or an object that belongs
 * to someone else.
 */
class RefusedWritesTest extends OnRealServer {
  private final Hygiene failingOnConflict = operator().failOnConflict().build();

  private Secret child() {
    return new SecretBuilder(a.secret("stringData: {password: generated}"))
        .editMetadata()
        .addNewOwnerReference()
        .withApiVersion("v1")
        .withKind("Pod")
        .withName("primary")
        .withUid("u-1")
        .withController(true)
        .endOwnerReference()
        .endMetadata()
        .build();
  }

  private void assertImmutable(HasMetadata first, HasMetadata changed, String path) {
    String uid = hygiene.apply(first).resource().getMetadata().getUid();

    assertThatThrownBy(() -> hygiene.apply(changed))
        .isInstanceOfSatisfying(
            ImmutableFieldException.class,
            e -> assertThat(e.paths()).containsExactly(FieldPath.parse(path)))
        .hasMessageContainingAll(first.getKind(), path, "delete the object");
    assertThat(live(first).getMetadata().getUid()).isEqualTo(uid);
  }

  @Test
  void aConflictNamesThePathsAndTheOtherManagers() {
    failingOnConflict.apply(a.config("{a: '1', b.c: '1'}"));
    patchAs("kubectl-edit", a.config("{}"), "data: {a: '2'}");
    applyAs("flux", a.config("{b.c: '2'}"));

    assertThatThrownBy(() -> failingOnConflict.apply(a.config("{a: '1', b.c: '1'}")))
        .isInstanceOfSatisfying(
            FieldConflictException.class,
            e -> {
              assertThat(e.paths())
                  .containsExactlyInAnyOrder(
                      FieldPath.of("data", "a"), FieldPath.of("data", "b.c"));
              assertThat(e.rivals()).containsExactlyInAnyOrder("kubectl-edit", "flux");
            });
    assertThat(hygiene.apply(a.config("{a: '1', b.c: '1'}")).resource().getData())
        .as("forced by default")
        .containsEntry("a", "1");
  }

  @Test
  void aConflictInAListNamesTheItem() {
    failingOnConflict.apply(a.deployment());
    setImage("kubectl-set", a.deployment(), "app:2");

    assertThatThrownBy(() -> failingOnConflict.apply(a.deployment()))
        .hasMessageContaining(
            ".spec.template.spec.containers[name=app].image is owned by kubectl-set")
        .hasMessageContaining("leaveToOthers")
        .hasMessageNotContaining("shareList");
  }

  @Test
  void aConflictOverAWholeListSuggestsShareList() {
    String account =
        "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, imagePullSecrets: [%s]}";
    applyAs("registry", a.generic(account.formatted("{name: theirs}")));

    assertThatThrownBy(() -> failingOnConflict.apply(a.generic(account.formatted("{name: ours}"))))
        .hasMessageContaining("add items to .imagePullSecrets, use the option shareList");
  }

  @Test
  void a409ForAStaleVersionOrADeletedObjectIsNotAFieldConflict() {
    var stale = failingOnConflict.apply(Fixtures.stamped(a.deployment(), "1")).resource();
    patchAs("other", stale, "metadata: {labels: {a: b}}");
    var updated = failingOnConflict.apply(Fixtures.scaled(a.deployment(), 2), stale);
    assertThat(updated.outcome()).as("a newer version").isEqualTo(Outcome.UPDATED);

    delete(stale);
    assertThat(
            failingOnConflict
                .apply(Fixtures.scaled(a.deployment(), 3), updated.resource())
                .outcome())
        .as("a deleted object")
        .isEqualTo(Outcome.CREATED);
  }

  @Test
  void ourOwnLabelPatchDoesNotConflictWithOurApply() {
    failingOnConflict.addLabels(
        failingOnConflict.apply(a.config("{a: b}")).resource(), Map.of("team", "a"));
    var desired = a.of(ConfigMap.class, "metadata: {name: config, labels: {team: b}}");

    assertThat(failingOnConflict.apply(desired).resource().getMetadata().getLabels())
        .containsEntry("team", "b");
  }

  @Test
  void aUsersSecretOfTheSameNameIsNotTakenOver() {
    var theirs =
        hygiene
            .addLabels(
                createAs("kubectl-create", a.secret("stringData: {password: mine}")),
                Map.of("seen", "true"))
            .orElseThrow();

    assertThatThrownBy(() -> hygiene.apply(child()))
        .isInstanceOf(ForeignObjectException.class)
        .hasMessageContainingAll("Secret " + namespace + "/login", "Pod primary");
    assertThat(live(theirs)).isEqualTo(theirs);
  }

  @Test
  void aUsersSecretCreatedBetweenOurReadAndOurWriteIsNotTakenOver() throws IOException {
    try (var network = new FaultyNetwork(admin, 0)) {
      network.beforeNextWrite(
          () -> createAs("kubectl-create", a.secret("stringData: {password: mine}")));

      assertThatThrownBy(() -> Hygiene.create(network.client(), MANAGER).apply(child()))
          .isInstanceOf(ForeignObjectException.class);
    }
  }

  @Test
  void aUsersSecretThatHasReplacedOursIsNotTakenOver() {
    var stale = hygiene.apply(child()).resource();
    delete(stale);
    createAs("kubectl-create", a.secret("stringData: {password: mine}"));

    assertThatThrownBy(
            () ->
                hygiene.apply(
                    new SecretBuilder(child()).addToStringData("more", "x").build(), stale))
        .isInstanceOf(ForeignObjectException.class);
  }

  @Test
  void anObjectWithOurOwnerOrOurManagerIsOurs() {
    createAs("restored-from-backup", child());
    assertThat(hygiene.apply(child()).outcome()).isEqualTo(Outcome.UPDATED);

    delete(child());
    applyAs(MANAGER, a.secret("stringData: {password: old}"));
    assertThat(hygiene.apply(childOfStored("primary", true)).outcome()).isEqualTo(Outcome.UPDATED);
  }

  @Test
  void anImmutableFieldErrorNamesTheField() {
    var reselected = a.deployment();
    reselected.getSpec().getSelector().getMatchLabels().put("tier", "a");
    reselected.getSpec().getTemplate().getMetadata().getLabels().put("tier", "a");
    assertImmutable(a.deployment(), reselected, ".spec.selector");

    var grown = a.statefulSet("2Gi");
    grown.getSpec().setReplicas(5);
    assertImmutable(a.statefulSet("1Gi"), grown, ".spec.volumeClaimTemplates");

    assertImmutable(
        a.secret("immutable: true, stringData: {a: b}"),
        a.secret("immutable: true, stringData: {a: c}"),
        ".data");

    String binding =
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: %s}}";
    assertImmutable(
        a.generic(binding.formatted("a")), a.generic(binding.formatted("b")), ".roleRef");

    String service = "{metadata: {name: web}, spec: {%s ports: [{port: 80}]}}";
    assertImmutable(
        a.of(Service.class, service.formatted("")),
        a.of(Service.class, service.formatted("clusterIP: None,")),
        ".spec.clusterIPs[0]");
  }

  @Test
  void aUidMismatchOrAnInvalidValueIsNotReportedAsAnImmutableField() {
    var stale = hygiene.apply(a.config("{a: b}")).resource();
    delete(stale);
    applyAs(MANAGER, a.config("{a: b}"));
    assertThat(hygiene.apply(a.config("{a: c}"), stale).outcome()).isEqualTo(Outcome.UPDATED);

    var invalid =
        a.of(
            ConfigMap.class, "metadata: {name: config, labels: {note: 'this field is immutable'}}");
    assertThatThrownBy(() -> hygiene.apply(invalid))
        .isExactlyInstanceOf(InvalidObjectException.class)
        .hasMessageContaining("metadata.labels");
  }

  private Secret childOfStored(String name, boolean controller) {
    Pod owner =
        createAs(
            "user",
            a.of(
                Pod.class,
                "{metadata: {name: %s}, spec: {containers: [{name: app, image: app}]}}"
                    .formatted(name)));
    return childOf(name, owner.getMetadata().getUid(), controller);
  }

  private Secret childOf(String name, String uid, boolean controller) {
    Secret child = child();
    child.getMetadata().getOwnerReferences().get(0).setName(name);
    child.getMetadata().getOwnerReferences().get(0).setUid(uid);
    child.getMetadata().getOwnerReferences().get(0).setController(controller);
    return child;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aChildThatAnotherOwnerControlsIsNotTakenOver(boolean asController) {
    var stale = hygiene.apply(a.secret("stringData: {password: old}")).resource();
    var first = restarted().apply(childOfStored("primary", true)).resource();

    assertThatThrownBy(() -> hygiene.apply(childOfStored("second", asController), stale))
        .isInstanceOf(ForeignObjectException.class)
        .hasMessageContaining("names Pod primary as its controller, not Pod second");
    assertThat(live(first)).isEqualTo(first);
  }

  @Test
  void aRecreatedOwnerGetsTheChildOnlyIfNoOtherManagerOwnsTheOldReference() {
    hygiene.apply(child());
    assertThat(
            hygiene
                .apply(childOf("primary", "u-2", true))
                .resource()
                .getMetadata()
                .getOwnerReferences())
        .extracting(OwnerReference::getUid)
        .containsExactly("u-2");

    applyAs("another-program", childOf("primary", "u-2", true));
    assertThatThrownBy(() -> hygiene.apply(childOf("primary", "u-3", true)))
        .isInstanceOf(ForeignObjectException.class)
        .hasMessageContaining("Pod primary with the uid u-2");
  }

  @Test
  void aSecondOwnerMayBeAddedWhileAnotherManagerKeepsTheControllerReference() {
    applyAs("another-program", child());

    assertThat(
            hygiene
                .apply(childOf("second", "u-2", false))
                .resource()
                .getMetadata()
                .getOwnerReferences())
        .hasSize(2);
  }
}
