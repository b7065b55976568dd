package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.stored.BaselineNotes;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.StoredBaseline;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stored workload or bare pod, and what its annotations and managedFields show about its history.
 *
 * @param tree the copy's content
 * @param manager our field manager
 * @param baseline its restart-inputs annotation, without the {@link BaselineNotes}
 */
public record Workload(
    Copy copy,
    Map<String, Object> tree,
    String manager,
    @Nullable String baseline,
    BaselineNotes notes) {
  /** Where a workload keeps its baseline. */
  static final Path BASELINE = Path.of("metadata", "annotations", RestartFormat.INPUTS);

  static final Path REPLICAS = Path.of("spec", "replicas");

  public static Workload of(Copy copy, String manager) {
    Map<String, Object> tree = copy.content(false);
    String stored = PodTemplates.annotation(tree, RestartFormat.INPUTS);
    return new Workload(copy, tree, manager, BaselineNotes.strip(stored), BaselineNotes.in(stored));
  }

  /** Where its pod template is; null for a bare pod, or any other object. */
  public @Nullable Path template() {
    return PodTemplates.find(tree);
  }

  /** The whole restart-inputs annotation, including the notes. */
  public @Nullable String annotation() {
    return PodTemplates.annotation(tree, RestartFormat.INPUTS);
  }

  /** The restart-hash annotation of its pods. */
  public @Nullable String hash() {
    return PodTemplates.hashOf(tree);
  }

  /** Whether it has neither a baseline nor a hash that says what its pods have read. */
  public boolean isAdoption() {
    return StoredBaseline.isAdoption(baseline(), hash());
  }

  /** How many pods it asks for. */
  public int replicas() {
    return REPLICAS.valueIn(tree) instanceof Number count ? count.intValue() : 1;
  }

  /** A short digest of its pod template. */
  public String digestOfTemplate() {
    return Encoding.hex(requireNonNullElse(template(), Path.ROOT).valueIn(tree), 4);
  }

  /**
   * Whether its template requires this input and its baseline has no digest for it, so that the
   * input has never been seen to exist.
   */
  public boolean hasNeverHad(String input) {
    return !StoredBaseline.hasDigestOf(input, baseline)
        && References.of(tree).entrySet().stream()
            .anyMatch(use -> use.getKey().inputName().equals(input) && use.getValue().required());
  }

  /** Whether its status counts any pod as ready. */
  public boolean hasReadyPods() {
    Object status = copy.content(true).get("status");
    return Stream.of("readyReplicas", "numberReady")
        .anyMatch(
            field -> Trees.get(status, field) instanceof Number count && count.intValue() > 0);
  }

  /** Whether another writer of its pod template has changed anything in or after this second. */
  boolean othersWroteTemplateSince(long second) {
    Path template = requireNonNull(template());
    return others()
        .anyMatch(entry -> entry.owns(template) && WriteTime.secondOf(entry.time()) >= second);
  }

  /**
   * The newest timestamp among the managedFields entries that own part of the pod template, in
   * epoch seconds.
   */
  long templateWrittenBy() {
    Path template = requireNonNull(template());
    return copy.managedFields().stream()
        .filter(entry -> entry.owns(template))
        .mapToLong(entry -> WriteTime.secondOf(entry.time()))
        .max()
        .orElse(0);
  }

  /** The timestamp of our apply's entry in managedFields; empty if there is none. */
  public String appliedAt() {
    return ourApply().map(ManagedEntry::time).orElse("");
  }

  /**
   * Whether another writer has replaced our baseline with another well-formed one. {@code kubectl
   * rollout undo} does that: it copies an old ReplicaSet's annotations to the Deployment, although
   * the pods that it starts read the present inputs.
   */
  boolean wasRolledBack() {
    ManagedEntry ours = ourApply().orElse(null);
    return template() != null
        && ours != null
        && !ours.owns(BASELINE)
        && StoredBaseline.isWellFormed(baseline())
        && others().anyMatch(entry -> !entry.isApply() && entry.owns(BASELINE));
  }

  /**
   * Whether another writer has changed the template's restart hash. That is the only sign of a
   * rollback of a StatefulSet or DaemonSet, whose own annotations are not rolled back.
   */
  boolean hasOtherHash() {
    if (notes.hash() != null) {
      return !notes.hash().equals(requireNonNullElse(hash(), ""));
    }
    return ourApply().isPresent()
        && otherWritersOfHash()
            .anyMatch(
                entry ->
                    entry.time().compareTo(copy.creationTimestamp()) > 0
                        || !StoredBaseline.isHashOf(baseline, hash()));
  }

  /**
   * Other managers' entries that own the template's restart hash; none if our apply owns it too.
   */
  Stream<ManagedEntry> otherWritersOfHash() {
    Path hash = PodTemplates.hashIn(requireNonNull(template()));
    return ourApply().filter(ours -> ours.owns(hash)).isPresent()
        ? Stream.empty()
        : others().filter(entry -> entry.owns(hash));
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

  /** False if no controller has written its status yet, so that it has no running pod. */
  public boolean mayHavePods() {
    return RolloutStatus.mayHavePods(copy);
  }
}
