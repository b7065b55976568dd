package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.RollPolicy;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes to a ConfigMap or Secret roll a dependent Deployment. */
class RestartInputsTest extends SiteScenario {
  private static final String INJECTION = "{\"data\":{\"ca.crt\":\"%s\"}}";

  @Test
  void aKeyThatAnotherWriterInjectsIntoAnInputRolls() {
    start(new SiteReconciler());
    scenario.applyYaml(SITE);

    patch(pages(), INJECTION.formatted("first"));

    scenario.settle().assertRollouts("Deployment/server");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void upgradingFromAHashOfDesiredDoesNotRollForAKeyThatWasAlreadyInjected(boolean handBuilt) {
    scenario.applyYaml(SITE);
    Site site = site().get();
    Hygiene earlierVersion = Hygiene.create(scenario.client(), "sites");
    ConfigMap pages = SiteObjects.pages(site);
    Deployment server = SiteObjects.server(site, Map.of("team", "web"));
    List.of(pages, server).forEach(child -> child.addOwnerReference(site));
    earlierVersion.apply(pages);
    earlierVersion.apply(server, null, RestartHash.builder().add("pages", pages).build());
    patch(pages(), INJECTION.formatted("first"));

    start(handBuilt ? new HandBuilt() : new SiteReconciler()).assertRollouts();

    scenario.stopOperator();
    patch(pages(), INJECTION.formatted("second"));
    scenario.restartOperator().assertRollouts("Deployment/server");
  }

  @Test
  void aPasswordRegeneratedOnEveryPassDoesNotRollIfItIsLeftToOthers() {
    assertRepeatedReconcilesDoNotRoll(new Generating());
  }

  @Test
  void aCacheThatStripsConfigMapDataDoesNotCauseARoll() {
    assertRepeatedReconcilesDoNotRoll(new CachingWithoutData());
  }

  private void assertRepeatedReconcilesDoNotRoll(Observed reconciler) {
    start(reconciler);
    scenario.applyYaml(SITE);
    for (int pass = 0; pass < 3; pass++) {
      int before = reconciler.reconciles.get();
      patch(site(), "{\"metadata\":{\"annotations\":{\"poke\":\"%d\"}}}".formatted(pass));
      await().until(() -> reconciler.reconciles.get() > before);
    }

    assertThat(server().get().getMetadata().getGeneration()).isEqualTo(1);
  }

  @Test
  void droppingAHandBuiltHashRollsOnlyForAnEditThatThePodsLack() {
    start(new HandBuilt());
    scenario.applyYaml(SITE);
    start(new SiteReconciler()).assertRollouts();

    start(new HandBuilt());
    scenario.stopOperator().applyYaml(SITE.replace("hello", "hi"));
    start(new SiteReconciler()).assertRollouts("Deployment/server");
  }

  @Test
  void anInputThatIsWrittenAfterItsWorkloadStillRollsIt() {
    start(new WorkloadFirst());
    scenario.applyYaml(SITE);
    await().until(() -> baseline().contains("ConfigMap/pages"));
    var before = server().get().getSpec().getTemplate();

    patch(site(), "{\"spec\":{\"pages\":{\"index\":\"hi\"}}}");
    await().until(() -> !server().get().getSpec().getTemplate().equals(before));
  }

  @Test
  void aRollPolicyHoldsTheRollUntilItAllowsIt() {
    var asked = new AtomicInteger();
    var wait = new RollPolicy.Wait("not yet", Duration.ofMillis(50));
    RollPolicy policy = roll -> asked.incrementAndGet() < 3 ? Optional.of(wait) : Optional.empty();
    var reconciler = new Observed(options -> options.rollPolicy(policy).requeue((o, d) -> {}));
    start(reconciler);
    scenario.applyYaml(SITE);

    scenario.applyYaml(SITE.replace("hello", "hi")).assertRollouts("Deployment/server");

    assertThat(reconciler.results).anyMatch(r -> r.restart().waitReason().equals("not yet"));
  }

  @Test
  void theEndOfAnotherRollWakesAPrimaryWhoseRollWaits() {
    var allowed = new AtomicBoolean();
    var wait = new RollPolicy.Wait("another rolls", Duration.ofHours(1));
    start(
        new Observed(
            options ->
                options.rollPolicy(roll -> allowed.get() ? Optional.empty() : Optional.of(wait))));
    scenario.applyYaml(SITE);
    Deployment other = SiteObjects.server(site().get(), Map.of());
    other.getMetadata().setName("other");
    scenario.client().resource(other).create();
    var status = object(Deployment.class, "other").subresource("status");
    patch(status, "{\"status\":{\"replicas\":3}}");
    scenario.applyYaml(SITE.replace("hello", "hi")).assertRollouts();

    allowed.set(true);
    patch(status, "{\"status\":{\"observedGeneration\":1}}");

    scenario.settle().assertRollouts("Deployment/server");
  }

  @Test
  void aHashThatDesiredPutsOnItsTemplateIsLeftToIt() {
    start(new Annotating());
    scenario.applyYaml(SITE);

    scenario.applyYaml(SITE.replace("hello", "hi")).assertRollouts();
    scenario.applyYaml(SITE.replace("a.example", "b.example")).assertRollouts("Deployment/server");
  }

  private String baseline() {
    return server().get().getMetadata().getAnnotations().get("hygiene.dev/restart-inputs");
  }

  public static class RandomPages extends SiteReconciler.Pages {
    @Override
    protected ConfigMap desired(Site site, Context<Site> context) {
      return SiteObjects.pages(site)
          .edit()
          .addToData("password", UUID.randomUUID().toString())
          .build();
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = RandomPages.class),
        @Dependent(type = SiteReconciler.Server.class, dependsOn = "pages")
      })
  static class Generating extends Observed {
    Generating() {
      super(options -> options.leaveToOthers(".data.password"));
    }
  }

