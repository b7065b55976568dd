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
 * What is to become of the fields that an apply alone cannot remove. An apply removes only what its
 * manager owns, so they are seized in managedFields first, and then left out.
 *
 * @param seized those that go with this write
 * @param held those that a pause keeps for now
 * @param deferred stale defaults in a pod template, which wait for a roll that has another cause
 * @param fixed those that the server never lets go
 */
record FieldsToRemove(List<Stray> seized, List<Path> held, List<Path> deferred, List<Stray> fixed) {
  static final FieldsToRemove NONE = new FieldsToRemove(List.of(), List.of(), List.of(), List.of());

  /**
   * Sorts what a comparison has found, and what the author's exclusive paths add to that.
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
    FieldOptions patterns = desired.fieldOptions();
    if (!patterns.exclusive().isEmpty()) {
      all.addAll(ForeignFields.in(pair, patterns.exclusive(), patterns.open(), options.filter()));
    }
    for (Stray stray : found) {
      if (isOursToJudge(stray, patterns, live)) {
        all.add(stray);
      }
    }
    if (all.isEmpty()) {
      return NONE;
    }
    FieldsToRemove strays =
        new FieldsToRemove(
            new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Path template = PodTemplates.find(pair.live());
    Predicate<Path> paused = ApplyBody.heldIn(desired, pair);
    Set<Path> seen = new HashSet<>();
    for (Stray stray : all) {
      Path path = stray.path();
      if (!seen.add(path)) {
        continue;
      }
      if (stray.kind() == Stray.Kind.FIXED || stray.kind() == Stray.Kind.STUCK) {
        strays.fixed.add(stray);
      } else if (stray.kind() == Stray.Kind.STALE
          && !rolling
          && Rollout.isInTemplate(template, path)) {
        strays.deferred.add(path);
      } else if (!paused.test(path)) {
        strays.seized.add(stray);
      } else if (stray.kind() != Stray.Kind.INHERITED) {
        strays.held.add(path);
      }
    }
    return strays;
  }

  /** The paths of all that stand in the way of desired. */
  List<Path> inTheWay() {
    return Stream.concat(
            seized.stream().filter(stray -> stray.kind() != Stray.Kind.INHERITED).map(Stray::path),
            held.stream())
        .toList();
  }

  /** Why the write must not be made; null if it may. */
  Decision.@Nullable Refusal refusal(Options options, Copy live, Masks masks) {
    List<FieldPath> dropped =
        fixed.stream()
            .filter(stray -> stray.kind() == Stray.Kind.FIXED)
            .map(stray -> masks.show(stray.path()))
            .toList();
    if (!dropped.isEmpty()) {
      return new Decision.Immutable(dropped);
    }
    if (options.force() || seized.isEmpty()) {
      return null;
    }
    OwnerIndex owners = OwnerIndex.ofReadable(live.managedFields());
    List<FieldPath> contested = new ArrayList<>();
    Set<String> rivals = new TreeSet<>();
    for (Stray stray : seized) {
      List<String> theirs =
          owners.owners(stray.path()).stream()
              .map(ManagedEntry::manager)
              .filter(
                  manager ->
                      !options.isOurs(manager)
                          && !options.predecessors().givingDesired().contains(manager))
              .toList();
      if (stray.kind() != Stray.Kind.FOREIGN && !theirs.isEmpty()) {
        contested.add(masks.show(stray.path()));
        rivals.addAll(theirs);
      }
    }
    return contested.isEmpty() ? null : new Decision.Conflict(contested, List.copyOf(rivals));
  }

  /** A value that someone applied is no default, and one that is left to others is theirs. */
  private static boolean isOursToJudge(Stray stray, FieldOptions patterns, Copy live) {
    return patterns.leftToOthers().stream().noneMatch(pattern -> pattern.covers(stray.path()))
        && ((stray.kind() != Stray.Kind.OUTDATED && stray.kind() != Stray.Kind.INHERITED)
            || OwnerIndex.ofReadable(live.managedFields()).owners(stray.path()).stream()
                .noneMatch(ManagedEntry::isApply));
  }
}
