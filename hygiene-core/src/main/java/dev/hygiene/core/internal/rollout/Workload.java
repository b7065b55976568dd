package dev.hygiene.core.internal.rollout;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.format.RestartFormat;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.tree.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stored workload or bare pod, and what it shows of its past.
 *
 * @param tree the copy's content
 * @param manager our field manager
 */
public record Workload(Copy copy, Map<String, Object> tree, String manager) {
  /** Where a workload keeps its baseline. */
  static final Path BASELINE = Path.of("metadata", "annotations", RestartFormat.INPUTS);

  static final Path REPLICAS = Path.of("spec", "replicas");

  /** Reads the copy. */
  public static Workload of(Copy copy, String manager) {
    return new Workload(copy, copy.content(false), manager);
  }

  /** Where its pod template is; null for a bare pod, or any other object. */
  public @Nullable Path template() {
    return PodTemplates.find(tree);
  }

  /** The restart-inputs annotation. */
  public @Nullable String baseline() {
    return PodTemplates.annotation(tree, RestartFormat.INPUTS);
  }

  /** The restart-hash annotation of its pods. */
  public @Nullable String hash() {
    return PodTemplates.hashOf(tree);
  }

  /** Whether nothing on it says what its pods have read. */
  public boolean isAdoption() {
    return RestartInputs.isAdoption(baseline(), hash());
  }

  /** How many pods it asks for. */
  public int replicas() {
    return replicas(REPLICAS.valueIn(tree));
  }

  static int replicas(@Nullable Object value) {
    return value instanceof Number count ? count.intValue() : 1;
  }

  /** When our applies last changed it; empty if they never have. */
  String appliedAt() {
    return ourApply().map(ManagedEntry::time).orElse("");
  }

  /**
   * Whether another writer has replaced the baseline that we applied by another sound one. {@code
   * kubectl rollout undo} does: it brings back a ReplicaSet's annotations, but the pods that it
   * starts read today's inputs.
   */
  boolean wasRolledBack() {
    ManagedEntry ours = ourApply().orElse(null);
    return template() != null
        && ours != null
        && !ours.owns(BASELINE)
        && RestartInputs.isWellFormed(baseline())
        && others().anyMatch(entry -> !entry.isApply() && entry.owns(BASELINE));
  }

  /**
   * Whether managedFields allow that another writer has started pods since our last apply. The
   * scale subresource records no time, and no owner at all for replicas that had none.
   */
  boolean othersMayHaveStartedPods() {
    Path template = template();
    if (template == null || ourApply().isEmpty()) {
      return false;
    }
    return (replicas() > 1
            && copy.managedFields().stream().noneMatch(entry -> entry.owns(REPLICAS)))
        || others()
            .filter(entry -> entry.time().isEmpty() || entry.time().compareTo(appliedAt()) >= 0)
            .anyMatch(entry -> entry.owns(template) || entry.owns(REPLICAS));
  }

  private Optional<ManagedEntry> ourApply() {
    return copy.managedFields().stream().filter(entry -> entry.isApplyOf(manager, "")).findFirst();
  }

  private Stream<ManagedEntry> others() {
    return copy.managedFields().stream().filter(entry -> !entry.manager().equals(manager));
  }

  @Override
  public String toString() {
    return "Workload";
  }
}
