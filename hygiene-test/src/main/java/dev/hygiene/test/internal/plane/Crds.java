package dev.hygiene.test.internal.plane;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Installs CustomResourceDefinitions, and waits until the server serves them with their new schema.
 */
public final class Crds {
  private static final String PATH = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/";
  private static final String TABLE_MEDIA_TYPE = "application/json;as=Table;v=v1;g=meta.k8s.io";
  private static final String MARKER_COLUMN = "HygieneInstalling";
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final Rest rest;

  /** Creates an installer that sends its requests through the given client. */
  public Crds(Rest rest) {
    this.rest = rest;
  }

  /** Whether the object is a CRD. */
  public static boolean isCrd(Map<String, Object> object) {
    return "CustomResourceDefinition".equals(object.get("kind"));
  }

  /** Creates the CRD, or replaces the spec of the installed one. */
  public synchronized void install(Map<String, Object> crd) {
    String name = String.valueOf(Trees.get(crd, "metadata", "name"));
    if (!isCrd(crd)) {
      throw new IllegalArgumentException(
          crd.get("kind") + " " + name + " is not a CustomResourceDefinition.");
    }
    Map<String, Object> installed = rest.find(PATH + name);
    if (installed == null) {
      Map<String, Object> body = Trees.copyMap(crd);
      Trees.open(body, "metadata").keySet().retainAll(Set.of("name", "labels", "annotations"));
      rest.send("POST", PATH, body);
    } else {
      Map<String, Object> spec = Trees.map(crd.get("spec"));
      if (!Objects.equals(replace(name + "?dryRun=All", spec), installed.get("spec"))) {
        update(name, spec);
      }
    }
    waitFor(name, () -> isEstablished(name));
    waitFor(name, () -> servedVersions(crd).allMatch(version -> isDiscovered(crd, version)));
  }

  // Nothing in a CRD's status tells when the server has switched to a new schema. It switches
  // printer columns at the same moment, so this adds a marker column, waits until a list shows it,
  // and removes it again.
  private void update(String name, Map<String, Object> spec) {
    Map<String, Object> marked = Trees.copyMap(spec);
    for (Object version : Trees.list(marked.get("versions"))) {
      Trees.map(version)
          .put(
              "additionalPrinterColumns",
              List.of(Map.of("name", MARKER_COLUMN, "type", "string", "jsonPath", ".kind")));
    }
    Map<String, Object> crd = Map.of("spec", spec);
    replace(name, marked);
    waitFor(name, () -> servedVersions(crd).allMatch(version -> showsMarkerColumn(spec, version)));
    replace(name, spec);
    waitFor(name, () -> servedVersions(crd).noneMatch(version -> showsMarkerColumn(spec, version)));
  }

  private @Nullable Object replace(String name, Map<String, Object> spec) {
    Object patch = List.of(Map.of("op", "replace", "path", "/spec", "value", spec));
    return rest.send("PATCH", PATH + name, "application/json-patch+json", patch).get("spec");
  }

  private boolean showsMarkerColumn(Map<String, Object> spec, String groupVersion) {
    String list = "/apis/" + groupVersion + "/" + Trees.get(spec, "names", "plural") + "?limit=1";
    return Trees.list(Trees.get(rest.find(list, TABLE_MEDIA_TYPE), "columnDefinitions")).stream()
        .anyMatch(column -> MARKER_COLUMN.equals(Trees.get(column, "name")));
  }

  // For five seconds after a CRD is established, the server delays each create by two seconds, so
  // that other API server replicas can catch up. There are none here, so this also backdates the
  // condition to avoid the delay.
  private boolean isEstablished(String name) {
    Object status = Trees.get(rest.find(PATH + name), "status");
    for (Object condition : Trees.list(Trees.get(status, "conditions"))) {
      if ("Established".equals(Trees.get(condition, "type"))
          && "True".equals(Trees.get(condition, "status"))) {
        Trees.map(condition).put("lastTransitionTime", "2000-01-01T00:00:00Z");
        rest.merge(PATH + name + "/status", Map.of("status", Trees.map(status)));
        return true;
      }
    }
    return false;
  }

  private boolean isDiscovered(Map<String, Object> crd, String groupVersion) {
    String plural = String.valueOf(Trees.get(crd, "spec", "names", "plural"));
    return Trees.list(Trees.get(rest.find("/apis/" + groupVersion), "resources")).stream()
            .anyMatch(resource -> plural.equals(Trees.get(resource, "name")))
        && rest.find("/apis/" + groupVersion + "/" + plural + "?limit=1") != null;
  }

  private static Stream<String> servedVersions(Map<String, Object> crd) {
    return Trees.list(Trees.get(crd, "spec", "versions")).stream()
        .filter(version -> Objects.equals(Trees.get(version, "served"), true))
        .map(version -> Trees.get(crd, "spec", "group") + "/" + Trees.get(version, "name"));
  }

  private void waitFor(String name, BooleanSupplier condition) {
    if (!Wait.until(LIMIT, condition)) {
      throw new IllegalStateException(
          "CRD %s is not served after %d s. Its conditions: %s"
              .formatted(
                  name,
                  LIMIT.toSeconds(),
                  Json.write(Trees.get(rest.find(PATH + name), "status", "conditions"))));
    }
  }
}
