package dev.hygiene.fabric8;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Before a deletion, a recreation, a roll or a new owner reference, the library confirms the cached
 * owner or input with the server.
 */
class ConfirmFirstTest extends WithOwner {
  private static final String READS_LOGIN = "envFrom: [{secretRef: {name: login}}]";

  private final ConfigMap config = a.config("{a: b}");

  @Test
  void anOrphanedChildGetsNoOwnerReferenceToItsDeletedOwner() {
    reconcile(config, claim());
    HasMetadata cached = live(owner);
    orphan(config, claim());

    assertThat(outcomes(hygiene.applyChildren(cached, List.of(config, claim()))))
        .containsOnly(Outcome.GONE);
    assertThat(hygiene.apply(controlledBy(cached, a.config("{a: b}"))).outcome())
        .isEqualTo(Outcome.GONE);

    assertThat(List.of(config, claim())).allMatch(child -> ownersOf(child).isEmpty());
  }

  @Test
  void noOwnerReferenceIsAddedWhenTheOwnerIsDeletedInTheMiddleOfAPass() {
    Secret secret = a.secret("data: {}");
    reconcile(config, secret);
    patchAs("user", config, "metadata: {ownerReferences: null}");
    AtomicBoolean once = new AtomicBoolean();
    try (KubernetesClient racing =
        clientWith(
            request -> {
              if (request.uri().getPath().endsWith("/login") && !once.getAndSet(true)) {
                orphan(config, secret);
              }
            })) {
      assertThat(outcomes(reconcile(Hygiene.create(racing, MANAGER), config, secret)))
          .containsExactly(Outcome.UPDATED, Outcome.GONE);
    }

    assertThat(ownersOf(secret)).isEmpty();
  }

  @Test
  void aStaleCopyOfTheOwnersSpecNeitherRollsNorRecreatesAChild() {
    List<Duration> requeues = new ArrayList<>();
    Supplier<Hygiene> replica =
        () ->
            operator()
                .recreateIfImmutable(Job.class::isInstance)
                .requeue((object, delay) -> requeues.add(delay))
                .build();
    reconcile(replica.get(), a.deployment(), job("image: 'app:1'"));
    HasMetadata old = live(owner);
    editOwner();
    reconcile(replica.get(), Fixtures.withImage(a.deployment(), "app:2"), job("image: 'app:2'"));

    for (HasMetadata child : List.of(a.deployment(), job("image: 'app:1'"))) {
      HasMetadata before = live(child);
      assertThat(replica.get().applyChildren(old, List.of(child)).of(child))
          .asString()
          .contains("held back", "its owner has changed");
      assertThat(live(child)).isEqualTo(before);
    }
    assertThat(requeues).hasSize(2);
  }

  @Test
  void aPauseAnnotationMissingFromTheCachedOwnerStillHoldsTheRollBack() {
    reconcile(a.deployment(READS_CONFIG), config);
    HasMetadata old = live(owner);
    pauseRestarts(true);

    assertThat(
            rolls(
                () ->
                    hygiene.applyChildren(
                        old, List.of(a.deployment(READS_CONFIG), a.config("{a: c}")))))
        .isFalse();
  }

  @Test
  void ourOwnWritesOfASharedStatusDoNotOutdateAReducedCopyOfTheOwner() {
    reconcile(config);
    patchStatusAs("controller", owner, "{conditions: [{type: Synced, status: 'True'}]}");
    HasMetadata reduced = PartialCopiesTest.Store.WITH_UID.of(live(owner));
    hygiene.applyStatus(reduced, Conditions.of(reduced, "Ready", true, "Done", ""));

    hygiene.applyChildren(reduced, List.of());

    assertThat(exists(config)).isFalse();
  }

  @Test
  void aNewStatusOrGitOpsStampOnTheOwnerDoesNotDelayPruning() {
    reconcile(config);
    HasMetadata old = live(owner);
    patchStatusAs("controller", owner, "{phase: Ready}");
    patchAs("flux", owner, "metadata: {labels: {%s: x}}".formatted(Fixtures.STAMP));

    hygiene.applyChildren(old, List.of());

    assertThat(exists(config)).isFalse();
  }

  @Test
  void anOwnerWithoutAGenerationIsComparedByItsContent() {
    ConfigMap parent = createAs("user", named("parent", a.config("{tenants: a}")));
    hygiene.applyChildren(parent, List.of(config));
    hygiene.applyChildren(
        patchAs("user", parent, "data: {tenants: b}"), List.of(config, service()));

    restarted().applyChildren(parent, List.of(config));
    assertThat(exists(service())).isTrue();

    restarted().applyChildren(live(parent), List.of(config));
    assertThat(exists(service())).isFalse();
  }

  @Test
  void aStaleCachedInputDoesNotRollBackAndANewerValueRollsOnce() {
    Secret login = createAs("user", a.secret("stringData: {a: '1'}"));
    reconcile(a.deployment(READS_LOGIN));
    var lagging = new LaggingCache<>(admin, namespace, Secret.class);
    patchAs("user", login, "stringData: {a: '2'}");
    reconcile(a.deployment(READS_LOGIN));

    assertThat(rolls(() -> reconcile(operator().cache(lagging).build(), a.deployment(READS_LOGIN))))
        .isFalse();

    patchAs("user", login, "stringData: {a: '3'}");
    assertThat(rolls(() -> reconcile(operator().cache(lagging).build(), a.deployment(READS_LOGIN))))
        .isTrue();
    assertThat(rolls(() -> reconcile(a.deployment(READS_LOGIN)))).isFalse();
  }

  @Test
  void anOrdinaryUpdateSendsNoExtraReadToConfirmTheOwner() {
    var configMaps = new LaggingCache<>(admin, namespace, ConfigMap.class);
    Hygiene cached = operator().cache(configMaps).build();
    reconcile(cached, config);
    configMaps.catchUp();
    editOwner();

    assertThat(methodsAndPaths(sentBy(() -> reconcile(cached, a.config("{a: c}")))))
        .containsExactly("PATCH configmaps/config");
  }

  @Test
  @SuppressWarnings("unchecked") // A proxy has no type argument.
  void anInformerThatHasLostItsWatchIsNotUsedAsACache() {
    Secret login = createAs("user", a.secret("stringData: {a: '1'}"));
    var stopped = admin.secrets().inNamespace(namespace).inform();
    stopped.close();
    var stillRunning =
        (SharedIndexInformer<Secret>)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SharedIndexInformer.class},
                (proxy, method, arguments) ->
                    method.getName().equals("isRunning")
                        ? true
                        : method.invoke(stopped, arguments));
    Hygiene withInformer = operator().cache(stillRunning).build();
    reconcile(withInformer, a.deployment(READS_LOGIN));

    patchAs("user", login, "stringData: {a: '2'}");

    assertThat(rolls(() -> reconcile(withInformer, a.deployment(READS_LOGIN)))).isTrue();
  }

  @Test
  void theOperatorsOwnEditsOfTheOwnerDoNotDelayPruning() {
    reconcile(config);
    HasMetadata old = live(owner);
    hygiene.addLabels(old, Map.of("serving", "yes"));
    hygiene.addAnnotations(old, Map.of("checksum", "1"));

    hygiene.applyChildren(old, List.of());

    assertThat(exists(config)).isFalse();
  }
}
