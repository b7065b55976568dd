package dev.hygiene.fabric8;

import static dev.hygiene.core.drift.Outcome.CREATED;
import static dev.hygiene.core.drift.Outcome.UNCHANGED;
import static dev.hygiene.core.drift.Outcome.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How informers and other caches save requests, also when they lag behind or hide objects. */
class CachesTest extends WithOwner {
  private static final String READS_BOTH =
      "envFrom: [{configMapRef: {name: config}}, {secretRef: {name: login, optional: true}}]";

  private final LaggingCache<ConfigMap> configMaps =
      new LaggingCache<>(admin, namespace, ConfigMap.class);
  private final LaggingCache<Secret> secrets = new LaggingCache<>(admin, namespace, Secret.class);
  private final LaggingCache<Deployment> deployments =
      new LaggingCache<>(admin, namespace, Deployment.class);
  private final Hygiene cached = withCaches();
  private final Deployment web = a.deployment(READS_BOTH);
  private final ConfigMap config = a.config("{a: '1'}");
  private final ConfigMap extra = named("extra", a.config("{}"));

  private Hygiene withCaches() {
    return operator().cache(configMaps).cache(secrets).cache(deployments).build();
  }

  private boolean isList(String request) {
    return request.startsWith("GET " + namespace + "/");
  }

  private void catchUp() {
    List.of(configMaps, secrets, deployments).forEach(LaggingCache::catchUp);
  }

  @Test
  void anIdlePassSendsNoRequestAndANewChildSendsOne() {
    createAs("user", a.secret("stringData: {a: b}"));
    catchUp();
    assertThat(methodsAndPaths(sentBy(() -> reconcile(cached, web, config))))
        .filteredOn(request -> !request.endsWith(API))
        .filteredOn(request -> !isList(request))
        .containsExactly("PATCH gadgets/one", "PATCH configmaps/config", "PATCH deployments/web");
    catchUp();

    assertThat(sentBy(() -> reconcile(cached, web, config))).isEmpty();
    assertThat(methodsAndPaths(sentBy(() -> reconcile(withCaches(), web, config))))
        .hasSize(2)
        .allMatch(this::isList);
    assertThat(methodsAndPaths(sentBy(() -> reconcile(cached, web, config, extra))))
        .containsExactly("PATCH configmaps/extra");
  }

  @Test
  void ourOwnWritesAreSeenBeforeTheCacheHasThem() {
    cached.applyChildren(owner, List.of(web, config, extra));
    assertThat(sentBy(() -> cached.applyChildren(owner, List.of(web, config, extra)))).isEmpty();
    catchUp();

    assertThat(rolls(() -> reconcile(cached, web, a.config("{a: '2'}")))).isTrue();
    assertThat(sentBy(() -> reconcile(cached, web, a.config("{a: '2'}")))).isEmpty();
    assertThat(outcomes(reconcile(cached, web, config, extra)))
        .containsExactly(UPDATED, UPDATED, CREATED);
  }

  @Test
  void aChildThatTheCacheHasNeverShownIsPruned() {
    reconcile(cached, config, extra);

    reconcile(cached, config);

    assertThat(exists(extra)).isFalse();
  }

  @Test
  void aChildThatSomeoneDeletedIsRecreated() {
    reconcile(cached, web, config);
    delete(config);
    catchUp();

    assertThat(methodsAndPaths(sentBy(() -> reconcile(cached, web, config))))
        .containsExactly("PATCH configmaps/config");
    assertThat(exists(config)).isTrue();
  }

  @Test
  void applyAndApplyIfAbsentUseTheCaches() {
    assertThat(sentBy(() -> cached.apply(config))).hasSize(1);
    catchUp();

    assertThat(sentBy(() -> withCaches().apply(config))).isEmpty();
    assertThat(
            sentBy(
                () ->
                    withCaches()
                        .apply(
                            a.generic(
                                "{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {a: '1'}}"))))
        .isEmpty();
    assertThat(sentBy(() -> assertThat(cached.applyIfAbsent(config, null)).isEmpty())).isEmpty();
  }

  @Test
  void objectsMissingFromACacheAreNotRewrittenAndTheirChangesAreNoticed() {
    Secret login = createAs("user", a.secret("stringData: {a: b}"));
    reconcile(web, config, extra);
    List.of(configMaps, secrets, deployments).forEach(cache -> cache.catchUp().clear());

    assertThat(outcomes(reconcile(cached, web, config))).containsExactly(UNCHANGED, UNCHANGED);
    assertThat(exists(extra)).isFalse();
    assertThat(writtenBy(() -> reconcile(cached, web, config))).isEmpty();
    patchAs("user", login, "stringData: {a: c}");
    assertThat(rolls(() -> reconcile(cached, web, config))).isTrue();
  }

  @Test
  void aMissingInputIsReadFromTheServerOnceAMinute() {
    reconcile(cached, web, config);
    catchUp();
    createAs("user", a.secret("stringData: {a: b}"));

    assertThat(sentBy(() -> reconcile(cached, web, config))).isEmpty();
    advanceClock(Duration.ofSeconds(61));
    assertThat(rolls(() -> reconcile(cached, web, config))).isTrue();
  }

  @Test
  void aCacheThatStripsDataRollsNothing() {
    createAs("user", a.secret("stringData: {a: b}"));
    reconcile(web, config);
    catchUp();
    secrets.catchUp().forEach(secret -> secret.setData(null));
    configMaps.catchUp().forEach(stripped -> stripped.setData(null));

    assertThat(writtenBy(() -> reconcile(cached, web, config))).isEmpty();
  }

  @Test
  void latestReturnsTheResultOfOurOwnWriteOrDeletion() {
    var labelled = hygiene.addLabels(owner, Map.of("a", "b"));

    assertThat(sentBy(() -> assertThat(hygiene.latest(owner)).isEqualTo(labelled))).isEmpty();
    hygiene.delete(owner);
    assertThat(hygiene.latest(owner)).isEmpty();
  }

  @Test
  void latestIsEmptyAfterWeRemoveTheLastFinalizerOfADeletedObject() {
    hygiene.addFinalizer(owner, "example.com/hold");
    delete(owner);
    var terminating = live(owner);

    hygiene.removeFinalizer(terminating, "example.com/hold");

    assertThat(hygiene.latest(terminating)).isEmpty();
  }

  @Test
  void anInformerIsUsedAsACacheOnlyWhileItRuns() {
    hygiene.apply(config);
    SharedIndexInformer<ConfigMap> informer =
        admin.configMaps().inNamespace(namespace).runnableInformer(0);
    Hygiene withInformer = operator().cache(informer).build();

    assertThat(methodsAndPaths(sentBy(() -> withInformer.apply(config))))
        .containsExactly("GET configmaps/config");
    try (informer) {
      informer.run();
      assertThat(sentBy(() -> withInformer.apply(config))).isEmpty();
    }
    patchAs("user", config, "data: {a: defaced}");
    assertThat(withInformer.apply(config).outcome()).isEqualTo(UPDATED);
  }

  @Test
  void aRunningInformerOfGenericObjectsIsUsedForPruning() {
    var part = named("part", a.gadget(API, "{}"));
    var spare = named("spare", a.gadget(API, "{}"));
    reconcile(part, spare);
    try (var informer =
        admin.genericKubernetesResources(API, "Gadget").inNamespace(namespace).inform()) {
      Hygiene withInformer = operator().cache(informer).build();

      reconcile(withInformer, part);
      assertThat(exists(spare)).isFalse();
      assertThat(sentBy(() -> reconcile(withInformer, part))).isEmpty();
    }
  }
}
