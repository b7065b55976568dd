package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Labels and annotations that children inherited under the first release and no longer do, such as
 * {@code app.kubernetes.io/version}. They are still in the templates of running workloads, where
 * removing them would roll pods for an upgrade of the library.
 */
public final class RetiredTemplateKeys {

  private RetiredTemplateKeys() {}

  /** Those in a stored template's metadata, by the name of their map. */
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
