package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An object that {@code recreateIfImmutable} has recreated differs from the old one only by the
 * change to desired.
 */
class SuccessorTest extends WithOwner {
  private static final String RESTARTED =
      "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: noon}}}}";

  private HygieneBuilder recreating() {
    return operator().recreateIfImmutable(object -> true);
  }

  /**
   * An operator whose orphaning deletions finish at once, as if the garbage collector had removed
   * the finalizer.
   */
  private Hygiene withInstantGarbageCollector() {
    return recreating()
        .listener(
            new HygieneListener() {
              @Override
              public void deleted(HasMetadata object) {
                patchAs("kube-controller-manager", object, "metadata: {finalizers: null}");
              }
            })
        .build();
  }

  private StatefulSet statefulSetWithService(String service) {
    return a.statefulSet("1Gi").edit().editSpec().withServiceName(service).endSpec().build();
  }

  private Secret login(String type) {
    return a.secret("type: %s, stringData: {password: initial}".formatted(type));
  }

  private List<Secret> savedCopies() {
    return admin.secrets().inNamespace(namespace).list().getItems().stream()
        .filter(secret -> secret.getMetadata().getName().startsWith("hygiene-"))
        .toList();
  }

  @Test
  void recreationKeepsOtherManagersFieldsAndOwnershipAndDoesNotRollPods() {
    reconcile(statefulSetWithService("a"));
    admin.resource(statefulSetWithService("a")).scale(5);
    patchAs("kubectl-rollout", statefulSetWithService("a"), RESTARTED);
    patchAs(
        "injector",
        statefulSetWithService("a"),
        "{metadata: {labels: {mesh: x}}, spec: {template: {spec: {containers: [{name: app, env: [{name: A, value: b}]}, {name: proxy, image: proxy}]}}}}");
    StatefulSet before = live(statefulSetWithService("a"));

    assertThat(outcomes(reconcile(withInstantGarbageCollector(), statefulSetWithService("b"))))
        .containsExactly(Outcome.CREATED);

    StatefulSet after = live(before);
    before.getSpec().setServiceName("b");
    assertThat(after.getSpec()).isEqualTo(before.getSpec());
    assertThat(after.getMetadata().getLabels()).isEqualTo(before.getMetadata().getLabels());
    assertThat(managersOf(after)).containsExactlyInAnyOrder(MANAGER, "kubectl-rollout", "injector");
    assertThat(writtenBy(() -> reconcile(restarted(), statefulSetWithService("b")))).isEmpty();
    assertThat(savedCopies()).isEmpty();
  }

  @Test
  void othersFieldsSurviveASlowDeletionAndAnOperatorRestart() {
    reconcile(statefulSetWithService("a"));
    patchAs("autoscaler", statefulSetWithService("a"), "spec: {replicas: 5}");
    PodTemplateSpec template =
        patchAs("kubectl-rollout", statefulSetWithService("a"), RESTARTED).getSpec().getTemplate();

    assertThat(outcomes(reconcile(recreating().build(), statefulSetWithService("b"))))
        .containsExactly(Outcome.HELD_BACK);
    patchAs("kube-controller-manager", statefulSetWithService("a"), "metadata: {finalizers: null}");
    reconcile(recreating().build(), statefulSetWithService("c"));

    assertThat(live(statefulSetWithService("c")).getSpec())
        .extracting(
            StatefulSetSpec::getServiceName,
            StatefulSetSpec::getReplicas,
            StatefulSetSpec::getTemplate)
        .containsExactly("c", 5, template);
    assertThat(savedCopies()).isEmpty();
  }

