package dev.hygiene.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.fabric8.HygieneBuilder;
import dev.hygiene.fabric8.RestartHash;
import dev.hygiene.fabric8.listen.HygieneListener;
import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.RequestLog;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.EnvFromSourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A dependent Deployment whose pods read a Secret of the user's, which no event source maps. */
class UsersInputsTest extends SiteScenario {
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final List<Duration> requeues = new CopyOnWriteArrayList<>();

  private void listen(HygieneBuilder options) {
    options.requeue((object, delay) -> requeues.add(delay));
    options.listener(
        new HygieneListener() {
          @Override
          public void warning(HasMetadata object, String message) {
            warnings.add(message);
          }
        });
  }

  @BeforeEach
  void createTheSecret() {
    scenario.client().resource(login(scenario.namespace())).create();
  }

  private static Secret login(String namespace) {
    return new SecretBuilder()
        .withNewMetadata()
        .withName("login")
        .withNamespace(namespace)
        .endMetadata()
        .addToStringData("key", "first")
        .build();
  }

  private void rotate(String value) {
    patch(object(Secret.class, "login"), "{\"stringData\":{\"key\":\"%s\"}}".formatted(value));
  }

  private void reconcileAgain(Observed reconciler) {
    int before = reconciler.reconciles.get();
    patch(site(), "{\"metadata\":{\"annotations\":{\"poke\":\"%d\"}}}".formatted(before));
    await().until(() -> reconciler.reconciles.get() > before);
  }

  @Test
  void aRotationRollsOnceWithNoCodeAlsoWhileTheOperatorIsDown() {
    start(new Reading(this::listen));
    scenario.applyYaml(SITE);

    patch(object(Secret.class, "login"), "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}");
    scenario.settle().assertNoWrites();
    rotate("second");
    scenario.settle().assertRollouts("Deployment/server");

    scenario.stopOperator();
    rotate("third");
    scenario.restartOperator().assertRollouts("Deployment/server");
    assertThat(warnings).isEmpty();
    assertThat(requeues).isEmpty();
  }

  @Test
  void anIdleReconcileSendsNoRequestAndOnlyTheKindThatIsNeededIsWatched() throws Exception {
    scenario.applyYaml(SITE);
    var log = new RequestLog();
    var reconciler = new Reading(this::listen);
    KubernetesClient client = ControlPlane.shared().newClient(log);
    try (var unused = run(reconciler, new Operator(o -> o.withKubernetesClient(client)))) {
      await().until(() -> reconciler.reconciles.get() > 0);
      reconcileAgain(reconciler);
      assertThat(log.requests())
          .filteredOn(request -> request.query().contains("limit=500"))
          .isNotEmpty()
          .allMatch(request -> request.path().endsWith("/secrets"));

      log.clear();
      reconcileAgain(reconciler);
      assertThat(log.requests()).isEmpty();
    }
  }

  @Test
  void anInputThatIsLeftOutRollsNothing() {
    start(new Reading(this::listen));
    scenario.applyYaml(SITE);

    start(new Reloading()).assertRollouts();
    rotate("second");
    scenario.settle().assertNoWrites();
  }

  @Test
  void inputFindsAndWatchesAnObjectThatIsNoSecondaryResource() {
    start(new HandBuilt());
    scenario.applyYaml(SITE);

    rotate("second");
    scenario.settle().assertRollouts("Deployment/server");
  }

  @Test
  void withoutTheRightToWatchSecretsTheyAreReadEachMinute() {
    grantOnSecrets("get");
    var reconciler = new Reading(this::listen);
    start(reconciler);
    scenario.applyYaml(SITE);
    assertThat(warnings).anyMatch(warning -> warning.contains("/login"));
    assertThat(requeues).contains(Duration.ofMinutes(1));

    rotate("second");
    reconcileAgain(reconciler);
    scenario.settle().assertRollouts("Deployment/server");
  }

  @Test
  void theRightToWatchInOnlySomeNamespacesLeavesSecretsPolled() throws Exception {
    grantOnSecrets("get");
    String other = ControlPlane.shared().newNamespace();
    grantOnSecrets("'*'", other);
    scenario.client().resource(login(other)).create();
    scenario.applyYaml(SITE);
    var reconciler = new Reading(this::listen);
    Config config = ControlPlane.shared().configFor(scenario.namespace(), "sites");
    KubernetesClient client = new KubernetesClientBuilder().withConfig(config).build();

    try (var unused = runIn(other, reconciler, client)) {
      await().until(() -> reconciler.reconciles.get() > 0);
      requeues.clear();
      reconcileAgain(reconciler);
      assertThat(requeues).contains(Duration.ofMinutes(1));
    }
  }

