package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildOption;
import dev.hygiene.fabric8.Children;
import dev.hygiene.fabric8.Conditions;
import dev.hygiene.fabric8.ExternalSystem;
import dev.hygiene.fabric8.Recording;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An operator's own unit tests, which mock the SDK's contexts and have no server. */
class UnitTestsTest {
  private static final ExternalSystem<String> DNS =
      ExternalSystem.of("dns", (key, value) -> called(), key -> called());

  private final Site site = new KubernetesSerialization().unmarshal(SiteScenario.SITE, Site.class);

  @Test
  void aTestSeesTheStatusAndTheChildrenOfAReconcile() {
    Context<Site> context = mock();
    when(context.getPrimaryResource()).thenReturn(site);
    Recording recording = new Recording();
    JosdkHygiene.attach(context, recording.hygiene());

    UpdateControl<Site> control = new OneCallReconciler().reconcile(site, context);

    assertThat(control.getResource().orElseThrow().getStatus().note()).isEqualTo("served");
    assertThat(recording.child(Deployment.class, "server").getSpec().getReplicas()).isEqualTo(3);
    assertThat(recording.children()).hasSize(3);
    assertThat(site.getStatus()).isNull();
  }

  @Test
  void aTestThatAttachesNothingWorksWithAnyKindOfMock() {
    for (Context<Site> context : List.<Context<Site>>of(mock(), mock(RETURNS_DEEP_STUBS))) {
      doReturn(site).when(context).getPrimaryResource();

      assertThat(new OneCallReconciler().reconcile(site, context).isPatchStatus()).isTrue();
      assertThat(JosdkHygiene.withLatestStatus(context).getSpec().replicas).isEqualTo(3);
      assertThat(JosdkHygiene.results(context)).isEmpty();
    }
    EventSourceContext<Site> sources = mock();
    assertThat(new OneCallReconciler().prepareEventSources(sources)).hasSize(1);
  }

  @Test
  void anUpdateControlComesBackAsItIs() {
    var control = UpdateControl.patchResourceAndStatus(site);
    var error = ErrorStatusUpdateControl.patchStatus(site);
    Context<Site> context = mock();

    assertThat(JosdkHygiene.apply(context, control)).isSameAs(control);
    assertThat(JosdkHygiene.apply(null, error)).isSameAs(error);
  }

  @Test
  void aMockThatLacksWhatACallNeedsIsRefusedWithTheCure() {
    assertThatIllegalStateException()
        .isThrownBy(() -> new OneCallReconciler().reconcile(site, mock()))
        .withMessageContainingAll("unit test", "getPrimaryResource()");
    assertThatIllegalStateException()
        .isThrownBy(() -> JosdkHygiene.of(null))
        .withMessageContaining("unit test");
  }

  @Test
  void aDependentsWritesAreRecorded() {
    site.getMetadata().setUid("1");
    site.getMetadata().setNamespace("web");
    Context<Site> context = mock();
    when(context.getPrimaryResource()).thenReturn(site);
    Recording recording = new Recording();
    JosdkHygiene.attach(context, recording.hygiene());
    var server = new RestartInputsTest.HandBuiltServer();

    Deployment created = server.create(server.desired(site, context), site, context);
    server.handleDelete(site, created, context);

    assertThat(recording.child(Deployment.class, "server").hasOwnerReferenceFor(site)).isTrue();
    assertThat(recording.deleted()).containsExactly(created);
    assertThat(JosdkHygiene.results(context))
        .extracting(ApplyResult::outcome)
        .containsExactly(Outcome.CREATED);
  }

  @Test
  void aTestChoosesWhichChildrenAreReady() {
    Shop shop = new Shop();
    shop.setMetadata(new ObjectMetaBuilder().withName("shop").withGeneration(4L).build());
    shop.setStatus(new Shop.Status(1L, List.of(Conditions.of(shop, "Theirs", true, "Ok", ""))));
    Context<Shop> context = mock();
    when(context.getPrimaryResource()).thenReturn(shop);
    Recording recording = new Recording();
    JosdkHygiene.attach(context, recording.hygiene());
    var reconciler = new ShopReconciler();

    Shop.Status ready = reconciler.reconcile(shop, context).getResource().orElseThrow().getStatus();
    assertThat(ready.observedGeneration()).isEqualTo(4);
    assertThat(ready.conditions()).map(Condition::getReason).containsExactly("Ok", "Ready");
    assertThat(recording.records(DNS)).containsOnlyKeys("shop.example.com");
    assertThat(recording.waiting()).isEmpty();

    recording.assumeNotReady(ConfigMap.class, "pages");
    var waiting = reconciler.reconcile(shop, context).getResource().orElseThrow().getStatus();
    assertThat(waiting.conditions()).map(Condition::getReason).containsExactly("Ok", "Progressing");
    assertThat(recording.waiting()).containsExactly(recording.child(Deployment.class, "server"));

    var failed = reconciler.updateErrorStatus(shop, context, new IllegalArgumentException("Bad."));
    assertThat(failed.getResource().orElseThrow().getStatus().conditions())
        .map(Condition::getReason)
        .containsExactly("Ok", "Failed");
  }

  private static void called() {
    throw new AssertionError("A recording calls no outside system.");
  }

  @Group("test.hygiene.dev")
  @Version("v1")
  public static class Shop extends CustomResource<Void, Shop.Status> implements Namespaced {
    public record Status(Long observedGeneration, List<Condition> conditions) {}
  }

  private final class ShopReconciler implements Reconciler<Shop> {
    @Override
    public UpdateControl<Shop> reconcile(Shop shop, Context<Shop> context) {
      ConfigMap pages = SiteObjects.pages(site);
      Deployment server = SiteObjects.server(site, Map.of());
      Children children =
          Children.of()
              .add(pages, ChildOption.generated())
              .add(server, ChildOption.after(pages))
              .add(DNS.records(Map.of("shop.example.com", "192.0.2.1")), ChildOption.after(server));
      var result = JosdkHygiene.of(context).applyChildren(shop, children);
      return JosdkHygiene.applyStatus(context, result.ready());
    }

    @Override
    public ErrorStatusUpdateControl<Shop> updateErrorStatus(
        Shop shop, Context<Shop> context, Exception e) {
      return JosdkHygiene.applyErrorStatus(context, Conditions.failed(shop, e));
    }
  }
}
