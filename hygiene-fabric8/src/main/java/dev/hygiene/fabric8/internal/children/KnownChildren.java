package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.children.OwnerState;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.Location;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.metadata.MetadataFilter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of one owner's children, in all their sets, between passes. Losing it costs a
 * search. A pass holds its lock.
 */
final class KnownChildren {
  private static final int MAX_DELETIONS = 10_000;

  /**
   * An object that was listed or found, and has not been seen to go.
   *
   * @param set the digest of its set's name
   */
  record Member(ObjectRef ref, String set, boolean byFinalizer) {}

  /** When something was asked of the server, and in which {@link OwnerState} the owner was. */
  record Asked(Instant time, Fingerprint state) {
    /** How long an answer is trusted that no cache keeps up to date. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    boolean isOld(Asked now) {
      return !state.equals(now.state) || !now.time.isBefore(time.plus(TRUSTED_FOR));
    }
  }

  /** Why deleting a child would take data along. */
  record Cascade(String reason, Asked asked) {}

  final Map<Fingerprint, Member> members = new HashMap<>();

  /** Objects of the owner that are not ours to delete, but whose pods may need a member. */
  final Map<Fingerprint, ObjectRef> bystanders = new HashMap<>();

  /** The resourceVersions of cached objects that were deleted, or turned out to be no members. */
  final Set<String> dismissed = new HashSet<>();

  final Map<Location, Asked> searched = new HashMap<>();

  /** Where another replica may have added children since the last search. */
  final Set<Location> overdue = new HashSet<>();

  /** Where the operator may not list. */
  final Set<Location> forbidden = new HashSet<>();

  final Map<Fingerprint, Cascade> cascades = new HashMap<>();

  /** By the name that the author has given each. */
  final Map<String, ChildSet> sets = new HashMap<>();

  /** The record of kinds on the owner, as it was last parsed. */
  OwnerRecords.Parsed recorded = OwnerRecords.Parsed.NONE;

  /** The last copies of Jobs whose deletion an informer has reported, by name. It needs no lock. */
  final Map<String, HasMetadata> deletedJobs = new ConcurrentHashMap<>();

  /** Whether the first search is over. */
  boolean introduced;

  /** Whether that search found no marked child, so that unmarked ones are news. */
  boolean adopted;

  /** Whether the owner's record of kinds was lost, and all kinds are still to be searched. */
  boolean recordLost;

  /** The latest list of each set. */
  private final Map<String, Set<Fingerprint>> lists = new TreeMap<>();

  private final Map<Fingerprint, Integer> deletions = new HashMap<>();
  private String version = "";
  private long generation;
  private Fingerprint state = new Fingerprint(0, 0);

  /** Takes note of the copy of the owner that a pass begins with. */
  void begin(Copy owner, MetadataFilter filter) {
    if (version.isEmpty() || !version.equals(owner.resourceVersion())) {
      version = owner.resourceVersion();
      Fingerprint next = OwnerState.of(owner, filter);
      if (!next.equals(state) || deletions.size() > MAX_DELETIONS) {
        deletions.clear();
      }
      state = next;
      // Another replica may have reconciled a generation that this one never saw.
      if (owner.generation() > generation + 1) {
        overdue.addAll(searched.keySet());
      }
      generation = Math.max(generation, owner.generation());
    }
  }

  Asked at(Instant time) {
    return new Asked(time, state);
  }

  /** Notes a set's list, and returns its previous one. */
  Set<Fingerprint> list(String set, Set<Fingerprint> children) {
    Set<Fingerprint> before = requireNonNullElse(lists.put(set, children), Set.of());
    // Two lists that delete each other's children never have the same child twice in a row.
    deletions.keySet().removeIf(child -> before.contains(child) && children.contains(child));
    return before;
  }

  /** The first set whose latest list has the child; null if none has. */
  @Nullable String setListing(Fingerprint child) {
    for (var list : lists.entrySet()) {
      if (list.getValue().contains(child)) {
        return list.getKey();
      }
    }
    return null;
  }

  void deleted(Fingerprint child) {
    deletions.merge(child, 1, Integer::sum);
  }

  /** How often the child has been deleted since the owner last changed. */
  int deletionsOf(Fingerprint child) {
    return deletions.getOrDefault(child, 0);
  }
}
