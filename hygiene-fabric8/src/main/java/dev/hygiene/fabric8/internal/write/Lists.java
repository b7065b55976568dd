package dev.hygiene.fabric8.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.List;

/** Lists whole objects as trees. */
final class Lists {
  private Lists() {}

  /**
   * The items in a collection.
   *
   * @param selector empty for any labels
   */
  static List<Object> of(Wiring wiring, String collection, String selector) {
    String json =
        wiring.client().raw(collection + "?labelSelector=" + URLEncoder.encode(selector, UTF_8));
    return json == null ? List.of() : Trees.list(wiring.models().parse(json).get("items"));
  }

  /** The pods of a workload, among those with these labels. */
  static RunningPods pods(Wiring wiring, ObjectRef workload, String selector) {
    if (selector.isEmpty() || workload.namespace().isEmpty()) {
      return RunningPods.NONE;
    }
    try {
      return RunningPods.of(
          workload, of(wiring, "/api/v1/namespaces/" + workload.namespace() + "/pods", selector));
    } catch (KubernetesClientException e) {
      // A custom resource's template may have labels that no pod can have.
      return switch (e.getCode()) {
        case HttpURLConnection.HTTP_FORBIDDEN -> RunningPods.FORBIDDEN;
        case HttpURLConnection.HTTP_BAD_REQUEST -> RunningPods.NONE;
        default -> throw e;
      };
    }
  }
}
