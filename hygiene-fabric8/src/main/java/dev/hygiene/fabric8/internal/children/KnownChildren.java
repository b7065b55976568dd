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
 * What is remembered between passes about all the sets of one owner's children. If it is lost, the
 * next pass searches for them again. A pass synchronizes on this object.
 */
final class KnownChildren {
  private static final int MAX_DELETIONS = 10_000;

  /**
   * A child that was listed or found by a search, and has not been seen to be deleted.
   *
   * @param set the digest of its set's name
   */
  record Member(ObjectRef ref, String set, boolean byFinalizer) {}

  /** When the server was asked for something, and the owner's {@link OwnerState} at that time. */
  record QueryTime(Instant time, Fingerprint state) {
    /** How long an answer is trusted when no informer keeps it up to date. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    boolean isExpired(QueryTime now) {
      return !state.equals(now.state) || !now.time.isBefore(time.plus(TRUSTED_FOR));
    }
  }

  /** Why a child is kept: deleting it would cascade to an object that holds data. */
  record Cascade(String reason, QueryTime asked) {}

  final Map<Fingerprint, Member> members = new HashMap<>();

  /**
   * Objects of the owner that are not members. They are never deleted, but their pods may need a
   * member.
   */
  final Map<Fingerprint, ObjectRef> otherOwned = new HashMap<>();

  /**
   * The resourceVersions of informer copies to ignore, because the object has been deleted or has
   * turned out not to be a member.
   */
  final Set<String> dismissed = new HashSet<>();

  final Map<Location, QueryTime> searched = new HashMap<>();

  /**
   * The locations in which another operator replica may have added children since the last search.
   */
  final Set<Location> overdue = new HashSet<>();

  /** The locations that the operator may not list. */
  final Set<Location> forbidden = new HashSet<>();

  final Map<Fingerprint, Cascade> cascades = new HashMap<>();

  /** Keyed by the set's name. */
  final Map<String, ChildSet> sets = new HashMap<>();

  /** The record of kinds on the owner, as it was last parsed. */
  OwnerRecords.Parsed recorded = OwnerRecords.Parsed.NONE;

  /** The records in outside systems; null until the owner has been read for them. */
  StoredInventory.@Nullable Parsed inventory;

  /**
   * The last copies of Jobs whose deletion an informer has reported, by name. Informer threads
   * write it without the lock.
   */
  final Map<String, HasMetadata> deletedJobs = new ConcurrentHashMap<>();

  boolean firstSearchDone;

  /**
   * Whether the first search found no labelled child. The owner is then new to the library, and its
   * unlabelled objects are reported.
   */
  boolean isNewOwner;

  /** Whether the owner's record of kinds was lost, and all kinds are still to be searched. */
  boolean recordLost;

  /** The latest list of each set, keyed by the digest of the set's name. */
  private final Map<String, Set<Fingerprint>> lists = new TreeMap<>();

  private final Map<Fingerprint, Integer> deletions = new HashMap<>();
  private String version = "";
  private long generation;
  private Fingerprint state = new Fingerprint(0, 0);

  /** Records the state of the owner at the start of a pass. */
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

  QueryTime at(Instant time) {
    return new QueryTime(time, state);
  }

  /** Notes a set's list, and returns its previous one. */
  Set<Fingerprint> list(String set, Set<Fingerprint> children) {
    Set<Fingerprint> before = requireNonNullElse(lists.put(set, children), Set.of());
    // Reset the count for a child that is listed twice in a row. That never happens when two lists
    // keep deleting each other's children.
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
