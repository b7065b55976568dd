package dev.hygiene.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A real mutating admission webhook on loopback, for one namespace's Deployments. */
final class Webhook implements AutoCloseable {
  static final String MIRROR = "mirror.example/";
  static final String IMAGES = ".spec.template.spec.containers[*].image";

  private static final String PASSWORD = "not-a-secret";
  private static KeyStore keys;

  private final AtomicBoolean probed = new AtomicBoolean();
  private final HttpsServer server;
  private final KubernetesClient admin;
  private final HasMetadata registration;

  /** Rewrites each Deployment's image to point to a mirror registry. */
  static Webhook mirroringImages(KubernetesClient admin, String namespace) throws Exception {
    return new Webhook(admin, namespace, Webhook::mirror);
  }

  /**
   * Pins each Deployment's image to a digest. The digest is different every time, as if the tag
   * kept moving.
   */
  static Webhook pinningImages(KubernetesClient admin, String namespace) throws Exception {
    AtomicInteger count = new AtomicInteger();
    return new Webhook(
        admin,
        namespace,
        object ->
            withImage(
                object,
                image ->
                    image.contains("@")
                        ? image
                        : "%s@sha256:%064d".formatted(image, count.incrementAndGet())));
  }

  /** Rewrites a Deployment's image to point to a mirror registry, on creation only. */
  static Webhook mirroringOnCreate(KubernetesClient admin, String namespace) throws Exception {
    return new Webhook(
        admin,
        namespace,
        object ->
            Trees.get(object, "metadata", "uid") == null
                ? mirror(object)
                : Map.of("allowed", true));
  }

  /** Sets a label on the pod template to a new value on every write. */
  static Webhook labellingEachTemplateAnew(KubernetesClient admin, String namespace)
      throws Exception {
    AtomicInteger count = new AtomicInteger();
    return new Webhook(
        admin,
        namespace,
        object -> allow("/spec/template/metadata/labels/nonce", "n" + count.incrementAndGet()));
  }

  /** Denies every write, with a message that quotes the whole object. */
  static Webhook refusing(KubernetesClient admin, String namespace) throws Exception {
    return new Webhook(
        admin,
        namespace,
        object -> Map.of("allowed", false, "status", Map.of("message", Json.write(object))));
  }

  private Webhook(
      KubernetesClient admin, String namespace, Function<Object, Map<String, Object>> answer)
      throws Exception {
    this.admin = admin;
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(keys(), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", exchange -> admit(exchange, answer));
    server.start();

    String pem =
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(keys().getCertificate("webhook").getEncoded())
            + "\n-----END CERTIFICATE-----\n";
    registration =
        Fixtures.YAML.unmarshal(
            """
            apiVersion: admissionregistration.k8s.io/v1
            kind: MutatingWebhookConfiguration
            metadata: {name: %s}
            webhooks:
              - name: images.example.com
                admissionReviewVersions: [v1]
                sideEffects: None
                namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                rules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, deployments/status]}]
                clientConfig: {url: 'https://127.0.0.1:%d/', caBundle: %s}
            """
                .formatted(namespace, namespace, server.getAddress().getPort(), base64(pem)));
    admin.resource(registration).create();
    Deployment probe =
        new DeploymentBuilder(new Fixtures(namespace).deployment())
            .editMetadata()
            .withName("probe")
            .endMetadata()
            .build();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              admin.resource(probe).dryRun().create();
              return probed.get();
            });
  }

  @Override
  public void close() {
    admin.resource(registration).delete();
    server.stop(0);
  }

  private static Map<String, Object> mirror(Object object) {
    return withImage(object, image -> MIRROR + image.replace(MIRROR, ""));
  }

  private static Map<String, Object> withImage(Object object, UnaryOperator<String> edit) {
    Object container =
        Trees.list(Trees.get(object, "spec", "template", "spec", "containers")).get(0);
    return allow(
        "/spec/template/spec/containers/0/image",
        edit.apply(String.valueOf(Trees.get(container, "image"))));
  }

  private static Map<String, Object> allow(String pointer, String value) {
    Object patch = List.of(Map.of("op", "add", "path", pointer, "value", value));
    return Map.of("allowed", true, "patchType", "JSONPatch", "patch", base64(Json.write(patch)));
  }

  private void admit(HttpExchange exchange, Function<Object, Map<String, Object>> answer)
      throws IOException {
    Object request = Fixtures.YAML.unmarshal(exchange.getRequestBody(), Map.class).get("request");
    Map<String, Object> response =
        new HashMap<>(
            probed.getAndSet(true)
                ? answer.apply(Trees.get(request, "object"))
                : Map.of("allowed", true));
    response.put("uid", Trees.get(request, "uid"));
    byte[] body =
        Json.write(
                Map.of(
                    "apiVersion",
                    "admission.k8s.io/v1",
                    "kind",
                    "AdmissionReview",
                    "response",
                    response))
            .getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static synchronized KeyStore keys() throws Exception {
    if (keys == null) {
      Path file = Files.createTempDirectory("webhook").resolve("keys.p12");
      String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
      Process process =
          new ProcessBuilder(
                  keytool,
                  "-genkeypair",
                  "-alias",
                  "webhook",
                  "-keyalg",
                  "EC",
                  "-dname",
                  "CN=webhook",
                  "-ext",
                  "san=ip:127.0.0.1",
                  "-keystore",
                  file.toString(),
                  "-storepass",
                  PASSWORD)
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
      Files.delete(file);
      Files.delete(file.getParent());
    }
    return keys;
  }
}
