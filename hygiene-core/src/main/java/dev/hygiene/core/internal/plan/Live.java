package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.stored.GenerateNameMark;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Map;

/**
 * A copy of a stored object, with the rules on how far it can be trusted. A copy from a cache may
 * be older than our own last write, may be of a deleted object with the same name, and may lack
 * fields that the informer strips.
 *
 * <p>Age is judged against {@link Memory#version}. If our last write returned resourceVersion 7 and
 * the informer still has 6, the copy is {@link Trust#STALE} and the planner asks for a read.
 *
 * <p>Completeness is judged by the {@code shows} methods, and only where a decision needs it. If
 * the copy's managedFields name {@code .data.key} and the copy has no such value, it may have been
 * stripped. It then counts as complete only if its content equals the server's last reply.
 *
 * @param memory what is remembered of the object, updated to the copy's version unless that is
 *     stale
 */
public record Live(Copy copy, Trust trust, Memory memory) {
  /** How far a copy can be trusted, judging by its source and its metadata alone. */
  public enum Trust {
    /** The server has just returned it. */
    FRESH,
    /** No newer version is known. It may still lack fields: see {@link Live#showsAll}. */
    CACHED,
    /** It lacks metadata that every stored object has, so it may lack anything. */
    REDUCED,
    /** It may lack a write of ours. */
    STALE
  }

  /** The server's reply to a read or a write. */
  public static Live fresh(Copy copy, Memory memory) {
    return new Live(copy, Trust.FRESH, memory.at(Version.of(copy, Version.contentOf(copy))));
  }

  /** A copy from an informer, from the author, or from an earlier reply. */
  public static Live cached(Copy copy, Memory memory) {
    Version known = memory.version();
    Version shown = Version.of(copy, 0);
    if (known.doubtful()
        || (shown.number() != Copy.NO_VERSION && shown.number() < known.number())) {
      return new Live(copy, Trust.STALE, memory);
    }
    boolean same = shown.uid() == known.uid() && shown.number() == known.number();
    boolean complete =
        !copy.uid().isEmpty()
            && !copy.resourceVersion().isEmpty()
            && !copy.creationTimestamp().isEmpty();
    return new Live(
        copy, complete ? Trust.CACHED : Trust.REDUCED, same ? memory : memory.at(shown));
  }

  /**
   * Whether an object that is missing from a cache may be treated as absent without a read.
   *
   * @param version the resourceVersion up to which the cache has seen all events
   * @param confirmed whether the server has recently answered 404 for the object
   */
  public static boolean believesAbsence(
      Intent intent, Memory memory, long version, boolean confirmed) {
    Lookup.Need need = intent instanceof Lookup lookup ? lookup.need() : null;
    // If the object does exist, the server refuses the request that would create it. So a wrong
    // guess is safe for an apply, as long as the cache has seen our own last write.
    boolean checked = intent instanceof Desired || need == Lookup.Need.TENTATIVE;
    return (confirmed && need != Lookup.Need.FRESH)
        || (checked && version >= memory.version().number());
  }

  /**
   * The reference of the desired object. If that has no namespace, it gets the copy's.
   *
   * @throws IllegalArgumentException if the copy is of another object
   */
  public static ObjectRef locate(ObjectRef desired, ObjectRef copy) {
    ObjectRef ref = desired.orIn(copy.namespace());
    if (!ref.namespace().equals(copy.orIn(ref.namespace()).namespace())
        || !ref.name().equals(copy.name())
        || !ref.kind().equals(copy.kind())
        || !ref.isOfGroupOf(copy)) {
      throw new IllegalArgumentException(
          "%s (%s): the live object is another one, %s (%s). Pass the one with the same kind, .metadata.namespace and .metadata.name, or null."
              .formatted(desired, desired.apiVersion(), copy, copy.apiVersion()));
    }
    return ref;
  }

  /**
   * False if the copy is stale, or if it is a shared child that lacks this owner's label. All
   * owners of a shared child use one receipt, so the receipt does not show that this one has
   * applied it.
   */
  boolean mayUseReceiptFor(Desired desired) {
    Membership membership = desired.membership();
    return trust != Trust.STALE
        && (membership == null
            || !membership.sharesReceipt()
            || membership.isJoined(Map.of("metadata", copy.metadata())));
  }

  /** Whether nothing may be decided from this copy. */
  boolean needsRead() {
    return trust == Trust.STALE || trust == Trust.REDUCED;
  }

  boolean isFresh() {
    return trust == Trust.FRESH;
  }

  /** Whether the copy has another uid than the target, as after a deletion and a new creation. */
  public boolean isSuccessorOf(Target target) {
    return !target.uid().isEmpty() && !target.uid().equals(copy.uid());
  }

  /** Whether the copy's managedFields are known. Informers often strip them. */
  boolean showsOwners() {
    return isFresh() || !copy.managedFields().isEmpty();
  }

  /** Whether the stored object may hold a value that the masks hide. */
  public boolean mayHold(Masks masks) {
    return masks.hideAnyOf(copy.content(true)) || (!masks.patterns().isEmpty() && !showsAll(true));
  }

  /** Whether the copy has every stored field, with or without the status. */
  boolean showsAll(boolean withStatus) {
    return isFresh()
        || (trust == Trust.CACHED
            && (hasOwned(Path.ROOT, GenerateNameMark.shownIn(copy.content(withStatus)), withStatus)
                || isAsServerSentIt()));
  }

  /** Whether the copy has the whole of one metadata field, such as the finalizers. */
  boolean showsMetadata(String field) {
    return shows(Path.of("metadata", field), Map.of("metadata", copy.metadata()));
  }

  /** Whether the copy has the whole stored status. */
  boolean showsStatus() {
    return shows(Path.of(DesiredStatus.STATUS), copy.content(true));
  }

  private boolean shows(Path path, Map<String, Object> tree) {
    return isFresh() || hasOwned(path, tree, true) || isAsServerSentIt();
  }

  /**
   * Whether the tree has every field that managedFields list under the path. A complete copy can
   * fail this test, because the server records an owner for a zero value that it does not store.
   * That costs only a read.
   */
  private boolean hasOwned(Path path, Map<String, Object> tree, boolean withStatus) {
    List<ManagedEntry> entries = copy.managedFields();
    try {
      return !entries.isEmpty()
          && entries.stream()
              .filter(entry -> withStatus || !entry.subresource().equals(DesiredStatus.STATUS))
              .allMatch(entry -> hasOwned(path, tree, entry));
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private static boolean hasOwned(Path path, Map<String, Object> tree, ManagedEntry entry) {
    FieldSet fields = new Owners(entry.fields(), List.of()).at(path).ours();
    return entry.fields() != null
        && (fields == null
            || !fields.hasChildren()
            || OwnedPart.isPresent(path.valueIn(tree), fields));
  }

  private boolean isAsServerSentIt() {
    Version known = memory.version();
    return known.number() != Copy.NO_VERSION
        && known.content() != 0
        && known.content() == Version.contentOf(copy);
  }

  @Override
  public String toString() {
    return trust.toString();
  }
}
