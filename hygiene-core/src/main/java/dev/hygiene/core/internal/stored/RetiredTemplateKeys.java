package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Labels and annotations that children inherited from their owner under release 0.1 and no longer
 * do, such as {@code app.kubernetes.io/version}. They are still in the templates of running
 * workloads, where removing them would roll pods for an upgrade of the library. Fixture: {@code
 * 0.1.0/inherited-template-key}.
 */
public final class RetiredTemplateKeys {

  private RetiredTemplateKeys() {}

  /** The retired keys of a stored template with their values, under "labels" and "annotations". */
  public static Map<String, Map<String, Object>> in(@Nullable Object template) {
    Map<String, Map<String, Object>> found = new HashMap<>();
    for (String map : Stamps.MAPS) {
      Map<String, Object> keys = new HashMap<>(Trees.map(Trees.get(template, "metadata", map)));
      keys.keySet().removeIf(key -> !Stamps.isRetired(MetadataFilter.gitOps(), map, key));
      if (!keys.isEmpty()) {
        found.put(map, keys);
      }
    }
    return found;
  }
}
