package dev.hygiene.fabric8.internal.children;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.EntryVersions;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.stored.Location;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes what one pass keeps on its owner: the {@link OwnerRecord}s and the finalizers.
 */
final class OwnerRecords {
  /**
   * The parsed record of kinds of one version of an owner, which is cached between passes.
   *
   * @param needsEdit whether our managedFields entry on the owner has an older API version than we
   *     use now. Any edit of the owner updates it
   */
  record Parsed(
      String resourceVersion,
      @Nullable String annotation,
      Set<Location> locations,
      boolean needsEdit) {
    static final Parsed NONE = new Parsed("", null, Set.of(), false);
  }

  private final ChildrenRequest request;
  private final OwnerRecord kinds;

  private @Nullable HasMetadata owner;
  private boolean confirmed;

  OwnerRecords(ChildrenRequest request, OwnerRecord kinds) {
    this.request = request;
    this.kinds = kinds;
    load(Lookup.Need.NEWEST);
  }

  void load(Lookup.Need need) {
    owner = request.writer().latest(request.owner(), need).orElse(null);
    confirmed |= need == Lookup.Need.FRESH;
  }

  /** Goes on with a copy that has just come from the server. */
  void confirmed(HasMetadata stored) {
    owner = stored;
    confirmed = true;
  }

  /** Whether the copy has come from the server in this pass, and not from a cache. */
  boolean isConfirmed() {
    return confirmed;
  }

  /** The newest copy that is known; null if the owner is gone. */
  @Nullable HasMetadata owner() {
    return owner;
  }

  boolean isOwnerAlive() {
    return owner != null && !owner.isMarkedForDeletion();
  }

  Set<Location> locations() {
    return parsed().locations();
  }

  private Parsed parsed() {
    if (owner == null) {
      return Parsed.NONE;
    }
    String version = request.copyOf(owner).resourceVersion();
    String annotation = Models.annotation(owner, kinds.key());
    Parsed last = request.known().recorded;
    // Copies of one version can differ, since an informer may strip annotations.
    if (!version.equals(last.resourceVersion()) || !Objects.equals(annotation, last.annotation())) {
      request.known().recorded =
          new Parsed(version, annotation, Location.in(items(kinds)), hasOutdatedEntry(owner));
    }
    return request.known().recorded;
  }

  /**
   * Whether another field manager has written the record of kinds, which may then be out of date.
   */
  boolean areLocationsForeign() {
    return owner != null && otherWriter(kinds, owner) != null;
  }

  void addLocations(Set<Location> locations) {
    if (!locations().containsAll(locations)) {
      setLocations(Stream.concat(locations().stream(), locations.stream()).collect(toSet()));
    }
  }

  void setLocations(Set<Location> locations) {
    if (!locations().equals(locations) || parsed().needsEdit()) {
      update(kinds, locations.stream().map(String::valueOf).collect(toSet()));
    }
  }

  Set<String> items(OwnerRecord record) {
    return owner == null ? Set.of() : OwnerRecord.parse(Models.annotation(owner, record.key()));
  }

  /** The items on another copy of the owner; none if they were not written by us. */
  Set<String> ownItems(OwnerRecord record, HasMetadata copy) {
    return otherWriter(record, copy) == null
        ? OwnerRecord.parse(Models.annotation(copy, record.key()))
        : Set.of();
  }

  /** Stores these items in the record, unless another field manager owns it. */
  void update(OwnerRecord record, Set<String> wanted) {
    if (owner == null) {
      return;
    }
    Set<String> dropped = new HashSet<>(items(record));
    boolean same = dropped.equals(wanted);
    if (same && !parsed().needsEdit()) {
      return;
    }
    String writer = same ? null : otherWriter(record, owner);
    if (writer != null) {
      request.warn(
          "%s was written by %s, and is left as it is. Remove that annotation from the owner and from its manifest: until then, each start of the operator searches all kinds for children."
              .formatted(record.key(), writer));
      return;
    }
    dropped.removeAll(wanted);
    edit(new MetadataEdit.Items(request.target(), record, wanted, dropped));
  }

  /** The finalizer that deletes the children which have no owner reference. */
  String childrensFinalizer() {
    return kinds.key();
  }

  boolean hasFinalizer(String name) {
    return owner != null && owner.hasFinalizer(name);
  }

  void addFinalizer(String name) {
    if (!hasFinalizer(name)) {
      edit(new MetadataEdit.Finalizer(request.target(), name, true));
    }
  }

  void removeFinalizer(String name) {
    if (owner != null && hasFinalizer(name)) {
      owner = request.writer().removeFinalizer(owner, name).orElse(null);
    }
  }

  private void edit(MetadataEdit edit) {
    if (owner != null) {
      owner = request.writer().edit(edit, owner).orElse(null);
    }
  }

  private @Nullable String otherWriter(OwnerRecord record, HasMetadata copy) {
    return record.otherWriter(request.copyOf(copy), request.options().manager());
  }

  private boolean hasOutdatedEntry(HasMetadata copy) {
    return Models.entries(copy).stream()
        .anyMatch(
            entry ->
                EntryVersions.isOursAndOlder(
                    entry, request.options().manager(), copy.getApiVersion()));
  }
}
