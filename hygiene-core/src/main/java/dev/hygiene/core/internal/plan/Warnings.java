package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds an author's habits that cost restarts. */
final class Warnings {
  private Warnings() {}

  static List<String> about(Desired desired, Map<String, Object> liveMetadata) {
    List<String> warnings = new ArrayList<>();
    for (String key : desired.stamps().keysIn(desired.tree())) {
      warnings.add(
          "%s is a tool's stamp, so changes to it are ignored. Pass inherited labels and annotations through MetadataFilter, or exempt the key there."
              .formatted(Text.value(key)));
    }
    for (String key : desired.stamps().inSelector()) {
      warnings.add(
          ".spec.selector uses %s, a tool's stamp. It will change, and a selector cannot follow. Select by the operator's own labels."
              .formatted(Text.value(key)));
    }
    if (desired.inputs() != null
        && Trees.get(liveMetadata, "annotations", RestartFormat.INPUTS) instanceof String baseline
        && RestartFormat.isNewer(baseline)) {
      warnings.add(
          RestartFormat.INPUTS
              + " was written by a later release of the library. It is replaced without a restart, as when a workload is adopted.");
    }
    return warnings;
  }
}
