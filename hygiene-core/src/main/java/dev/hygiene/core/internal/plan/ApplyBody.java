package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.BlankKeys;
import dev.hygiene.core.internal.merge.LeftToOthers;
import dev.hygiene.core.internal.merge.ListOrder;
import dev.hygiene.core.internal.merge.SharedLists;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.GenerateNameMark;
import dev.hygiene.core.internal.stored.SharedItemsRecord;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Desired and live, after options such as {@code leaveToOthers}, {@code ignoreOrder} and {@code
 * shareList} have copied values from live into desired.
 *
 * @param grown quantities that cannot be lowered, and keep the higher value of another writer
 * @param shared the shared lists that the apply changes
 * @param nulled fields that are sent as null, so that the server keeps their emptied parent
 */
record ApplyBody(DesiredAndLive pair, List<Path> grown, List<Path> shared, List<Path> nulled) {
  static ApplyBody of(Options options, Desired desired, Copy live, Owners owners) {
    return edited(options, desired, asWritten(desired, live, owners));
  }

  /** The tree that creates the object. */
  static Map<String, Object> first(Options options, Desired desired) {
    var pair =
        new DesiredAndLive(
            Trees.copyMap(desired.withReferences(null, Owners.NOBODY)),
            Map.of(),
            desired.shape(),
            Owners.NOBODY,
            new Canonical(desired.stamps()));
    BlankKeys.remove(pair.desired(), pair.shape(), List.of());
    SharedLists.merge(desired.fieldOptions().shareList(), pair, options.manager(), true, null);
    return pair.desired();
  }

  /** Desired and live with no option applied. The trees are shared, so they must not be edited. */
  static DesiredAndLive asWritten(Desired desired, Copy live, Owners owners) {
    boolean withStatus = ThreeWayDiff.coversStatus(desired, live);
    Map<String, Object> stored = live.content(withStatus, desired.tree());
    Map<String, Object> tree = desired.withReferences(stored, owners);
    if (!withStatus && tree.containsKey(DesiredStatus.STATUS)) {
      tree = new LinkedHashMap<>(tree);
      tree.remove(DesiredStatus.STATUS);
    }
    Stamps stamps =
        GenerateNameMark.isOn(stored, owners)
            ? desired.stamps().withoutLeftovers()
            : desired.stamps();
    return new DesiredAndLive(tree, stored, desired.shape(), owners, new Canonical(stamps));
  }

  /** Selects the paths in the pod template, if a waiting roll means that it must not change. */
  static Predicate<Path> heldIn(Desired desired, DesiredAndLive pair) {
    Path template = heldTemplate(desired, pair);
    return path -> Rollout.isInTemplate(template, path);
  }

  private static @Nullable Path heldTemplate(Desired desired, DesiredAndLive pair) {
    return desired.waits() ? PodTemplates.find(pair.live()) : null;
  }

  ApplyBody withNullsAt(List<Path> fields) {
    return new ApplyBody(pair.withNullsAt(fields), grown, shared, fields);
  }

  /** The shared lists that this apply changes and that another manager owns. */
  List<Path> sharedListsOwnedByOthers(Desired desired, Copy live, Options options) {
    List<ManagedEntry> others =
        live.managedFields().stream()
            .filter(entry -> !entry.manager().equals(options.manager()))
            .toList();
    return shared.stream()
        .filter(heldIn(desired, pair).negate())
        .filter(list -> others.stream().anyMatch(entry -> entry.paths().contains(list)))
        .toList();
  }

  /** Reasons to write that {@code found}, the result of the comparison, does not include. */
  List<Difference> otherDifferences(Desired desired, Options options, List<Difference> found) {
    List<Difference> otherDifferences = ChildMarks.missing(desired, pair.live());
    for (Path path : nulled) {
      // If the stored value equals the default, live does not show whether we last sent that value
      // or a null. So the null is sent.
      if (path.valueIn(pair.live()) != null
          && found.stream().map(Difference::path).noneMatch(path::equals)) {
        otherDifferences.add(Difference.at(path, Change.Kind.RELEASED));
      }
    }
    if (!desired.fieldOptions().shareList().isEmpty()
        && shared.stream().allMatch(heldIn(desired, pair))) {
      Path record = SharedItemsRecord.annotationOf(options.manager());
      if (!Objects.equals(record.valueIn(pair.desired()), record.valueIn(pair.live()))) {
        otherDifferences.add(Difference.at(record, Change.Kind.UNSURE));
      }
    }
    return otherDifferences;
  }

  private static ApplyBody edited(Options options, Desired desired, DesiredAndLive written) {
    FieldOptions patterns = desired.fieldOptionsFor(written.live());
    List<Path> grown = LeftToOthers.grown(written);
    boolean blanks = desired.mayHoldBlankKey();
    if (!blanks && grown.isEmpty() && patterns.isEmpty()) {
      return new ApplyBody(written, List.of(), List.of(), List.of());
    }
    DesiredAndLive pair = written.copy();
    if (blanks) {
      BlankKeys.remove(
          pair.desired(),
          pair.shape(),
          Stream.concat(Stream.ofNullable(pair.owners().ours()), pair.owners().others().stream())
              .toList());
    }
    ListOrder.keep(patterns.ignoreOrder(), pair);
    List<Path> shared =
        SharedLists.merge(
            patterns.shareList(),
            pair,
            options.manager(),
            desired.target().builtIn(),
            heldTemplate(desired, pair));
    LeftToOthers.apply(patterns.leftToOthers(), pair);
    LeftToOthers.apply(grown, pair);
    return new ApplyBody(pair, grown, shared, List.of());
  }
}
