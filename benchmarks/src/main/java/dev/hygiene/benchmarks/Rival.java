package dev.hygiene.benchmarks;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;

/** A writer other than the operator. */
final class Rival {
  private Rival() {}

  static <T extends HasMetadata> T patch(KubernetesClient client, T object, Map<String, ?> patch) {
    PatchContext context = PatchContext.of(PatchType.JSON_MERGE);
    context.setFieldManager("rival");
    return client
        .resource(object)
        .patch(context, client.getKubernetesSerialization().asJson(patch));
  }
}
