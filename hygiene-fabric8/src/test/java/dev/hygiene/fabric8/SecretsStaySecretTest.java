package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.drift.Change;
import dev.hygiene.fabric8.listen.KubernetesEvents;
import dev.hygiene.fabric8.watch.FightWatcher;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Puts a known secret value in an object, triggers every kind of output (logs, results, errors and
 * events), and checks that the value appears in none of it.
 */
class SecretsStaySecretTest extends OnRealServer {
  private static final String PLANTED = "hunter2-PLANTED";

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(output, true, UTF_8);
  private final PrintStream stderr = System.err;
  private final Hygiene operator =
      operator()
          .listener(new KubernetesEvents(admin, MANAGER))
          .mask(".spec.template.spec.containers[*].env[name=PASSWORD].value")
          .build();

  @BeforeEach
  void captureTheLog() {
    System.setErr(out);
  }

  @AfterEach
  void restoreTheLog() {
    System.setErr(stderr);
  }

  private void runAndCapture(Callable<Object> action) {
    try {
      Object result = action.call();
      out.println(result);
      if (result instanceof ApplyResult<?> applied) {
        applied.changes().forEach(change -> out.println(change.live() + " " + change.desired()));
      }
    } catch (Exception e) {
      e.printStackTrace(out);
      out.println(e instanceof KubernetesClientException refused ? refused.getStatus() : "");
    }
  }

  private String assertNoLeakAndGetOutput() {
    out.println(admin.v1().events().inNamespace(namespace).list().getItems());
    out.println(List.of(listener.fights, listener.rewritten, listener.restarts, listener.warnings));
    String all = output.toString(UTF_8);
    assertThat(all)
        .doesNotContain(
            "PLANTED", Base64.getEncoder().encodeToString(PLANTED.getBytes(UTF_8)), "314159265");
    return all;
  }

  @Test
  void aSecretsDataAppearsInNoOutput() {
    Secret secret = a.secret("stringData: {password: %s}".formatted(PLANTED));
    FightWatcher watcher = FightWatcher.create(listener);
    runAndCapture(() -> operator.apply(a.secret("type: Opaque")));
    runAndCapture(() -> operator.apply(secret));
    for (int round = 0; round < 4; round++) {
      Secret before = live(secret);
      Secret tampered =
          patchAs(
              "rival",
              secret,
              "{metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: %1$s}}, stringData: {password: %1$s-2}}"
                  .formatted(PLANTED));
      runAndCapture(() -> operator.drift(secret, tampered));
      runAndCapture(() -> operator.apply(secret, tampered));
      watcher.onUpdate(before, tampered);
      watcher.onUpdate(tampered, patchAs("rival", secret, "metadata: {annotations: null}"));
    }
    runAndCapture(() -> operator.apply(a.secret("type: Opaque")));
    runAndCapture(() -> operator.apply(a.secret("data: {password: '%s!'}".formatted(PLANTED))));
    runAndCapture(
        () ->
            operator.apply(
                a.generic(
                    "{apiVersion: v1, kind: Secret, metadata: {name: b}, data: {pin: 314159265}}")));
    runAndCapture(
        () ->
            operator.apply(
                a.generic(
                    "{apiVersion: v1, kind: Secret, metadata: {name: b}, data: %s}"
                        .formatted(PLANTED))));
    runAndCapture(
        () ->
            operator.apply(
                a.generic(
                    "{apiVersion: v1, kind: Secret, metadata: {name: b}, stringData: %s}"
                        .formatted(PLANTED))));
    runAndCapture(() -> RestartHash.builder().add("login", secret).build().annotations());
    runAndCapture(
        () ->
            RestartHash.builder()
                .add("login", a.secret("data: {password: '%s!'}".formatted(PLANTED)))
                .build());

    assertThat(assertNoLeakAndGetOutput())
        .contains(
            "updated: .data",
            Change.MASKED,
            "keeps flipping",
            "FieldFight",
            "message is withheld",
            ".data.password is not base64");
  }

