package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Location;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.children.KnownChildren.Member;
import dev.hygiene.fabric8.internal.children.KnownChildren.QueryTime;
import dev.hygiene.fabric8.internal.children.Listings.Listing;
import dev.hygiene.fabric8.internal.live.Caches;
import dev.hygiene.fabric8.internal.live.LiveObjects;
import dev.hygiene.fabric8.internal.server.Endpoints;
import dev.hygiene.fabric8.internal.server.Endpoints.Endpoint;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the children on the server that have an owner's labels, before the pass labels any more.
 *
 * <p>The record of kinds on the owner says where to look. The first search after the operator
 * starts uses the {@link Listings} that all owners share. Later searches select by this owner's
 * label, and are made only where another replica may have added a child that no informer shows.
 *
 * <p>For example, the record names Deployments and Services, and a new version of the operator
 * lists only the Deployment. The first search covers both kinds and finds the Service, which is
 * then pruned. If a GitOps tool has wiped the record, the search finds a labelled Deployment whose
 * kind is not recorded. That proves the record incomplete, so all kinds are searched.
 */
final class Search {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");

  private final ChildrenRequest request;
  private final OwnerRecords records;
  private final Listings listings;
  private final KnownChildren known;
  private final Consumer<RuntimeException> failed;
  private final List<Marks> found = new ArrayList<>();
  private final List<ObjectRef> unlabelled = new ArrayList<>();

  Search(
      ChildrenRequest request,
      OwnerRecords records,
      Listings listings,
      Consumer<RuntimeException> failed) {
    this.request = request;
    this.records = records;
    this.listings = listings;
    this.known = request.known();
    this.failed = failed;
  }

  /**
   * Adds the children that it finds to the known members. For an owner that is new to the library,
   * returns the objects that it owns and that have no labels of ours.
   */
  List<ObjectRef> run() {
    Set<Location> listed = request.locations();
    if (!known.firstSearchDone && mayLackRecord(listed)) {
      records.load(Lookup.Need.FRESH);
    }
    Set<Location> recorded = records.locations();
    Set<Location> all =
        recorded.containsAll(listed)
            ? recorded
            : Stream.concat(recorded.stream(), listed.stream()).collect(toSet());
    List<Location> notSearched = new ArrayList<>(all);
    notSearched.removeIf(known.searched::containsKey);
    if (known.firstSearchDone) {
      QueryTime now = known.at(request.now());
      all.forEach(location -> searchAgain(location, recorded.contains(location), now));
    } else {
      firstSearch(all, recorded);
    }
    if (known.isNewOwner) {
      notSearched.forEach(this::findUnmarked);
    }
    if (known.recordLost) {
      searchAllKinds(false);
    }
    return unlabelled;
  }

  /** Finds all the children of an owner that is being deleted, as the server has them now. */
  List<Marks> runForDeletion() {
    Set<Location> recorded = records.locations();
    recorded.forEach(location -> search(location, this::listByOwnerLabel));
    if (recorded.isEmpty() || records.areLocationsForeign()) {
      searchAllKinds(true);
    }
    return found;
  }

  private void firstSearch(Set<Location> locations, Set<Location> recorded) {
    long version = request.copyOf(request.owner()).version();
    for (Location location : locations) {
      search(
          location,
          (endpoint, namespace) -> {
            // An owner without a record is probably new to us. Listing unlabelled objects too saves
            // a second request for them.
            Listing shared = listings.shared(endpoint, namespace, recorded.isEmpty());
            boolean outdated =
                shared != null
                    && (version > shared.version() || request.wiring().server().isDryRun());
            return outdated && !recorded.isEmpty() ? listByOwnerLabel(endpoint, namespace) : shared;
          });
    }
    known.firstSearchDone = true;
    known.isNewOwner = found.isEmpty();
    known.recordLost =
        !known.members.isEmpty()
            && (records.areLocationsForeign()
                || known.members.values().stream()
                    .anyMatch(member -> isUnrecorded(member, recorded)));
  }

  private boolean isUnrecorded(Member member, Set<Location> recorded) {
    return recorded.stream()
        .noneMatch(
            location -> location.kind().withGroup().equals(member.ref().apiKind().withGroup()));
  }

  private void searchAgain(Location location, boolean recorded, QueryTime now) {
    QueryTime last = known.searched.get(location);
    if (last == null && !recorded) {
      known.searched.put(location, now);
    } else if (!known.forbidden.contains(location)
        && (last == null
            || known.overdue.contains(location)
            || (last.isExpired(now) && !isCached(location.kind())))) {
      search(location, this::listByOwnerLabel);
    }
  }

