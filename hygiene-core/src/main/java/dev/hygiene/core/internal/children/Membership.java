package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The labels and owner references that an apply sends for a listed child. They depend on the stored
 * object too: one field manager writes them for all the owners of a shared child, so an apply for
 * one owner would remove whatever it left out of the others'.
 *
 * @param reference the owner reference that names the owner, whether or not it is sent
 * @param shared whether other owners may list the child too
 * @param spared whether it holds data and {@code alsoPrune} does not allow deleting it
 * @param fingerprint the part of a receipt that covers this membership. All the owners of a shared
 *     child use one receipt, so each of them checks {@link #isJoined} too
 */
public record Membership(
    ChildLabels labels,
    ObjectRef child,
    Map<String, Object> reference,
    Cleanup cleanup,
    boolean shared,
    boolean spared,
    Fingerprint fingerprint) {
  private static final Path REFERENCES = Path.of("metadata", "ownerReferences");

  /** What deletes a child when its owner is deleted. */
  public enum Cleanup {
    GARBAGE_COLLECTOR,
    FINALIZER,
    NOTHING
  }

  public static Membership of(
      ChildLabels labels,
      ObjectRef child,
      Map<String, Object> reference,
      Cleanup cleanup,
      boolean shared,
      boolean spared) {
    String owner =
        sharesReceipt(shared, cleanup)
            ? "shared"
            : labels.ownerUid() + labels.set() + reference.get("blockOwnerDeletion");
    return new Membership(
        labels,
        child,
        reference,
        cleanup,
        shared,
        spared,
        Fingerprint.ofText(owner + cleanup + spared));
  }

  /** The value of the owner's label. */
  public String label() {
    return switch (cleanup) {
      case GARBAGE_COLLECTOR -> labels.ownerUid() + "." + labels.set();
      case FINALIZER -> labels.ownerUid() + "." + labels.set() + ChildLabels.BY_FINALIZER;
      case NOTHING -> ChildLabels.RETAINED;
    };
  }

  /** This membership in another set of the same owner, given as the digest of the set's name. */
  public Membership in(String set) {
    return of(labels.in(set), child, reference, cleanup, shared, spared);
  }

  /** The labels that the child must have. */
  public Map<String, String> ownLabels() {
    return Map.of(labels.managerKey(), ChildLabels.digestOf(child), labels.ownerKey(), label());
  }

  /** What a stored copy of the child says about its owners. */
  public Marks marksIn(Map<String, Object> object) {
    return Marks.of(child, Trees.map(object.get("metadata")));
  }

  /** Whether the stored child is in this set of this owner. */
  public boolean isJoined(Map<String, Object> live) {
    Marks marks = marksIn(live);
    return cleanup == Cleanup.NOTHING
        ? label().equals(marks.labels().get(labels.ownerKey()))
        : labels.set().equals(labels.setOf(marks));
  }

  /**
   * The owner references to apply.
   *
   * @param live null if the child is to be created
   */
  public List<Object> references(
      Map<String, Object> desired, @Nullable Map<String, Object> live, Owners owners) {
    List<Object> stored = Trees.list(REFERENCES.valueIn(live));
    Map<Object, Object> byUid = new LinkedHashMap<>();
    // Existing data without an owner gets no reference, which would let the garbage collector
    // delete it.
    if (cleanup == Cleanup.GARBAGE_COLLECTOR && !(spared && live != null && stored.isEmpty())) {
      byUid.put(labels.ownerUid(), reference);
    }
    List<Object> others = new ArrayList<>(Trees.list(REFERENCES.valueIn(desired)));
    if (live != null && (stored.size() != 1 || !labels.ownerUid().equals(uidOf(stored.get(0))))) {
      others.addAll(ofOtherOwners(live, owners).toList());
    }
    for (Object other : others) {
      if (!labels.ownerUid().equals(uidOf(other))) {
        byUid.putIfAbsent(uidOf(other), other);
      }
    }
    // The stored order is kept. Otherwise each owner would put its own reference first, and they
    // would never settle.
    List<Object> ordered = new ArrayList<>();
    for (Object other : stored) {
      Object kept = byUid.remove(uidOf(other));
      if (kept != null) {
        ordered.add(kept);
      }
    }
    ordered.addAll(byUid.values());
    return ordered;
  }

  /**
   * The path of the stored reference to the owner if the child must not have one, whoever wrote it.
   */
  public List<Path> unwantedReferences(Map<String, Object> live) {
    return cleanup != Cleanup.GARBAGE_COLLECTOR
            && marksIn(live).owners().contains(labels.ownerUid())
        ? List.of(REFERENCES.child(new Step.Key(Map.of("uid", labels.ownerUid()))))
        : List.of();
  }

  /** The references that this manager has applied for other owners, and that must stay. */
  private Stream<Object> ofOtherOwners(Map<String, Object> live, Owners owners) {
    return Trees.list(OwnedPart.of(REFERENCES.valueIn(live), owners.at(REFERENCES))).stream()
        .filter(other -> !Boolean.TRUE.equals(Trees.get(other, "controller")))
        .filter(
            other ->
                shared
                    || labels.ofOtherOwners(marksIn(live)).values().stream()
                        .map(ChildLabels::uidIn)
                        .anyMatch(uidOf(other)::equals));
  }

  private static String uidOf(Object reference) {
    return String.valueOf(Trees.get(reference, "uid"));
  }

  /**
   * Whether several owners may list the child. They then use one receipt, and each checks {@link
   * #isJoined} too.
   */
  public boolean sharesReceipt() {
    return sharesReceipt(shared, cleanup);
  }

  private static boolean sharesReceipt(boolean shared, Cleanup cleanup) {
    return shared || cleanup == Cleanup.NOTHING;
  }
}