  @Test
  void aValueAtAMaskedPathAppearsInNoOutput() {
    String env = "env: [{name: USER, value: visible}, {name: PASSWORD, value: %s}]";
    runAndCapture(() -> operator.apply(a.deployment()));
    runAndCapture(() -> operator.apply(a.deployment(env.formatted(PLANTED))));
    runAndCapture(() -> operator.apply(a.deployment(env.formatted(PLANTED + "-2"))));
    Deployment stripped = live(a.deployment());
    stripped.getMetadata().setManagedFields(null);
    runAndCapture(() -> operator.drift(a.deployment(env.formatted(PLANTED)), stripped));
    runAndCapture(
        () ->
            operator.apply(
                a.deployment(
                    env.formatted(
                        PLANTED + ", valueFrom: {fieldRef: {fieldPath: metadata.name}}"))));
    runAndCapture(() -> operator.apply(a.deployment()));
    // The server's error for a changed Job template quotes the whole template, both stored and new.
    String job =
        "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a, %s}]}}}}";
    runAndCapture(() -> operator.apply(a.generic(job.formatted(env.formatted(PLANTED)))));
    runAndCapture(() -> operator.apply(a.generic(job.formatted(""))));

    assertThat(assertNoLeakAndGetOutput())
        .contains(
            "visible", Change.MASKED, "message is withheld", ".spec.template cannot be changed");
  }

  @Test
  void aWebhookDenialOfAMetadataOrStatusEditDoesNotLeakMaskedValues() throws Exception {
    var whole =
        applyAs("flux", a.deployment("env: [{name: PASSWORD, value: %s}]".formatted(PLANTED)));
    try (var unused = Webhook.refusing(admin, namespace)) {
      for (var copy : List.of(whole, PartialCopiesTest.Store.METADATA.of(whole))) {
        runAndCapture(() -> operator.addLabels(copy, Map.of("a", "b")));
        runAndCapture(() -> operator.addFinalizer(copy, "example.com/a"));
        runAndCapture(() -> operator.recordBaseline(copy, RestartHash.builder().build()));
        runAndCapture(() -> operator.applyStatus(copy, Map.of("replicas", 1)));
      }
    }

    assertThat(
            assertNoLeakAndGetOutput()
                .lines()
                .filter(line -> line.matches(".*Exception: .*message is withheld.*")))
        .hasSize(8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kapp.k14s.io/original | %s",
        "objectset.rio.cattle.io/applied | %s",
        "example.com/our-own-copy | {\"spec\":{\"value\":\"%s\"}}"
      })
  void aToolsCopyOfTheManifestInAnAnnotationIsMaskedInFightReports(String key, String text) {
    FightWatcher watcher =
        FightWatcher.create(listener).mask(".spec.template.spec.containers[*].env");
    for (HasMetadata object : List.of(a.secret("data: {}"), a.deployment())) {
      HasMetadata before = applyAs("flux", object);
      for (int round = 0; round < 8; round++) {
        String patch =
            "metadata: {annotations: {%s: '%s'}}"
                .formatted(key, text.formatted(PLANTED + round % 2));
        HasMetadata after = patchAs("app" + round % 2, before, patch);
        watcher.onUpdate(before, after);
        before = after;
      }
    }

    assertThat(listener.fights).hasSize(2);
    assertThat(assertNoLeakAndGetOutput()).contains(key);
  }

  @Test
  void aSecretValueInAMisspeltOrMisplacedFieldAppearsInNoOutput() {
    HasMetadata secret = hygiene.apply(a.secret("data: {}")).resource();
    HasMetadata deployment = hygiene.apply(a.deployment()).resource();
    for (String content :
        List.of("}, stringdata: {pw: %s}", "}, password: %s", ", stringData: {pw: %s}}")) {
      var desired =
          a.generic(
              "{apiVersion: v1, kind: Secret, metadata: {name: login"
                  + content.formatted(PLANTED)
                  + "}");
      runAndCapture(() -> hygiene.drift(desired, secret));
      runAndCapture(() -> hygiene.apply(desired));
    }
    for (String env :
        List.of("env: [{name: PASSWORD, valeu: %s}]", "Env: [{name: PASSWORD, value: %s}]")) {
      runAndCapture(() -> operator.drift(a.deployment(env.formatted(PLANTED)), deployment));
    }

    assertThat(assertNoLeakAndGetOutput()).contains(".stringdata", ".password", "valeu", ".Env");
  }
}
