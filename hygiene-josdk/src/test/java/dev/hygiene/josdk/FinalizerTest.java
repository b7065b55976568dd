package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.Cloner;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Plain JOSDK can overwrite the user's spec when it adds its finalizer. The library's event source
 * prevents that, and leaves the reconciler's own patches as they are.
 */
class FinalizerTest extends SiteScenario {
  static class Finalizing implements Reconciler<Site>, Cleaner<Site> {
    final AtomicInteger reconciles = new AtomicInteger();

    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      reconciles.incrementAndGet();
      return UpdateControl.noUpdate();
    }

    @Override
    public DeleteControl cleanup(Site site, Context<Site> context) {
      return DeleteControl.defaultDelete();
    }
  }

  static class WithEventSource extends Finalizing {
    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      return List.of(JosdkHygiene.eventSource(context));
    }
  }

  static class Patching extends WithEventSource {
    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      var partial = new Site();
      partial.setMetadata(SiteObjects.named(site, "shop"));
      partial.getSpec().hosts = null;
      partial.getSpec().replicas = 7;
      partial.setStatus(new Site.Status(null, site.getSpec().pages.get("error")));
      return UpdateControl.patchResourceAndStatus(partial);
    }
  }

  @Test
  void plainJosdkClearsTheUsersListAndResetsReplicasWhenItAddsItsFinalizer() {
    start(new Finalizing());
    scenario.applyYaml(SITE);

    assertThat(site().get().getSpec().hosts).isEmpty();
    assertThat(site().get().getSpec().replicas).isEqualTo(1);
  }

  @Test
  @Tag(SDK_REMOVES_FINALIZER)
  void withTheEventSourceAddingTheFinalizerKeepsTheUsersSpec() {
    var reconciler = new WithEventSource();
    start(reconciler);
    scenario.applyYaml(SITE).assertDocumentsUnchanged();

    Site stored = site().get();
    assertThat(stored.getFinalizers()).hasSize(1);
    assertThat(stored.getSpec().hosts).containsExactly("a.example.com");
    assertThat(stored.getMetadata().getGeneration()).isEqualTo(1);
    await().until(() -> reconciler.reconciles.get() > 0);

    site().delete();
    await().until(() -> site().get() == null);
  }

  @Test
  void fieldInitialisersDoNotFillInWhatTheUserLeftOut() {
    start(new WithEventSource());
    scenario.applyYaml(SITE.replace("replicas: 3", "").replace("hosts: [a.example.com]", ""));

    assertThat(site().get().getFinalizers()).hasSize(1);
    assertThat(site().get().getMetadata().getGeneration()).isEqualTo(1);
  }

  @Test
  void aUsersEditJustBeforeTheFinalizerWriteIsKept() {
    var edited = new AtomicBoolean();
    // The SDK clones the primary after it has read it, and before it adds the finalizer.
    var editing =
        new Cloner() {
          @Override
          public <R extends HasMetadata> R clone(R object) {
            if (!edited.getAndSet(true)) {
              patch(site(), "{\"spec\":{\"hosts\":[\"a.example.com\",\"b.example.com\"]}}");
            }
            return scenario.client().getKubernetesSerialization().clone(object);
          }
        };
    start(
        new WithEventSource(),
        client -> new Operator(o -> o.withKubernetesClient(client).withResourceCloner(editing)));
    scenario.applyYaml(SITE);

    assertThat(site().get().getFinalizers()).hasSize(1);
    assertThat(site().get().getSpec().hosts).containsExactly("a.example.com", "b.example.com");
  }

  @Test
  void aPrimaryDeletedJustBeforeTheFinalizerWriteIsNotRecreated() throws Exception {
    var deleting =
        new Cloner() {
          @Override
          public <R extends HasMetadata> R clone(R object) {
            site().delete();
            return scenario.client().getKubernetesSerialization().clone(object);
          }
        };
    scenario.applyYaml(SITE);
    var log = new RequestLog();
    var client = ControlPlane.shared().newClient(log);

    try (var unused =
        run(
            new WithEventSource(),
            new Operator(o -> o.withKubernetesClient(client).withResourceCloner(deleting)))) {
      await().until(() -> !log.writes().isEmpty());
      scenario.settle();
    }

    assertThat(site().get()).isNull();
  }

  @Test
  void aReconcilersOwnUpdateControlPatchesRemainServerSideApplies() {
    scenario.applyYaml(SITE);
    patch(site().subresource("status"), "{\"status\":{\"theirs\":\"x\"}}");

    start(new Patching());
    patch(site(), "{\"spec\":{\"pages\":{\"error\":\"broken\"}}}");
    await().until(() -> "broken".equals(site().get().getStatus().note()));
    patch(site(), "{\"spec\":{\"pages\":{\"error\":null}}}");
    await().until(() -> site().get().getStatus().note() == null);

    Site stored = site().get();
    assertThat(stored.getStatus().theirs()).isEqualTo("x");
    assertThat(stored.getSpec().replicas).isEqualTo(7);
    assertThat(stored.getSpec().hosts).containsExactly("a.example.com");
    assertThat(stored.getMetadata().getLabels()).containsKey("team");
  }

  @Test
  void aClientThatCannotBeInterceptedIsRejectedUnlessSsaForThePrimaryIsOff() {
    KubernetesClient foreign =
        new KubernetesClientImpl(
            (HttpClient)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {HttpClient.class},
                    (proxy, method, arguments) ->
                        method.invoke(scenario.client().getHttpClient(), arguments)),
            scenario.client().getConfiguration());

    synchronized (REGISTERING) {
      assertThatThrownBy(
              () ->
                  new Operator(o -> o.withKubernetesClient(foreign))
                      .register(new WithEventSource()))
          .hasMessageContainingAll("Site", "quarkus.operator-sdk.enable-ssa=false");
      assertThat(
              new Operator(
                      o -> o.withKubernetesClient(foreign).withUseSSAToPatchPrimaryResource(false))
                  .register(new WithEventSource()))
          .isNotNull();
    }
  }

  /**
   * Labels the primary while it has an index page. Without that page its patch sets nothing, and so
   * looks like the SDK's finalizer write.
   */
  static class Labelling extends WithEventSource {
    @Override
    public UpdateControl<Site> reconcile(Site site, Context<Site> context) {
      var patch = new Site();
      patch.setMetadata(
          new ObjectMetaBuilder()
              .withName("shop")
              .withNamespace(site.getMetadata().getNamespace())
              .build());
      if (site.getSpec().pages.containsKey("index")) {
        patch.getMetadata().setLabels(Map.of("serving", "yes"));
      }
      return UpdateControl.patchResource(patch);
    }
  }

  @Test
  void aReconcilersPatchThatLooksLikeTheFinalizerWriteIsSentUnchanged() {
    start(new Labelling());
    scenario.applyYaml(SITE);
    await().until(() -> site().get().getMetadata().getLabels().containsKey("serving"));

    patch(site(), "{\"spec\":{\"pages\":{\"index\":null}}}");

    await().until(() -> !site().get().getMetadata().getLabels().containsKey("serving"));
  }
}