  /**
   * After the deletion, the first request is a read, the second creates the object, and the third
   * gives fields back to their managers.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void othersFieldsSurviveACrashAtAnyRequestAfterTheDeletion(int request) {
    UnaryOperator<HygieneBuilder> options =
        builder -> builder.recreateIfImmutable(object -> true).leaveToOthers(".data[*]");
    options.apply(operator()).build().apply(login("Opaque"));
    patchAs(
        "user",
        login("Opaque"),
        "{metadata: {labels: {team: a}}, stringData: {password: rotated}}");
    AtomicInteger sinceDeletion = new AtomicInteger();
    try (KubernetesClient failingClient =
        clientThatFails(
            next ->
                (sinceDeletion.get() > 0 || next.method().equals("DELETE"))
                    && sinceDeletion.getAndIncrement() >= request)) {
      Hygiene crashing = options.apply(Hygiene.builder(failingClient, MANAGER)).build();
      assertThatThrownBy(() -> crashing.apply(login("example.com/login")))
          .isInstanceOf(KubernetesClientException.class);
    }

    Hygiene next = options.apply(operator()).build();
    next.apply(login("example.com/login"));

    assertThat(live(login("Opaque")).getType()).isEqualTo("example.com/login");
    assertThat(live(login("Opaque")).getData()).containsEntry("password", "cm90YXRlZA==");
    assertThat(live(login("Opaque")).getMetadata().getLabels()).containsEntry("team", "a");
    assertThat(writtenBy(() -> next.apply(login("example.com/login")))).isEmpty();
  }

  @Test
  void aFieldDroppedFromDesiredAfterARecreationIsRemoved() {
    hygiene.apply(a.config("{kept: a, dropped: b}").edit().withImmutable(true).build());
    patchAs("user", a.config("{}"), "metadata: {labels: {team: a}}");
    recreating().build().apply(a.config("{kept: c, dropped: b}"));

    assertThat(hygiene.apply(a.config("{kept: c}")).resource().getData()).containsOnlyKeys("kept");
  }

  @Test
  void nothingIsDeletedWithoutPermissionToSaveTheOldObjectInASecret() {
    ConfigMap immutable = a.config("{a: '1'}").edit().withImmutable(true).build();
    String uid = hygiene.apply(immutable).resource().getMetadata().getUid();
    patchAs("user", immutable, "metadata: {labels: {team: a}}");

    try (KubernetesClient restricted = restrictedTo("['*']")) {
      Hygiene operator =
          Hygiene.builder(restricted, MANAGER).recreateIfImmutable(object -> true).build();
      assertThatThrownBy(() -> operator.apply(a.config("{a: '2'}")))
          .isInstanceOf(ImmutableFieldException.class)
          .hasMessageContaining("create and delete Secrets");
    }
    assertThat(uidOf(immutable)).isEqualTo(uid);
  }

  private PersistentVolumeClaim boundClaim(String name, boolean expandable) {
    String storageClass = namespace + "-" + expandable;
    applyAs(
        "admin",
        Fixtures.YAML.<HasMetadata>unmarshal(
            Fixtures.json(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: example.com/none, allowVolumeExpansion: %s}"
                    .formatted(storageClass, expandable))));
    PersistentVolumeClaim claim =
        createAs(
            "controller",
            named(
                name,
                claim().edit().editSpec().withStorageClassName(storageClass).endSpec().build()));
    return patchStatusAs("controller", claim, "{phase: Bound, capacity: {storage: 1Gi}}");
  }

  @Test
  void claimsAreExpandedWithTheirTemplateIfTheStorageClassAllowsIt() {
    reconcile(a.statefulSet("1Gi"));
    var claims =
        List.of(
            boundClaim("data-web-0", true),
            boundClaim("data-web-1", false),
            boundClaim("data-web-other-0", true));

    reconcile(withInstantGarbageCollector(), a.statefulSet("2Gi"));

    assertThat(claims)
        .map(claim -> live(claim).getSpec().getResources().getRequests().get("storage").toString())
        .containsExactly("2Gi", "1Gi", "1Gi");
    assertThat(listener.warnings)
        .singleElement()
        .asString()
        .contains("data-web-1 cannot grow", "allowVolumeExpansion");
  }
}