  private void search(Location location, BiFunction<Endpoint, String, @Nullable Listing> source) {
    try {
      Listing listing = list(location, source);
      known.searched.put(location, known.at(request.now()));
      known.overdue.remove(location);
      if (listing != null && listing.isForbidden()) {
        known.forbidden.add(location);
        request
            .wiring()
            .listeners()
            .warnOnce(
                request.owner(),
                "",
                "the operator may not list %s, so it cannot find such children from before its start to prune them. Grant it list, get and delete, and restart it."
                    .formatted(location.kind().withGroup()));
      } else if (listing != null) {
        add(listing);
      }
    } catch (KubernetesClientException e) {
      failed.accept(e);
    }
  }

  private void findUnmarked(Location location) {
    if (!known.searched.containsKey(location) || known.forbidden.contains(location)) {
      return;
    }
    try {
      Listing listing =
          list(location, (endpoint, namespace) -> listings.shared(endpoint, namespace, true));
      if (listing != null) {
        for (ObjectRef ref :
            requireNonNull(listing.unmarked()).getOrDefault(request.target().uid(), List.of())) {
          if (known.setListing(ref.key()) == null && known.otherOwned.put(ref.key(), ref) == null) {
            unlabelled.add(ref);
          }
        }
      }
    } catch (KubernetesClientException e) {
      failed.accept(e);
    }
  }

  /**
   * Searches every kind that the server has. The operator has no rights on most of them, so a kind
   * that is forbidden or fails is skipped.
   */
  private void searchAllKinds(boolean fresh) {
    Set<Endpoint> endpoints;
    try {
      endpoints = listings.searchable();
    } catch (KubernetesClientException e) {
      failed.accept(e);
      return;
    }
    String ownerNamespace = request.target().ref().namespace();
    for (Endpoint endpoint : List.copyOf(endpoints)) {
      for (String namespace :
          records.hasFinalizer(records.childrensFinalizer()) && !ownerNamespace.isEmpty()
              ? List.of("", ownerNamespace)
              : List.of(ownerNamespace)) {
        if (!endpoint.namespaced() && !namespace.isEmpty()) {
          continue;
        }
        try {
          Listing listing =
              fresh
                  ? listByOwnerLabel(endpoint, namespace)
                  : listings.shared(endpoint, namespace, false);
          if (listing != null && !listing.isForbidden()) {
            add(listing);
            break;
          } else if (namespace.equals(ownerNamespace)) {
            endpoints.remove(endpoint);
          }
        } catch (KubernetesClientException e) {
          LOG.debug("{} could not be searched for children", endpoint.kind(), e);
        }
      }
    }
    known.recordLost = false;
  }

  private void add(Listing listing) {
    ChildLabels labels = request.labels();
    for (Marks marks : listing.marked().getOrDefault(labels.ownerKey(), List.of())) {
      found.add(marks);
      String set = labels.setOf(marks);
      if (set != null) {
        known.members.put(
            marks.ref().key(), new Member(marks.ref(), set, labels.isByFinalizer(marks)));
      }
    }
  }

  private @Nullable Listing listByOwnerLabel(Endpoint endpoint, String namespace) {
    return listings.read(endpoint, namespace, request.labels().ownerKey());
  }

  /** Null if the server serves the kind in no version. */
  private @Nullable Listing list(
      Location location, BiFunction<Endpoint, String, @Nullable Listing> source) {
    Endpoints endpoints = request.wiring().server().endpoints();
    String namespace =
        location.namespace().isEmpty() ? request.target().ref().namespace() : location.namespace();
    // The class of a listed child gives the endpoint without a discovery request.
    Child sample =
        request.listed().stream()
            .filter(child -> child.ref().apiKind().equals(location.kind()))
            .findFirst()
            .orElse(null);
    Endpoint endpoint =
        sample == null ? endpoints.of(location.kind()) : endpoints.of(sample.named());
    Listing listing = endpoint == null ? null : source.apply(endpoint, namespace);
    if (listing != null) {
      return listing;
    }
    Endpoint served = endpoints.inAnyVersion(location.kind());
    return served == null ? null : source.apply(served, namespace);
  }

  /** Whether an informer watches the kind, and its selector hides none of the listed children. */
  private boolean isCached(ApiKind kind) {
    LiveObjects live = request.wiring().live();
    for (Child child : request.listed()) {
      if (child.ref().kind().equals(kind.kind()) && live.isHidden(child.ref())) {
        return false;
      }
    }
    return live.caches().watch(kind);
  }

  /**
   * Whether the caller's copy of the owner may be older than the record of kinds that an earlier
   * operator process wrote.
   */
  private boolean mayLackRecord(Set<Location> listed) {
    Caches caches = request.wiring().live().caches();
    Set<Location> recorded = records.locations();
    return listed.isEmpty()
        || listed.stream()
            .anyMatch(
                location ->
                    !recorded.contains(location)
                        && (!caches.watch(location.kind())
                            || !caches.ownedBy(request.target().uid()).isEmpty()));
  }
}
