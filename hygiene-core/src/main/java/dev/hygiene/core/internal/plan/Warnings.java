package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.compare.Stray;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Warns of mistakes in desired that can cause restarts, and of fields that an apply cannot fix. */
final class Warnings {
  private Warnings() {}

  static List<Warning> about(Desired desired, Map<String, Object> liveMetadata) {
    List<Warning> warnings = new ArrayList<>();
    Consumer<String> warn = text -> warnings.add(new Warning(text, false));
    for (String key : desired.stampsSetByAuthor()) {
      warn.accept(
          "%s is a tool's stamp, so changes to it are ignored. Pass inherited labels and annotations through MetadataFilter, or exempt the key there."
              .formatted(Text.value(key)));
    }
    for (String key : desired.stamps().inSelector()) {
      warn.accept(
          ".spec.selector uses %s, a tool's stamp. It will change, and a selector cannot follow. Select by the operator's own labels."
              .formatted(Text.value(key)));
    }
    if (desired.inputs() != null
        && Trees.get(liveMetadata, "annotations", RestartFormat.INPUTS) instanceof String baseline
        && RestartFormat.isNewer(baseline)) {
      warn.accept(
          RestartFormat.INPUTS
              + " was written by a later release of the library. It is replaced without a restart, as when a workload is adopted.");
    }
    return warnings;
  }

  static List<Warning> about(ThreeWayDiff diff, Masks masks) {
    List<Warning> warnings = new ArrayList<>();
    BiConsumer<Path, String> warn =
        (path, text) -> warnings.add(new Warning(masks.show(path) + text, true));
    for (Path path : diff.toRemove().deferred()) {
      warn.accept(
          path,
          " is a default that was derived from an earlier value. Deriving it again would roll the pods, so that waits for their next roll. To choose now, set the field.");
    }
    for (Stray stray : diff.toRemove().unremovable()) {
      warn.accept(
          stray.path(),
          " keeps a value that desired no longer has, and that cannot be changed. Set it again, or delete the object so that it is created anew.");
    }
    for (Path path : diff.grown()) {
      warn.accept(
          path,
          " was raised by another writer and cannot be lowered, so it stays. Raise it in desired too, or give it to leaveToOthers.");
    }
    return warnings;
  }

  /**
   * Warns of fields that stay because managedFields were cleared. The server then gives every field
   * to {@link Predecessors#UNTRACKED}, and an apply removes only fields that no other manager owns.
   */
  static List<Warning> aboutUntracked(ThreeWayDiff diff, Live live, Masks masks) {
    List<ManagedEntry> entries = live.copy().managedFields();
    if (entries.isEmpty() && live.isFresh()) {
      return List.of(
          new Warning(
              "it has no managedFields, so a field that desired drops, or has dropped, stays. Remove such a field by hand, or have adoptFrom(\"before-first-apply\") remove all that desired lacks.",
              true));
    }
    Set<Path> untracked =
        requireNonNullElse(diff.ownership(), entries).stream()
            .filter(entry -> entry.manager().equals(Predecessors.UNTRACKED))
            .flatMap(entry -> entry.paths().stream())
            .collect(toSet());
    Stream<Path> staying =
        diff.adoptedFrom().contains(Predecessors.UNTRACKED)
            ? untracked.stream().filter(path -> isValue(path, diff.pair()))
            : diff.differences().stream()
                .filter(difference -> difference.kind() == Change.Kind.RELEASED)
                .map(Difference::path)
                .filter(untracked::contains);
    List<String> fields = staying.map(path -> masks.show(path).toString()).sorted().toList();
    return fields.isEmpty()
        ? List.of()
        : List.of(
            new Warning(
                "its managedFields were lost, so these stay although desired lacks them: %s. Remove by hand any that the operator has dropped."
                    .formatted(Text.list(fields, ", ")),
                true));
  }

  private static boolean isValue(Path path, DesiredAndLive pair) {
    Object value = path.valueIn(pair.live());
    return value != null
        && !Trees.isMap(value)
        && !pair.canonical().stamps().isStamp(path.parent(), path.name());
  }
}
