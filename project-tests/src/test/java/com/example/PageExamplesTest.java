package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.restart.RestartDecision;
import dev.hygiene.fabric8.ChildrenResult;
import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.test.ControlPlane;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the manual's examples that need no running operator. */
class PageExamplesTest {
  private final KubernetesClient client = ControlPlane.shared().client();
  private final String namespace = ControlPlane.shared().newNamespace();
  private final Hygiene hygiene = Hygiene.create(client, "wiki");
  private Wiki wiki;

  @BeforeEach
  void createAWikiAndItsSecrets() {
    ControlPlane.shared().installCrds(Path.of("deploy/wiki-crd.yaml"));
    Wiki written = new Wiki();
    written.setMetadata(new ObjectMetaBuilder().withNamespace(namespace).withName("docs").build());
    written.setSpec(new Wiki.Spec("wiki:1", "docs.example.com", "tls"));
    wiki = client.resource(written).create();
    client.resource(Parts.password(wiki)).create();
    client.resource(secret("tls", "first")).create();
  }

  @Test
  void aRetainedClaimHasNoOwner() {
    PersistentVolumeClaim claim =
        new PersistentVolumeClaimBuilder()
            .withNewMetadata()
            .withNamespace(namespace)
            .withName("pages")
            .endMetadata()
            .withNewSpec()
            .withAccessModes("ReadWriteOnce")
            .withNewResources()
            .addToRequests("storage", new Quantity("1Gi"))
            .endResources()
            .endSpec()
            .build();

    Storage.apply(hygiene, wiki, claim);

    assertThat(client.resource(claim).get().getMetadata().getOwnerReferences()).isEmpty();
    assertThat(storedServers().hasOwnerReferenceFor(wiki)).isTrue();
  }

  @Test
  void aRotatedSecretWakesItsReader() throws InterruptedException {
    BlockingQueue<String> queue = new LinkedBlockingQueue<>();
    try (var secrets = client.secrets().inNamespace(namespace).inform()) {
      Watching.connect(client, List.of(secrets), queue)
          .applyChildren(wiki, List.of(Parts.servers(wiki)));
      queue.clear();

      client.resource(secret("tls", "second")).patch();

      assertThat(queue.poll(1, TimeUnit.MINUTES)).isEqualTo(namespace + "/docs");
    }
  }

  @Test
  void aBackupHoldsTheMigrationBack() {
    assertThat(hygiene.applyChildren(wiki, Backups.children(wiki, true)).ready().getMessage())
        .contains("taking a backup");
    assertThat(client.resource(Parts.migration(wiki)).get()).isNull();

    hygiene.applyChildren(wiki, Backups.children(wiki, false));
    assertThat(client.resource(Parts.migration(wiki)).get()).isNotNull();
  }

  @Test
  void aSecretThatIsLeftOutRollsNothingAndAnAddedInputDoes() {
    Reloading.apply(hygiene, wiki, "one");
    client.resource(secret("tls", "second")).patch();

    assertThat(restart(Reloading.apply(hygiene, wiki, "one")).shouldRestart()).isFalse();
    assertThat(restart(Reloading.apply(hygiene, wiki, "two")).shouldRestart()).isTrue();
  }

  @Test
  void aUsersEditRollsOutsideTheWindow() {
    HygieneBuilder options = Hygiene.builder(client, "wiki");
    Policies.configure(options);
    Hygiene limited = options.build();
    limited.applyChildren(wiki, List.of(Parts.servers(wiki)));

    Wiki edited =
        client
            .resource(wiki)
            .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"image\":\"wiki:2\"}}");

    assertThat(
            restart(limited.applyChildren(edited, List.of(Parts.servers(edited)))).shouldRestart())
        .isTrue();
  }

  @Test
  void aHandBuiltHashAdoptsAWorkloadAndNamesWhatChanged() {
    client.resource(secret("login", "old")).create();
    StatefulSet running = client.resource(Parts.servers(wiki)).create();

    assertThat(OwnHash.apply(hygiene, wiki, secret("login", "new"), running).reasons())
        .containsExactly("Secret login changed");
  }

  @Test
  void podsInheritOnlyTheUsersOwnLabels() {
    wiki.getMetadata()
        .setLabels(
            Map.of("team", "a", "acme.io/build-id", "7", "helm.sh/chart", "w-1", "app", "x"));

    assertThat(Labels.forPods(wiki)).isEqualTo(Map.of("team", "a", "app", "wiki"));
  }

  @Test
  void theUsersResourceGetsAFinalizerAndAStatus() {
    Finalizing.reconcile(hygiene, wiki);

    Wiki stored = client.resource(wiki).get();
    assertThat(stored.getFinalizers()).containsExactly("example.com/cleanup");
    assertThat(stored.getStatus().conditions())
        .extracting(Condition::getType)
        .containsExactly("Ready");
  }

  @Test
  void aResourceThatIsBeingDeletedLosesTheFinalizerAndGetsNoStatus() {
    hygiene.addFinalizer(wiki, "example.com/cleanup");
    hygiene.addFinalizer(wiki, "example.com/other");
    client.resource(wiki).delete();

    Finalizing.reconcile(hygiene, client.resource(wiki).require());

    Wiki stored = client.resource(wiki).get();
    assertThat(stored.getFinalizers()).containsExactly("example.com/other");
    assertThat(stored.getStatus()).isNull();
  }

  @Test
  void defaultsAreFilledInForTheCodeAndLeftOutOfDocuments() {
    assertThat(new Proxy("a", null, null).address()).isEqualTo("a:8080");
    assertThat(new Proxy("a", 8080, false).toYaml()).isEqualTo("host: a\n");
    assertThat(Proxy.withPort("host: a # ours\ntls: false\n", 81))
        .isEqualTo("host: a # ours\ntls: false\nport: 81\n");
  }

  @Test
  void anAutoscalersReplicasStay() {
    Autoscaled operator = new Autoscaled(client);
    StatefulSet desired = Parts.servers(wiki);
    desired.getSpec().setReplicas(2);

    assertThat(operator.apply(desired).outcome()).isEqualTo(Outcome.CREATED);
    client.resource(desired).scale(5);
    assertThat(operator.apply(desired).resource().getSpec().getReplicas()).isEqualTo(5);
  }

  @Test
  void aPreviewWritesNothing() {
    assertThat(Previewing.preview(client, wiki)).contains("Would create: 1");
    assertThat(storedServers()).isNull();
  }

  private static RestartDecision restart(ChildrenResult result) {
    return result.applied().get(0).restart();
  }

  private StatefulSet storedServers() {
    return client.resource(Parts.servers(wiki)).get();
  }

  private Secret secret(String name, String value) {
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(name)
        .endMetadata()
        .addToStringData("key", value)
        .build();
  }
}
