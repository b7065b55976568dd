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
 * A copy of an object, and the one judge of how far it can be trusted. Every verb sees its object
 * through this. A copy from a cache may be older than our own write, may be of an earlier object of
 * the same name, and may lack whatever an informer strips or a reduced store leaves out.
 *
 * @param memory what is remembered of the object, brought up to date with the copy
 */
public record Live(Copy copy, Trust trust, Memory memory) {
  /** What a first look says of a copy. */
  public enum Trust {
    /** It has just come from the server. */
    FRESH,
    /** Nothing newer is known. It may still lack fields: see {@link Live#shows}. */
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

  /** A copy that a caller had. */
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
   * Whether to go by a cache that lacks the object.
   *
   * @param version up to which the cache has seen all events
   * @param confirmed whether the server has lately said the same
   */
  public static boolean believesAbsence(
      Intent intent, Memory memory, long version, boolean confirmed) {
    Lookup.Need need = intent instanceof Lookup lookup ? lookup.need() : null;
    // The server refuses a creation if the object does exist, so that needs no confirmation.
    boolean checked = intent instanceof Desired || need == Lookup.Need.TENTATIVE;
    return (confirmed && need != Lookup.Need.FRESH)
        || (checked && version >= memory.version().number());
  }

  /**
   * The object that a call is about: desired's, in the copy's namespace if it states none.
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
   * False if the copy is stale, or if desired's owner has yet to join a child that shares one
   * receipt among its owners.
   */
  boolean mayUseReceiptFor(Desired desired) {
    Membership membership = desired.membership();
    return trust != Trust.STALE
        && (membership == null
            || !membership.shared()
            || membership.isJoined(Map.of("metadata", copy.metadata())));
  }

  boolean isFresh() {
    return trust == Trust.FRESH;
  }

  /** Whether it is another object than the one that the target means. */
  public boolean isSuccessorOf(Target target) {
    return !target.uid().isEmpty() && !target.uid().equals(copy.uid());
  }

  /** Whether it tells who owns what. */
  boolean showsOwners() {
    return isFresh() || !copy.managedFields().isEmpty();
  }

  /** Whether the stored object may hold a value that the masks hide. */
  public boolean mayHold(Masks masks) {
    return masks.hideAnyOf(copy.content(true)) || (!masks.patterns().isEmpty() && !showsAll(true));
  }

  /** Whether it has all that is stored, with or without the status. */
  boolean showsAll(boolean withStatus) {
    return isFresh()
        || (trust == Trust.CACHED
            && (hasOwned(Path.ROOT, GenerateNameMark.shownIn(copy.content(withStatus)), withStatus)
                || isAsServerSentIt()));
  }

  /** Whether it has all that is stored in one field of its metadata, such as the finalizers. */
  boolean showsMetadata(String field) {
    return shows(Path.of("metadata", field), Map.of("metadata", copy.metadata()));
  }

  /** Whether it has all of the stored status. */
  boolean showsStatus() {
    return shows(Path.of(DesiredStatus.STATUS), copy.content(true));
  }

  private boolean shows(Path path, Map<String, Object> tree) {
    return isFresh() || hasOwned(path, tree, true) || isAsServerSentIt();
  }

  /**
   * Whether every field that managedFields name is there. A whole copy can fail this, since a zero
   * is owned but not stored; that costs a read.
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
