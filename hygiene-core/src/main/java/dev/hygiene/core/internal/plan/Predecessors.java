package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Overlap;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The earlier field managers that the author has named, to take fields over from.
 *
 * @param whole those of {@code adoptFrom}. All their fields become ours, and so are removed if
 *     desired lacks them
 * @param partial those of {@code adoptDesiredFrom}. Only the fields that desired sets become ours
 */
public record Predecessors(Set<String> whole, Set<String> partial) {
  /**
   * The manager to which the server gives all existing fields when an object without managedFields
   * is first applied.
   */
  static final String UNTRACKED = "before-first-apply";

  /** A copy with one more {@link #partial} manager. */
  Predecessors and(String manager) {
    return new Predecessors(
        whole, Stream.concat(partial.stream(), Stream.of(manager)).collect(toSet()));
  }

  boolean names(String manager) {
    return whole.contains(manager) || partial.contains(manager);
  }

  /** Whether the author has said that an object without managedFields is the operator's. */
  boolean namesUntracked() {
    return names(UNTRACKED);
  }

  /** Whether fields are to be taken over from an object without managedFields. */
  boolean takesUntracked() {
    return namesUntracked() || !partial.isEmpty();
  }

  /**
   * The {@link #partial} managers, plus {@link #UNTRACKED} if there are any: once managedFields
   * have been cleared, their fields are listed under that name.
   */
  Set<String> givingUpDesiredFields() {
    return partial.isEmpty()
        ? Set.of()
        : Stream.concat(partial.stream(), Stream.of(UNTRACKED)).collect(toSet());
  }

  /**
   * Takes over all fields of the {@link #whole} managers, except those whose removal would roll
   * pods for no reason.
   */
  void takeWhole(
      Takeover takeover, String subresource, DesiredAndLive pair, MetadataFilter filter) {
    takeover.from(
        whole, subresource, (entry, path) -> PodTemplates.staysWith(entry, path, pair, filter));
    if (subresource.isEmpty() && !takeover.predecessors().isEmpty()) {
      takeWholeStatus(takeover);
    }
  }

  void takeWholeStatus(Takeover takeover) {
    takeover.from(whole, DesiredStatus.STATUS, (entry, path) -> false);
  }

  /**
   * Takes over the fields that desired sets. The defaults next to them lose their owner, as in an
   * object that we created. A default that has an owner would keep its parent from being removed
   * when desired drops the parent.
   */
  void takeDesired(Takeover takeover, String subresource, DesiredAndLive pair) {
    for (ManagedEntry entry : takeover.entriesOf(givingUpDesiredFields(), subresource)) {
      Overlap overlap = Overlap.of(pair, requireNonNull(entry.fields()));
      if (!overlap.desired().isEmpty()) {
        Set<Path> left = new LinkedHashSet<>(entry.paths());
        Set<Path> defaults = Set.copyOf(overlap.defaults());
        overlap.desired().forEach(left::remove);
        left.removeIf(path -> path.isWithin(defaults));
        takeover.moveAndConvert(entry, overlap.desired(), left);
      }
    }
  }
}
