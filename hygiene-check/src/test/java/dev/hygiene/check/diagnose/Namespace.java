package dev.hygiene.check.diagnose;

import dev.hygiene.test.ControlPlane;
import dev.hygiene.test.internal.Rest;
import java.util.HashMap;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** A new namespace, to which tests write under any manager's name. */
final class Namespace {
  static final String DEPLOYMENTS = "/apis/apps/v1/deployments";
  static final String STATEFUL_SETS = "/apis/apps/v1/statefulsets";
  static final String CONFIG_MAPS = "/api/v1/configmaps";
  static final String SECRETS = "/api/v1/secrets";
  static final String POLICIES = "/apis/networking.k8s.io/v1/networkpolicies";
  static final String SLICES = "/apis/discovery.k8s.io/v1/endpointslices";
  static final String WIDGETS = "/apis/example.com/v1/widgets";

  private static final Map<String, String> TYPES =
      Map.of(
          DEPLOYMENTS,
          "apiVersion: apps/v1, kind: Deployment",
          STATEFUL_SETS,
          "apiVersion: apps/v1, kind: StatefulSet",
          CONFIG_MAPS,
          "apiVersion: v1, kind: ConfigMap",
          SECRETS,
          "apiVersion: v1, kind: Secret",
          POLICIES,
          "apiVersion: networking.k8s.io/v1, kind: NetworkPolicy",
          SLICES,
          "apiVersion: discovery.k8s.io/v1, kind: EndpointSlice",
          WIDGETS,
          "apiVersion: example.com/v1, kind: Widget");

  final String name;
  final Rest rest;

  /** For each object, the last version that a write has returned. */
  private final Map<String, Object> versions = new HashMap<>();

  private int changes;

  Namespace(ControlPlane plane) {
    name = plane.newNamespace();
    rest = new Rest(plane.client());
  }

  /** How many stored objects have been changed, deleted or made again so far. */
  int changes() {
    return changes;
  }

  /** The spec of a workload, with these labels and annotations in its template. */
  static String workload(String labels, String annotations, String container) {
    return """
        spec: {selector: {matchLabels: {app: a}}, template: {
          metadata: {labels: {app: a, %s}, annotations: {%s}},
          spec: {containers: [{name: app, %s}]}}}"""
        .formatted(labels, annotations, container);
  }

  static String ownedBy(Map<String, Object> owner) {
    return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s', controller: true}]"
        .formatted(
            owner.get("apiVersion"),
            owner.get("kind"),
            Metadata.text(owner, "name"),
            Metadata.text(owner, "uid"));
  }

  /** A forced server-side apply. The metadata and the body are YAML in flow style. */
  Map<String, Object> apply(
      String manager, String resource, String object, String metadata, String body) {
    String yaml =
        "{%s, metadata: {name: %s, %s}, %s}".formatted(TYPES.get(resource), object, metadata, body);
    return patch(manager + "&force=true", resource, object, "apply-patch+yaml", yaml);
  }

  /** A merge patch. The object's name may be followed by a subresource. */
  Map<String, Object> merge(String manager, String resource, String object, String yaml) {
    return patch(manager, resource, object, "merge-patch+json", yaml);
  }

  void delete(String resource, String object) {
    rest.send("DELETE", path(resource, object), Map.of());
    changes++;
  }

  private Map<String, Object> patch(
      String manager, String resource, String object, String type, String yaml) {
    String url = path(resource, object) + "?fieldManager=" + manager;
    Map<String, Object> reply = rest.send("PATCH", url, "application/" + type, parse(yaml));
    String version = Metadata.text(reply, "resourceVersion");
    Object earlier = versions.put(resource + " " + Metadata.text(reply, "name"), version);
    changes += earlier == null || earlier.equals(version) ? 0 : 1;
    return reply;
  }

  String path(String resource, String object) {
    return resource.replaceFirst("/(\\w+)$", "/namespaces/" + name + "/$1/") + object;
  }

  static Map<String, Object> parse(String yaml) {
    return new Yaml().load(yaml);
  }
}
