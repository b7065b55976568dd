package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The labels and owner references that say whose child an object is.
 *
 * @param labels its {@link ChildLabels}, of any field manager
 * @param owners the uids in its owner references
 */
public record Marks(ObjectRef ref, Map<String, String> labels, Set<String> owners) {
  public static Marks of(ObjectRef ref, Map<String, Object> metadata) {
    Map<String, String> labels = new TreeMap<>();
    Trees.map(metadata.get("labels"))
        .forEach(
            (key, value) -> {
              if (key.startsWith(ChildLabels.PREFIX)) {
                labels.put(key, String.valueOf(value));
              }
            });
    Set<String> owners = new HashSet<>();
    for (Object reference : Trees.list(metadata.get("ownerReferences"))) {
      owners.add(String.valueOf(Trees.get(reference, "uid")));
    }
    return new Marks(ref, labels, owners);
  }
}
