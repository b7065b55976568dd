package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The volume claims that a StatefulSet's controller makes from its templates. An operator that
 * deletes one loses data, which shows only if the claim exists.
 */
final class PlayedClaims {
  private static final long MAX_PODS = 10;

  private PlayedClaims() {}

  /** The claims of the object's first pods; none unless it has claim templates. */
  static Map<Address.Target, Map<String, Object>> of(Address address, Map<String, Object> object) {
    Object spec = Trees.map(object.get("spec"));
    long first = Trees.get(spec, "ordinals", "start") instanceof Long start ? start : 0;
    long pods = Trees.get(spec, "replicas") instanceof Long replicas ? replicas : 0;
    Map<Address.Target, Map<String, Object>> claims = new LinkedHashMap<>();
    for (Object template : Trees.list(Trees.get(spec, "volumeClaimTemplates"))) {
      for (long pod = first; pod < first + Math.min(pods, MAX_PODS); pod++) {
        String name = Trees.get(template, "metadata", "name") + "-" + address.name() + "-" + pod;
        var claim = new Address("", "persistentvolumeclaims", address.namespace(), name);
        claims.put(new Address.Target(claim, "v1", ""), claimOf(name, template, spec));
      }
    }
    return claims;
  }

  private static Map<String, Object> claimOf(String name, Object template, Object setSpec) {
    Map<String, Object> labels =
        new HashMap<>(Trees.map(Trees.get(template, "metadata", "labels")));
    labels.putAll(Trees.map(Trees.get(setSpec, "selector", "matchLabels")));
    Object annotations = Trees.map(Trees.get(template, "metadata", "annotations"));
    return Map.of(
        "metadata", Map.of("name", name, "labels", labels, "annotations", annotations),
        "spec", Trees.map(Trees.get(template, "spec")));
  }
}