  public static class WithoutData extends BasicItemStore<ConfigMap> {
    public WithoutData() {
      super(Cache::metaNamespaceKeyFunc);
    }

    @Override
    public ConfigMap put(String key, ConfigMap object) {
      return super.put(key, object.edit().withData(Map.of()).build());
    }
  }

  @KubernetesDependent(informer = @Informer(itemStore = WithoutData.class))
  public static class PagesCachedWithoutData extends SiteReconciler.Pages {}

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = PagesCachedWithoutData.class),
        @Dependent(type = SiteReconciler.Server.class, dependsOn = "pages")
      })
  static class CachingWithoutData extends Observed {}

  public static class AnnotatingServer extends SiteReconciler.Server {
    @Override
    protected Deployment desired(Site site, Context<Site> context) {
      Deployment server = super.desired(site, context);
      String hash = RestartHash.builder().add("hosts", site.getSpec().hosts).build().value();
      var pods = server.getSpec().getTemplate().getMetadata();
      pods.setAnnotations(Map.of("hygiene.dev/restart-hash", hash));
      return server;
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = SiteReconciler.Pages.class),
        @Dependent(type = AnnotatingServer.class, dependsOn = "pages")
      })
  static class Annotating extends Observed {}

  public static class HandBuiltServer extends SiteReconciler.Server {
    @Override
    protected RestartHash restartHash(Deployment desired, Site site, Context<Site> context) {
      ConfigMap pages = input(ConfigMap.class, "pages", context);
      return RestartHash.builder().add("pages", pages).pausedBy(site).build();
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = SiteReconciler.Pages.class),
        @Dependent(type = HandBuiltServer.class, dependsOn = "pages")
      })
  static class HandBuilt extends Observed {}

  @Workflow(
      dependents = {
        @Dependent(name = "server", type = SiteReconciler.Server.class),
        @Dependent(type = SiteReconciler.Pages.class, dependsOn = "server")
      })
  static class WorkloadFirst extends Observed {}
}
