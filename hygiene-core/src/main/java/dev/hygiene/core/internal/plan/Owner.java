package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.stored.Marks;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An owner reference, and the rule that keeps an operator from overwriting someone else's object.
 * Say that desired is the ConfigMap {@code a-config}, controlled by Kafka {@code a}, and an object
 * of that name exists.
 *
 * <ul>
 *   <li>If another owner controls it, the apply is refused. The exception is an earlier Kafka
 *       {@code a} that was deleted, if we alone applied that reference.
 *   <li>Otherwise, if it has the reference or the label of Kafka {@code a}, it is ours.
 *   <li>If it has neither, it is ours only if managedFields show that we or a named predecessor
 *       wrote it. So a user's ConfigMap that merely has the same name is refused.
 * </ul>
 *
 * <p>An apply that names no owner is never refused.
 */
public record Owner(String apiVersion, String kind, String name, String uid, boolean controller) {
  /** Why desired must not be applied to live; null if it may be. */
  static Decision.@Nullable Foreign objection(Options options, Desired desired, Copy live) {
    Membership membership = desired.membership();
    List<Owner> wanted = new ArrayList<>(in(desired.tree()));
    if (membership != null) {
      wanted.removeIf(owner -> owner.uid.equals(membership.labels().ownerUid()));
      wanted.add(0, of(membership.reference()));
    }
    if (wanted.isEmpty()) {
      return null;
    }
    Map<String, Object> stored = Map.of("metadata", live.metadata());
    Owner ours = wanted.stream().filter(Owner::controller).findFirst().orElse(null);
    Owner theirs = controllerOf(stored);
    if (theirs != null && wanted.stream().noneMatch(owner -> owner.uid.equals(theirs.uid))) {
      // An owner that was deleted and created again has a new uid, and inherits the children that
      // we applied for the old one.
      boolean recreated = wanted.stream().anyMatch(theirs::hasNameOf);
      if (wouldBeRemoved(theirs, live, options) ? !recreated : ours != null) {
        return new Decision.Foreign(
            requireNonNullElse(ours, wanted.get(0)).toString(),
            theirs + (recreated ? " with the uid " + theirs.uid : ""),
            false);
      }
    }
    Owner claimant = membership == null ? ours : wanted.get(0);
    if (claimant == null || in(stored).stream().anyMatch(owner -> owner.uid.equals(claimant.uid))) {
      return null;
    }
    if (membership != null) {
      Marks marks = membership.marksIn(stored);
      if (marks.labels().containsKey(membership.labels().ownerKey())) {
        return null;
      }
      // A child that our finalizer cleans up has no owner reference, so only its label shows that
      // it has another owner.
      if (!membership.shared() && membership.labels().isClaimedByFinalizer(marks)) {
        return new Decision.Foreign(claimant.toString(), null, true);
      }
    }
    return wasWrittenByUs(live.managedFields(), options)
        ? null
        : new Decision.Foreign(claimant.toString(), null, false);
  }

  /** The owners that a body names and the stored object does not. */
  public static List<Owner> addedBy(Map<String, Object> body, Copy live) {
    List<Owner> added = new ArrayList<>(in(body));
    if (!added.isEmpty()) {
      in(Map.of("metadata", live.metadata()))
          .forEach(stored -> added.removeIf(owner -> owner.uid.equals(stored.uid)));
    }
    return added;
  }

  static @Nullable Owner controllerOf(Map<String, Object> object) {
    return in(object).stream().filter(Owner::controller).findFirst().orElse(null);
  }

  /** The owners that an object's tree names. */
  public static List<Owner> in(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "ownerReferences")).stream()
        .map(Trees::map)
        .map(Owner::of)
        .toList();
  }

  /**
   * A reference to the owner of an object in this namespace. Requests ignore the namespace if the
   * owner is cluster-scoped.
   */
  public ObjectRef in(String namespace) {
    return new ObjectRef(apiVersion, kind, namespace, name);
  }

  private static Owner of(Map<String, Object> reference) {
    return new Owner(
        String.valueOf(reference.get("apiVersion")),
        String.valueOf(reference.get("kind")),
        String.valueOf(reference.get("name")),
        String.valueOf(reference.get("uid")),
        Boolean.TRUE.equals(reference.get("controller")));
  }

  private boolean hasNameOf(Owner other) {
    return ObjectRef.groupOf(apiVersion).equals(ObjectRef.groupOf(other.apiVersion))
        && kind.equals(other.kind)
        && name.equals(other.name);
  }

  /** Whether our apply is the reference's only manager, so that leaving it out removes it. */
  private static boolean wouldBeRemoved(Owner owner, Copy live, Options options) {
    Path reference =
        Path.of("metadata", "ownerReferences").child(new Step.Key(Map.of("uid", owner.uid)));
    List<ManagedEntry> owners = OwnerIndex.ofReadable(live.managedFields()).owners(reference);
    return !owners.isEmpty()
        && owners.stream().allMatch(entry -> entry.isApplyOf(options.manager(), ""));
  }

  static boolean wasWrittenByUs(List<ManagedEntry> entries, Options options) {
    return entries.isEmpty()
        ? options.predecessors().namesUntracked()
        : entries.stream().anyMatch(entry -> wasWrittenByUs(entry, options));
  }

  /** Putting a label or a finalizer on a user's object does not make it ours. */
  private static boolean wasWrittenByUs(ManagedEntry entry, Options options) {
    return entry.isApplyOf(options.manager(), "")
        || options.predecessors().names(entry.manager())
        || (entry.manager().equals(options.manager())
            && entry.subresource().isEmpty()
            && entry.paths().stream().anyMatch(path -> !Path.of("metadata").covers(path)));
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
