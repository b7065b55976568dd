package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/**
 * Which owners {@code ownersToWake} and {@code waking} select for a reconcile when an object
 * changes.
 */
class WakingOwnersTest extends WithOwner {
  private final Deployment web =
      a.deployment("envFrom: [{configMapRef: {name: config}}, {secretRef: {name: login}}]");
  private final ConfigMap config = a.config("{a: '1'}");
  private final OwnerName one = new OwnerName(API, "Gadget", namespace, "one");
  private final OwnerName two = new OwnerName(API, "Gadget", namespace, "two");

  private Set<OwnerName> wokenBy(HasMetadata object, Runnable step) {
    HasMetadata before = live(object);
    step.run();
    return hygiene.ownersToWake(before, live(object));
  }

  @Test
  void othersChangesToAChildWakeItsOwnerButBookkeepingDoesNot() {
    reconcile(web, config);

    assertThat(
            wokenBy(
                config,
                () ->
                    patchAs(
                        "flux", config, "metadata: {labels: {%s: x}}".formatted(Fixtures.STAMP))))
        .isEmpty();
    assertThat(wokenBy(config, () -> {})).isEmpty();
    assertThat(wokenBy(config, () -> patchAs("user", config, "data: {a: '2'}")))
        .containsExactly(one);
    assertThat(wokenBy(web, () -> patchStatusAs("controller", web, "{replicas: 1}")))
        .containsExactly(one);
    assertThat(wokenBy(config, () -> patchAs("user", config, "metadata: {ownerReferences: null}")))
        .containsExactly(one);
    assertThat(wokenBy(config, () -> delete(config))).containsExactly(one);
  }

  @Test
  void creatingOrChangingASecretWakesEveryOwnerWhosePodsReadIt() {
    Secret login = a.secret("stringData: {a: b}");
    reconcile(web);
    GenericKubernetesResource other = anotherOwner();
    hygiene.applyChildren(
        other, List.of(named("other", a.deployment("envFrom: [{secretRef: {name: login}}]"))));

    assertThat(wokenBy(login, () -> createAs("user", login))).containsExactlyInAnyOrder(one, two);
    hygiene.forget(other);
    assertThat(wokenBy(login, () -> patchAs("user", login, "stringData: {a: c}")))
        .containsExactly(one);
    reconcile(a.deployment());
    assertThat(wokenBy(login, () -> delete(login))).isEmpty();
  }

  @Test
  void ourOwnWritesWakeOnlyOtherOwnersWhosePodsReadTheObject() {
    assertThat(wokenBy(config, () -> reconcile(web, config))).isEmpty();
    assertThat(wokenBy(web, () -> reconcile(web, a.config("{a: '2'}")))).isEmpty();
    assertThat(wokenBy(web, () -> reconcile(config))).isEmpty();

    hygiene.applyChildren(anotherOwner(), List.of(web));
    assertThat(wokenBy(config, () -> reconcile(a.config("{a: '3'}")))).containsExactly(two);
  }

  @Test
  void theWakingHandlerWorksWithAPlainInformer() {
    List<String> woken = new CopyOnWriteArrayList<>();
    try (var informer =
        admin
            .configMaps()
            .inNamespace(namespace)
            .inform(hygiene.waking(name -> woken.add(name.key())))) {
      reconcile(config);
      reconcile(a.config("{a: '2'}"));
      createAs("user", named("unrelated", a.config("{}")));
      delete(config);

      Awaitility.await()
          .until(
              () ->
                  !woken.isEmpty() && informer.getStore().getByKey(namespace + "/config") == null);
      assertThat(woken).containsExactly(namespace + "/one");
    }
  }

  @Test
  void withoutARequeueAPassHeldBackByAStaleOwnerWakesThatOwnerAgain() {
    List<OwnerName> woken = new CopyOnWriteArrayList<>();
    hygiene.waking(woken::add);
    reconcile(a.config("{}"));
    var outdated = live(owner);
    editOwner();

    hygiene.applyChildren(outdated, List.of());

    Awaitility.await().until(() -> !woken.isEmpty());
    assertThat(woken).extracting(OwnerName::name).containsExactly("one");
  }
}
