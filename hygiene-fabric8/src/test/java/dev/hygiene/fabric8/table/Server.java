package dev.hygiene.fabric8.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends manifests exactly as they are, where fabric8's models would drop empty lists and maps. */
final class Server {
  private final KubernetesClient client;
  private final int minor;

  Server(KubernetesClient client) {
    this.client = client;
    this.minor = Integer.parseInt(client.getKubernetesVersion().getMinor());
  }

  /** The server's minor version, such as 34 for Kubernetes 1.34. */
  int minor() {
    return minor;
  }

  Reply create(Specimen specimen, String query) {
    return send("POST", collection(specimen) + query, "application/json", specimen.manifest());
  }

  /** Updates the object that has the specimen's name. */
  Reply put(Specimen specimen, String suffix) {
    return send("PUT", object(specimen) + suffix, "application/json", specimen.manifest());
  }

  /** A forced server-side apply. */
  Reply apply(Specimen specimen, String manager, boolean dryRun) {
    String query = "?force=true&fieldManager=" + manager + (dryRun ? "&dryRun=All" : "");
    return send(
        "PATCH", object(specimen) + query, "application/apply-patch+yaml", specimen.manifest());
  }

  Reply get(Specimen specimen) {
    return send("GET", object(specimen), "application/json", null);
  }

  Reply delete(Specimen specimen) {
    return send("DELETE", object(specimen), "application/json", null);
  }

  private static String object(Specimen specimen) {
    return collection(specimen) + "/" + Trees.get(specimen.manifest(), "metadata", "name");
  }

  private static String collection(Specimen specimen) {
    String apiVersion = (String) specimen.manifest().get("apiVersion");
    Object namespace = Trees.get(specimen.manifest(), "metadata", "namespace");
    return (apiVersion.contains("/") ? "apis/" : "api/")
        + apiVersion
        + (namespace == null ? "/" : "/namespaces/" + namespace + "/")
        + HasMetadata.getPlural(specimen.kind());
  }

  private Reply send(String method, String path, String type, @Nullable Object body) {
    HttpClient http = client.getHttpClient();
    HttpRequest request =
        http.newHttpRequestBuilder()
            .uri(client.getMasterUrl() + path)
            .method(method, type, body == null ? null : Json.write(body))
            .build();
    HttpResponse<String> response = http.sendAsync(request, String.class).join();
    String text = response.body().strip();
    // A path that the server does not serve is answered in plain text.
    return new Reply(
        response.code(),
        text.startsWith("{") ? Trees.map(Json.read(text)) : Map.of("message", text));
  }

  /** The stored object, or the Status that reports an error. */
  record Reply(int code, Map<String, Object> body) {
    boolean accepted() {
      return code < 300;
    }

    String message() {
      return String.valueOf(body.get("message"));
    }

    Map<String, Object> object() {
      assertThat(accepted()).as(this::message).isTrue();
      return body;
    }
  }
}
