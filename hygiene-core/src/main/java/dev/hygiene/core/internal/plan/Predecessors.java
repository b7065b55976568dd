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
 * The earlier managers that the author has named, and what is taken from each.
 *
 * @param whole those whose every field becomes ours, and so goes if desired lacks it
 * @param partial those that give up only what desired sets
 */
public record Predecessors(Set<String> whole, Set<String> partial) {
  /** To whom the first apply gives the fields of an object that has no managedFields. */
  static final String UNTRACKED = "before-first-apply";

  /** These, and one more that gives up what desired sets. */
  Predecessors and(String manager) {
    return new Predecessors(
        whole, Stream.concat(partial.stream(), Stream.of(manager)).collect(toSet()));
  }

  /** Whether the author has named this manager. */
  boolean names(String manager) {
    return whole.contains(manager) || partial.contains(manager);
  }

  /** Whether the author has said that an object without managedFields is the operator's. */
  boolean namesUntracked() {
    return names(UNTRACKED);
  }

  /** Whether anything is to be taken from an object without managedFields. */
  boolean takesUntracked() {
    return namesUntracked() || !partial.isEmpty();
  }

  /** Those that give up what desired sets. The server may have forgotten a named one's name. */
  Set<String> givingDesired() {
    return partial.isEmpty()
        ? Set.of()
        : Stream.concat(partial.stream(), Stream.of(UNTRACKED)).collect(toSet());
  }

  /** Takes all that the whole ones own, apart from what would roll pods by going. */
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
   * Takes what desired sets. Defaults beside it become nobody's, as in an object that we created:
   * while they have an owner, they keep the struct around them from going when desired drops it.
   */
  void takeDesired(Takeover takeover, String subresource, DesiredAndLive pair) {
    for (ManagedEntry entry : takeover.entriesOf(givingDesired(), subresource)) {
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
