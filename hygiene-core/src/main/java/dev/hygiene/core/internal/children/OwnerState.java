package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of an owner that its list of children can depend on: its spec, labels and annotations.
 * Its status, finalizers and stamps are left out, since they change all the time.
 */
public final class OwnerState {
  private OwnerState() {}

  /** Equal for two copies of an owner that call for the same children. */
  public static Fingerprint of(Copy owner, MetadataFilter filter) {
    Map<String, Object> state =
        new HashMap<>(
            owner.generation() > 0
                ? Map.of("generation", owner.generation())
                : owner.content(false));
    Map<String, Object> labels = new HashMap<>(Trees.map(owner.metadata().get("labels")));
    labels.keySet().removeIf(filter::isStampLabel);
    Map<String, Object> annotations = new HashMap<>(Trees.map(owner.metadata().get("annotations")));
    annotations.keySet().removeIf(filter::isStampAnnotation);
    state.put("metadata", List.of(labels, annotations));
    return Fingerprint.ofTree(state);
  }
}
