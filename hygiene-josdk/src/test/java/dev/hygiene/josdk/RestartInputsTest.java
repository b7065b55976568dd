package dev.hygiene.josdk;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.fabric8.Hygiene;
import dev.hygiene.fabric8.RestartHash;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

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

  @Test
  void upgradingFromAHashOfDesiredDoesNotRollForAKeyThatWasAlreadyInjected() {
    scenario.applyYaml(SITE);
    Site site = site().get();
    Hygiene earlierVersion = Hygiene.create(scenario.client(), "sites");
    ConfigMap pages = SiteObjects.pages(site);
    Deployment server = SiteObjects.server(site, Map.of("team", "web"));
    List.of(pages, server).forEach(child -> child.addOwnerReference(site));
    earlierVersion.apply(pages);
    earlierVersion.apply(server, null, RestartHash.builder().add("pages", pages).build());
    patch(pages(), INJECTION.formatted("first"));

    start(new SiteReconciler()).assertRollouts();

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
  void aSecretThatTheUserRotatesRolls() {
    Secret login =
        new SecretBuilder()
            .withNewMetadata()
            .withName("shop-login")
            .withNamespace(scenario.namespace())
            .endMetadata()
            .addToStringData("key", "a")
            .build();
    scenario.client().resource(login).create();
    start(new ReadingSecret());
    scenario.applyYaml(SITE);

    patch(object(Secret.class, "shop-login"), "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}");
    scenario.settle().assertNoWrites();

    patch(object(Secret.class, "shop-login"), "{\"stringData\":{\"key\":\"b\"}}");
    scenario.settle().assertRollouts("Deployment/server");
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

  public static class SecretServer extends SiteReconciler.Server {
    @Override
    protected RestartHash restartHash(Deployment desired, Site site, Context<Site> context) {
      Secret login = input(Secret.class, loginOf(site).getName(), context);
      return RestartHash.builder().add("login", login).build();
    }
  }

  @Workflow(dependents = @Dependent(type = SecretServer.class))
  static class ReadingSecret extends SiteReconciler {
    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      var sites = context.getPrimaryCache();
      var secrets =
          InformerEventSourceConfiguration.from(Secret.class, Site.class)
              .withNamespacesInheritedFromController()
              .withPrimaryToSecondaryMapper((Site site) -> Set.of(loginOf(site)))
              .withSecondaryToPrimaryMapper(
                  secret ->
                      sites
                          .list(site -> loginOf(site).equals(ResourceID.fromResource(secret)))
                          .map(ResourceID::fromResource)
                          .collect(toSet()))
              .build();
      return List.of(
          JosdkHygiene.eventSource(context), new InformerEventSource<>(secrets, context));
    }
  }

  private static ResourceID loginOf(Site site) {
    return new ResourceID(
        site.getMetadata().getName() + "-login", site.getMetadata().getNamespace());
  }
}
