package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An owner reference, and the one rule on whose object it is: an operator neither seizes an object
 * that merely has the name of its child, nor takes a child from the owner that controls it.
 */
record Owner(String group, String kind, String name, String uid, boolean controller) {
  /** Why desired must not be applied to live; null if it may be. */
  static Decision.@Nullable Foreign objection(Options options, Desired desired, Copy live) {
    List<Owner> wanted = in(desired.tree());
    if (wanted.isEmpty()) {
      return null;
    }
    Map<String, Object> stored = Map.of("metadata", live.metadata());
    Owner ours = controllerOf(desired.tree());
    Owner theirs = controllerOf(stored);
    if (theirs != null && wanted.stream().noneMatch(owner -> owner.uid.equals(theirs.uid))) {
      // An owner that was deleted and created again inherits the children that we gave to the
      // first.
      boolean heir = wanted.stream().anyMatch(theirs::hasNameOf);
      if (wouldBeRemoved(theirs, live, options) ? !heir : ours != null) {
        return new Decision.Foreign(
            requireNonNullElse(ours, wanted.get(0)).toString(),
            theirs + (heir ? " with the uid " + theirs.uid : ""));
      }
    }
    boolean stranger =
        ours != null
            && in(stored).stream().noneMatch(owner -> owner.uid.equals(ours.uid))
            && !showsUs(live.managedFields(), options);
    return stranger ? new Decision.Foreign(String.valueOf(ours), null) : null;
  }

  static @Nullable Owner controllerOf(Map<String, Object> object) {
    return in(object).stream().filter(Owner::controller).findFirst().orElse(null);
  }

  private static List<Owner> in(Map<String, Object> object) {
    return Trees.list(Trees.get(object, "metadata", "ownerReferences")).stream()
        .map(Trees::map)
        .map(
            reference ->
                new Owner(
                    ObjectRef.groupOf(String.valueOf(reference.get("apiVersion"))),
                    String.valueOf(reference.get("kind")),
                    String.valueOf(reference.get("name")),
                    String.valueOf(reference.get("uid")),
                    Boolean.TRUE.equals(reference.get("controller"))))
        .toList();
  }

  private boolean hasNameOf(Owner other) {
    return group.equals(other.group) && kind.equals(other.kind) && name.equals(other.name);
  }

  /** An apply that leaves a reference out removes it, if nobody else owns it. */
  private static boolean wouldBeRemoved(Owner owner, Copy live, Options options) {
    Path reference =
        Path.of("metadata", "ownerReferences").child(new Step.Key(Map.of("uid", owner.uid)));
    List<ManagedEntry> owners = OwnerIndex.ofReadable(live.managedFields()).owners(reference);
    return !owners.isEmpty()
        && owners.stream().allMatch(entry -> entry.isApplyOf(options.manager(), ""));
  }

  static boolean showsUs(List<ManagedEntry> entries, Options options) {
    return entries.isEmpty()
        ? options.predecessors().namesUntracked()
        : entries.stream().anyMatch(entry -> showsUs(entry, options));
  }

  /** Putting a label or a finalizer on a user's object does not make it ours. */
  private static boolean showsUs(ManagedEntry entry, Options options) {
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
