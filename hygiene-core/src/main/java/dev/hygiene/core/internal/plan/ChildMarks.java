package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.children.OldPods;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.stored.OwnKeys;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds the {@link ChildLabels} and the {@link OldPods} annotation to an apply's body. Both are
 * stamps, so the comparison ignores them. A plain {@code apply} of a child keeps the stored ones,
 * so that it can be mixed with {@code applyChildren}.
 */
final class ChildMarks {
  private ChildMarks() {}

  /** The labels that a child of {@code applyChildren} should have, and the live object lacks. */
  static List<Difference> missing(Desired desired, Map<String, Object> live) {
    List<Difference> missing = new ArrayList<>();
    Membership membership = desired.membership();
    if (membership != null) {
      for (var label : new TreeMap<>(membership.ownLabels()).entrySet()) {
        Path path = Path.of("metadata", "labels", label.getKey());
        if (!label.getValue().equals(path.valueIn(live))) {
          missing.add(Difference.between(path, path.valueIn(live), label.getValue()));
        }
      }
    }
    return missing;
  }

  /** Whether the {@link OldPods} annotation depends on the status, which a cached copy may lack. */
  static boolean dependOnStatus(
      Options options, Desired desired, Copy live, Map<String, Object> body) {
    return !labels(options, desired, live).isEmpty()
        && OldPods.dependsOnStatus(desired.target().ref(), live, body);
  }

  /**
   * The body with the labels and the annotation; unchanged if the object is not a child.
   *
   * @param live null if the object is to be created
   */
  static Map<String, Object> add(
      Options options, Desired desired, @Nullable Copy live, Map<String, Object> body) {
    Map<String, String> labels = labels(options, desired, live);
    if (labels.isEmpty()) {
      return body;
    }
    String oldPods = live == null ? null : OldPods.after(desired.target().ref(), live, body);
    return Trees.withMetadata(
        body,
        metadata -> {
          putAll(metadata, "labels", labels);
          if (oldPods != null) {
            putAll(metadata, "annotations", Map.of(OwnKeys.OLD_PODS_NEED, oldPods));
          }
        });
  }

  private static Map<String, String> labels(Options options, Desired desired, @Nullable Copy live) {
    Marks stored =
        Marks.of(
            desired.target().ref(),
            live == null || desired.isStatus() ? Map.of() : live.metadata());
    Membership membership = desired.membership();
    Map<String, String> labels = new TreeMap<>();
    if (membership != null) {
      labels.putAll(membership.labels().ofOtherOwners(stored));
      labels.putAll(membership.ownLabels());
    } else if (!stored.labels().isEmpty()) {
      String ours = ChildLabels.managerKeyOf(options.manager());
      labels.putAll(stored.labels());
      labels.keySet().removeIf(key -> !key.startsWith(ours));
    }
    return labels;
  }

  private static void putAll(
      Map<String, Object> metadata, String map, Map<String, String> entries) {
    Map<String, Object> merged = new LinkedHashMap<>(Trees.map(metadata.get(map)));
    merged.putAll(entries);
    metadata.put(map, merged);
  }
}
