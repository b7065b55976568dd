package dev.hygiene.core.internal.plan;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.ForeignFields;
import dev.hygiene.core.internal.compare.Stray;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to do with the {@link Stray} fields, which an apply alone would not remove. The
 * server removes an omitted field only if the applying manager is its sole owner. So the plan first
 * makes such a field ours in managedFields, and the apply then leaves it out.
 *
 * <p>For example, desired changes a Deployment's strategy to {@code Recreate}. The server has
 * defaulted {@code rollingUpdate}, which nobody owns, and refuses the two together. So {@code
 * rollingUpdate} is in {@code removedNow}.
 *
 * @param removedNow the fields that this write takes over and removes
 * @param held fields in a pod template that must not change while its roll waits
 * @param deferred stale defaults in a pod template. Removing them would roll the pods, so they stay
 *     until a roll has another cause
 * @param unremovable the fields that the server never removes
 */
record FieldsToRemove(
    List<Stray> removedNow, List<Path> held, List<Path> deferred, List<Stray> unremovable) {
  static final FieldsToRemove NONE = new FieldsToRemove(List.of(), List.of(), List.of(), List.of());

  /**
   * Classifies the stray fields that a comparison has found, and others' fields under the author's
   * exclusive paths.
   *
   * @param rolling whether the pods roll anyway
   */
  static FieldsToRemove of(
      Options options,
      Desired desired,
      Copy live,
      DesiredAndLive pair,
      List<Stray> found,
      boolean rolling) {
    List<Stray> all = new ArrayList<>();
    FieldOptions patterns = desired.fieldOptionsFor(pair.live());
    if (!patterns.exclusive().isEmpty()) {
      all.addAll(
          ForeignFields.in(pair, patterns.exclusive(), patterns.openToOthers(), options.filter()));
    }
    for (Stray stray : found) {
      if (mayRemove(stray, patterns, live)) {
        all.add(stray);
      }
    }
    if (all.isEmpty()) {
      return NONE;
    }
    FieldsToRemove result =
        new FieldsToRemove(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Path template = PodTemplates.find(pair.live());
    Predicate<Path> isHeld = ApplyBody.heldIn(desired, pair);
    Set<Path> seen = new HashSet<>();
    for (Stray stray : all) {
      Path path = stray.path();
      if (!seen.add(path)) {
        continue;
      }
      if (stray.kind() == Stray.Kind.FIXED || stray.kind() == Stray.Kind.STUCK) {
        result.unremovable.add(stray);
      } else if (stray.kind() == Stray.Kind.STALE
          && !rolling
          && Rollout.isInTemplate(template, path)) {
        result.deferred.add(path);
      } else if (!isHeld.test(path)) {
        result.removedNow.add(stray);
      } else if (stray.kind() != Stray.Kind.INHERITED) {
        result.held.add(path);
      }
    }
    return result;
  }

  /** The paths of the fields that may conflict with desired for as long as they are stored. */
  List<Path> inTheWay() {
    return Stream.concat(
            removedNow.stream()
                .filter(stray -> stray.kind() != Stray.Kind.INHERITED)
                .map(Stray::path),
            held.stream())
        .toList();
  }

  /** Why the write must not be made; null if it may. */
  Decision.@Nullable Refusal refusal(Options options, Copy live, Masks masks) {
    List<FieldPath> dropped =
        unremovable.stream()
            .filter(stray -> stray.kind() == Stray.Kind.FIXED)
            .map(stray -> masks.show(stray.path()))
            .toList();
    if (!dropped.isEmpty()) {
      return new Decision.Immutable(dropped);
    }
    if (options.force() || removedNow.isEmpty()) {
      return null;
    }
    OwnerIndex owners = OwnerIndex.ofReadable(live.managedFields());
    List<FieldPath> contested = new ArrayList<>();
    Set<String> rivals = new TreeSet<>();
    for (Stray stray : removedNow) {
      List<String> theirs =
          owners.owners(stray.path()).stream()
              .map(ManagedEntry::manager)
              .filter(
                  manager ->
                      !options.isOurs(manager)
                          && !options.predecessors().givingUpDesiredFields().contains(manager))
              .toList();
      if (stray.kind() != Stray.Kind.FOREIGN && !theirs.isEmpty()) {
        contested.add(masks.show(stray.path()));
        rivals.addAll(theirs);
      }
    }
    return contested.isEmpty() ? null : new Decision.Conflict(contested, List.copyOf(rivals));
  }

  /**
   * False for a field that the author leaves to others, and for a supposed default that some
   * manager has in fact applied.
   */
  private static boolean mayRemove(Stray stray, FieldOptions patterns, Copy live) {
    return patterns.leftToOthers().stream().noneMatch(pattern -> pattern.covers(stray.path()))
        && ((stray.kind() != Stray.Kind.OUTDATED && stray.kind() != Stray.Kind.INHERITED)
            || OwnerIndex.ofReadable(live.managedFields()).owners(stray.path()).stream()
                .noneMatch(ManagedEntry::isApply));
  }
}
