package dev.hygiene.random.edits;

import dev.hygiene.random.Trees;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes the keys of list items, for the keyed lists that kinds.yaml uses. */
final class Items {
  private static final Set<String> NAMED = Set.of("containers", "initContainers", "env", "volumes");
  private static final String PORTS = "ports";

  private Items() {}

  static boolean areKeyed(String field) {
    return NAMED.contains(field) || field.equals(PORTS);
  }

  static String key(String field, Object item) {
    if (!field.equals(PORTS)) {
      return "name=" + Trees.get(item, "name");
    }
    Map<String, Object> port = Trees.map(item);
    Object protocol = port.get("protocol");
    return port.getOrDefault("containerPort", port.get("port"))
        + "/"
        + (protocol == null || protocol.equals("") ? "TCP" : protocol);
  }

  /** The items in their order. A repeated key is marked, so that no duplicate goes unseen. */
  static Map<String, Object> byKey(String field, @Nullable Object list) {
    Map<String, Object> items = new LinkedHashMap<>();
    for (Object item : Trees.list(list)) {
      String key = key(field, item);
      items.put(items.containsKey(key) ? key + ", again at " + items.size() : key, item);
    }
    return items;
  }
}
