package dev.hygiene.test;

import static dev.hygiene.test.GitOpsTool.FLUX_2;
import static dev.hygiene.test.WidgetOperator.FOLDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hygiene.test.internal.Wait;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;

/** The frameworks' logs are switched off in these tests, so the kit cannot have read those. */
@ExtendWith(ScenarioExtension.class)
class ThrowingOperatorTest {
  private static final String SECRET =
      "--- {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}";

  /** Creates one child for a ConfigMap, and then does what the test says. */
  record Copying(Runnable then) implements Reconciler<ConfigMap> {
    @Override
    public UpdateControl<ConfigMap> reconcile(ConfigMap source, Context<ConfigMap> context) {
      if (context.getClient().secrets().withName("login").get() == null) {
        Specimens.apply(context.getClient(), SECRET);
      }
      then.run();
      return UpdateControl.noUpdate();
    }
  }

  @Test
  void aReconcilerThatThrowsAfterWritingAChildIsNotQuietUntilItRecovers(Scenario scenario) {
    AtomicBoolean broken = new AtomicBoolean(true);
    startOnJosdk(
        scenario,
        () -> {
          if (broken.get()) {
            throw new IllegalStateException("cannot log in with hunter2");
          }
        });

    assertThatThrownBy(scenario.sync(1, FLUX_2).assertNoWrites()::assertQuiet)
        .hasMessageContaining(
            "keeps throwing java.lang.IllegalStateException: cannot log in with ***")
        .hasMessageContaining("(in dev.hygiene.test.ThrowingOperatorTest.");
    assertThat(scenario.restartOperator().failures()).hasSize(1);

    broken.set(false);
    scenario.restartOperator().assertQuiet();
  }

  @Test
  void anExceptionThatARetryCuresIsNoFailure(Scenario scenario) {
    AtomicInteger attempts = new AtomicInteger();
    startOnJosdk(scenario, () -> assertThat(1 / attempts.getAndIncrement()).isNotNegative());

    scenario.settle().assertQuiet();

    assertThat(attempts).hasValueGreaterThan(1);
  }

  @Test
  void oneExceptionOfAnInformersHandlerIsAFailureSinceNothingRetriesIt(Scenario scenario) {
    scenario.installCrds(FOLDER.resolve("crd.yaml")).apply(FOLDER.resolve("widget.yaml"));
    scenario.startOperator(
        new WidgetOperator()
            .also((client, widget) -> client.secrets().withName("absent").require()));

    assertThat(scenario.sync(1, FLUX_2).failures())
        .singleElement()
        .asString()
        .contains("keeps throwing");

    scenario.ignoreExceptions(Pattern.compile("ResourceNotFound")).settle().assertQuiet();
  }

  @Test
  void aRefusedReadThatEndsEachPassOfTheOperatorsOwnLoopIsAFailure(Scenario scenario) {
    scenario.installCrds(FOLDER.resolve("crd.yaml")).apply(FOLDER.resolve("widget.yaml"));
    scenario.startOperator(new WidgetOperator());

    Activity activity =
        scenario
            .runAs("nobody")
            .startOperator(
                Specimens.once(
                    client -> {
                      for (int pass = 0; pass < 2; pass++) {
                        logFailure(() -> client.secrets().withName("login").get());
                        Wait.pause(Duration.ofMillis(50));
                      }
                    }));

    assertThat(activity.failures()).singleElement().asString().contains("is forbidden");
  }

  @Test
  void exceptionsThatTheOperatorExpectsAreNoFailure(Scenario scenario) {
    scenario.installCrds(FOLDER.resolve("crd.yaml")).apply(FOLDER.resolve("widget.yaml"));
    scenario.startOperator(
        new WidgetOperator()
            .also(
                (client, widget) -> {
                  assertThat(parse("none")).isEmpty();
                  assertThat(client.secrets().withName("absent").get()).isNull();
                  new CompletableFuture<>().completeExceptionally(new IllegalStateException());
                  try {
                    client.resource(Specimens.configMap("settings")).dryRun().create();
                  } catch (KubernetesClientException e) {
                    if (e.getCode() != 409) {
                      throw e;
                    }
                  }
                }));

    scenario.churn(2, GitOpsTool.HELM).assertQuiet();
  }

  private static void logFailure(Runnable reconcile) {
    try {
      reconcile.run();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(ThrowingOperatorTest.class).debug("Reconciling failed", e);
    }
  }

  private static Optional<Integer> parse(String text) {
    try {
      return Optional.of(Integer.parseInt(text));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static void startOnJosdk(Scenario scenario, Runnable then) {
    scenario.applyYaml(Specimens.configMap("source"));
    scenario.startOperator(
        (client, namespace) -> {
          Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
          var retry = new GenericRetry().setInitialInterval(200).withoutMaxAttempts();
          // JOSDK registers controllers in static maps that are not safe across threads.
          synchronized (ThrowingOperatorTest.class) {
            operator.register(
                new Copying(then),
                settings -> settings.settingNamespace(namespace).withRetry(retry));
          }
          operator.start();
          return operator::stop;
        });
  }
}
