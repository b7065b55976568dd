package com.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hygiene.josdk.JosdkHygiene;
import dev.hygiene.test.GitOpsTool;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.ScenarioExtension;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the manual's reconcilers: that of docs/recipes.md through its whole life. */
@ExtendWith(ScenarioExtension.class)
class RecipeExamplesTest implements WikiReconciler.Dns {
  private static final String WIKI =
      "{apiVersion: example.com/v1, kind: Wiki, metadata: {name: docs}, spec: {image: '%s', hostname: %s, tlsSecret: tls}}";
  private static final String TLS =
      "{apiVersion: v1, kind: Secret, metadata: {name: tls}, stringData: {tls.key: %s}}";

  private final List<String> calls = new CopyOnWriteArrayList<>();
  private Scenario scenario;

  @Override
  public void upsert(String hostname, String address) {
    calls.add("upsert " + hostname);
  }

  @Override
  public void delete(String hostname) {
    calls.add("delete " + hostname);
  }

  @Test
  void aWikiIsInstalledUpgradedAndDeleted(Scenario given) {
    scenario = given.installCrds(Path.of("deploy/wiki-crd.yaml")).timeLimit(Duration.ofMinutes(2));
    start(() -> new WikiReconciler(this));

    scenario.applyYaml(WIKI.formatted("wiki:1", "a.example.com"));
    awaitReady("Progressing", "docs-migration has not completed", "docs waits");
    Map<String, String> password = resource(Secret.class, "docs-password").get().getData();
    scenario.completeJob("docs-migration");
    awaitReady("Missing", "needs Secret tls");
    scenario.applyYaml(TLS.formatted("first"));
    assertThat(calls).isEmpty();
    finishRollout();
    scenario.churn(3, GitOpsTool.ARGO_CD).assertQuiet();

    scenario.applyYaml(TLS.formatted("second")).assertRollouts("StatefulSet/docs");
    finishRollout();

    scenario.applyYaml(WIKI.formatted("wiki:2", "b.example.com")).assertRollouts();
    awaitReady("Progressing", "docs-migration has not completed", "docs waits");

    scenario.completeJob("docs-migration").assertRollouts("StatefulSet/docs");
    finishRollout();
    assertThat(resource(Secret.class, "docs-password").get().getData()).isEqualTo(password);

    scenario.applyYaml(WIKI.formatted("", "b.example.com"));
    awaitReady("Refused", "image");

    resource(Wiki.class, "docs").delete();
    await().atMost(Duration.ofMinutes(1)).until(() -> resource(Wiki.class, "docs").get() == null);
    assertThat(calls)
        .containsExactly(
            "upsert a.example.com",
            "upsert b.example.com",
            "delete a.example.com",
            "delete b.example.com");
  }

  @Test
  void aChecksumIsWrittenOnlyWhenItHasChanged(Scenario given) {
    scenario = given.installCrds(Path.of("deploy/wiki-crd.yaml"));
    start(Publishing::new);

    scenario.applyYaml(WIKI.formatted("wiki:1", "a.example.com"));
    scenario.restartOperator().assertQuiet();
    scenario.applyYaml(WIKI.formatted("wiki:2", "a.example.com"));

    assertThat(resource(Wiki.class, "docs").get().getMetadata().getAnnotations())
        .containsEntry("example.com/checksum", "wiki:2");
  }

  private static final class Publishing implements Reconciler<Wiki> {
    @Override
    public List<EventSource<?, Wiki>> prepareEventSources(EventSourceContext<Wiki> context) {
      return List.of(JosdkHygiene.eventSource(context));
    }

    @Override
    public UpdateControl<Wiki> reconcile(Wiki wiki, Context<Wiki> context) {
      return Checksums.publish(wiki, wiki.getSpec().image(), context);
    }
  }

  private void start(Supplier<Reconciler<Wiki>> reconciler) {
    scenario.startOperator(
        (client, namespace) -> {
          Operator operator =
              new Operator(o -> o.withKubernetesClient(client).withCloseClientOnStop(false));
          operator.register(reconciler.get(), controller -> controller.settingNamespace(namespace));
          operator.start();
          return operator::stop;
        });
  }

  private void awaitReady(String reason, String... message) {
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              Condition ready = resource(Wiki.class, "docs").get().getStatus().conditions().get(0);
              assertThat(ready.getReason()).isEqualTo(reason);
              assertThat(ready.getMessage()).contains(message);
            });
  }

  private void finishRollout() {
    scenario.makeReady("StatefulSet/docs");
    awaitReady("Ready", "");
  }

  private <T extends HasMetadata> Resource<T> resource(Class<T> type, String name) {
    return scenario.client().resources(type).inNamespace(scenario.namespace()).withName(name);
  }
}
