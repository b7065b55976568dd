package dev.hygiene.random.edits;

import static java.util.Objects.requireNonNull;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;

/** One object on the server, reached without the library. */
final class Server {
  private static final int NOT_FOUND = 404;
  private static final int INVALID = 422;

  private final KubernetesClient client;
  private final Kind kind;
  private final String namespace;
  private final String name;
  private final String collection;

  Server(KubernetesClient client, Kind kind, String namespace, String name) {
    this.client = client;
    this.kind = kind;
    this.namespace = namespace;
    this.name = name;
    this.collection =
        "/%s/%s/namespaces/%s/%s"
            .formatted(
                kind.apiVersion().contains("/") ? "apis" : "api",
                kind.apiVersion(),
                namespace,
                kind.plural());
  }

  /** The object with this spec, as an operator would want it. */
  Map<String, Object> manifest(Map<String, Object> spec) {
    return manifest(name, spec);
  }

  private Map<String, Object> manifest(String named, Map<String, Object> spec) {
    return Map.of(
        "apiVersion",
        kind.apiVersion(),
        "kind",
        kind.name(),
        "metadata",
        Map.of("name", named, "namespace", namespace),
        "spec",
        spec);
  }

  Map<String, Object> read() {
    return Trees.map(Json.read(requireNonNull(client.raw(path()), "The object is gone")));
  }

  /** The spec of an object that is created from this one, in a dry run; empty if it is invalid. */
  Optional<Map<String, Object>> fresh(Map<String, Object> spec) {
    return send(
            "POST",
            collection + "?dryRun=All&fieldValidation=Strict",
            manifest(name + "-fresh", spec))
        .map(Server::spec);
  }

  /** The spec that a dry-run update to this spec gives; empty if the server forbids the update. */
  Optional<Map<String, Object>> replaced(Map<String, Object> stored, Map<String, Object> spec) {
    Map<String, Object> object = Trees.copyMap(stored);
    object.put("spec", spec);
    return send("PUT", path() + "?dryRun=All", object).map(Server::spec);
  }

  /** The object after the edit; empty if the server refuses it. */
  Optional<Map<String, Object>> edit(Map<String, Object> stored, HandEdit edit) {
    return send("PUT", path() + "?fieldManager=" + HandEdit.MANAGER, edit.madeIn(stored));
  }

  /** Deletes the object if it exists, which frees its node ports. */
  void delete() {
    try {
      client.raw(path(), "DELETE", "{\"propagationPolicy\":\"Background\"}");
    } catch (KubernetesClientException e) {
      if (e.getCode() != NOT_FOUND) {
        throw e;
      }
    }
  }

  static Map<String, Object> spec(Map<String, Object> object) {
    return Trees.map(object.get("spec"));
  }

  private String path() {
    return collection + "/" + name;
  }

  private Optional<Map<String, Object>> send(String method, String path, Map<String, Object> body) {
    try {
      return Optional.of(Trees.map(Json.read(client.raw(path, method, Json.write(body)))));
    } catch (KubernetesClientException e) {
      if (e.getCode() != INVALID) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