  @Test
  void withoutTheRightToReadSecretsTheOtherInputsStillRoll() {
    grantOnSecrets("create");
    var reconciler = new Reading(this::listen);
    start(reconciler);
    scenario.applyYaml(SITE);

    scenario.applyYaml(SITE.replace("hello", "hi")).assertRollouts("Deployment/server");
    assertThat(reconciler.errors).isEmpty();
    assertThat(warnings).anyMatch(warning -> warning.contains("may not read Secret"));
  }

  @Test
  void anInformerKeepsOnlyTheSelectedSecretsOfEachNamespaceAndNotTheirData() throws Exception {
    String other = ControlPlane.shared().newNamespace();
    scenario.client().resource(login(other)).create();
    String label = "{\"metadata\":{\"labels\":{\"example.com/watch\":\"true\"}}}";
    patch(scenario.client().resource(login(other)), label);
    var reconciler = new Selecting();
    KubernetesClient client = ControlPlane.shared().newClient(new RequestLog());
    try (var unused = runIn(other, reconciler, client)) {
      Informers<?> secrets = reconciler.informersOf(Secret.class);
      assertThat(secrets.get(scenario.namespace(), "login")).isNull();
      patch(object(Secret.class, "login"), label);
      await().until(() -> secrets.get(scenario.namespace(), "login") != null);

      for (String namespace : List.of(scenario.namespace(), other)) {
        assertThat((Secret) secrets.get(namespace, "login"))
            .matches(cached -> cached.getData().isEmpty());
      }
    }
  }

  /** Runs an operator in the scenario's namespace and another. */
  private AutoCloseable runIn(String other, Reconciler<Site> reconciler, KubernetesClient client) {
    Operator operator = new Operator(o -> o.withKubernetesClient(client));
    synchronized (REGISTERING) {
      operator.register(reconciler, c -> c.settingNamespaces(scenario.namespace(), other));
    }
    operator.start();
    return operator::stop;
  }

  private void grantOnSecrets(String verb) {
    grantOnSecrets(verb, scenario.namespace());
    scenario.runAs("sites");
  }

  private void grantOnSecrets(String verb, String namespace) {
    String role =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: sites}
        rules:
          - {apiGroups: [test.hygiene.dev, apps], resources: ['*'], verbs: ['*']}
          - {apiGroups: [''], resources: [configmaps, pods], verbs: ['*']}
          - {apiGroups: [''], resources: [secrets], verbs: [%s]}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: sites}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: sites}
        subjects: [{kind: ServiceAccount, name: sites, namespace: %s}]
        """
            .formatted(verb, scenario.namespace());
    scenario.client().resourceList(role).inNamespace(namespace).create();
  }

  public static class ReadingServer extends SiteReconciler.Server {
    @Override
    protected Deployment desired(Site site, Context<Site> context) {
      Deployment server = super.desired(site, context);
      var login = new EnvFromSourceBuilder().withNewSecretRef("login", false).build();
      server.getSpec().getTemplate().getSpec().getContainers().get(0).getEnvFrom().add(login);
      return server;
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = SiteReconciler.Pages.class),
        @Dependent(type = ReadingServer.class, dependsOn = "pages")
      })
  static class Reading extends Observed {
    Reading(Consumer<HygieneBuilder> options) {
      super(options);
    }
  }

  public static class ReloadingServer extends ReadingServer {
    @Override
    protected void restartInputs(
        RestartHash.Builder hash, Deployment desired, Site site, Context<Site> context) {
      hash.leaveOut("Secret/login");
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "pages", type = SiteReconciler.Pages.class),
        @Dependent(type = ReloadingServer.class, dependsOn = "pages")
      })
  static class Reloading extends Observed {}

  public static class HandBuiltServer extends ReadingServer {
    @Override
    protected RestartHash restartHash(Deployment desired, Site site, Context<Site> context) {
      return RestartHash.builder().add("login", input(Secret.class, "login", context)).build();
    }
  }

  @Workflow(dependents = @Dependent(type = HandBuiltServer.class))
  static class HandBuilt extends Observed {}

  static class Selecting extends OneCallReconciler {
    private List<EventSource<?, Site>> sources;

    @Override
    public List<EventSource<?, Site>> prepareEventSources(EventSourceContext<Site> context) {
      sources = selected(context);
      return sources;
    }

    private static List<EventSource<?, Site>> selected(EventSourceContext<Site> context) {
      return JosdkHygiene.eventSources(
          context,
          Map.of(ConfigMap.class, "", Deployment.class, "", Secret.class, "example.com/watch=true"),
          options -> {});
    }

    Informers<?> informersOf(Class<?> kind) {
      return ((HygieneSource<?>) sources.get(0))
          .informers().stream().filter(each -> each.kind() == kind).findFirst().orElseThrow();
    }
  }
}
