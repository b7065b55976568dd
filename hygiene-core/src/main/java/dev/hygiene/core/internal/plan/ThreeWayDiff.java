package dev.hygiene.core.internal.plan;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.compare.Comparison;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.compare.Stray;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Desired compared with live and with the fields that we applied last, as if all pending changes of
 * ownership had been made. Whatever cannot be read in live counts as a difference.
 *
 * @param assumedEqual see {@link Comparison#assumedEqual}; empty for a built-in kind, whose shape
 *     is proven
 * @param emptied see {@link Comparison#emptied}
 * @param ownership what managedFields must be before the apply; null if they may stay
 * @param adoptedFrom the managers that give up fields in it
 * @param grown see {@link ApplyBody#grown}
 * @param readable whether live could be compared at all
 */
record ThreeWayDiff(
    DesiredAndLive pair,
    List<Difference> differences,
    List<Difference> assumedEqual,
    Map<Path, Object> emptied,
    @Nullable List<ManagedEntry> ownership,
    List<String> adoptedFrom,
    FieldsToRemove strays,
    List<Path> grown,
    boolean readable) {
  private static final Path METADATA = Path.of("metadata");
  static final Path MANAGED_FIELDS = METADATA.field("managedFields");
  private static final Path API_VERSION = Path.of("apiVersion");
  private static final Path STATUS = Path.of(DesiredStatus.STATUS);

  static ThreeWayDiff of(Options options, Desired desired, Copy live) {
    return of(options, desired, live, false);
  }

  /** The same, where the pods may be rolling anyway, so that their stale defaults can go too. */
  static ThreeWayDiff of(Options options, Desired desired, Copy live, boolean rolling) {
    if (!desired.target().ref().apiVersion().equals(live.apiVersion())) {
      return unsure(API_VERSION, desired, live);
    }
    if (anyEntry(live, entry -> entry.fields() == null)) {
      return unsure(MANAGED_FIELDS, desired, live);
    }
    try {
      return compare(options, desired, live, rolling);
    } catch (IllegalArgumentException malformed) {
      return unsure(MANAGED_FIELDS, desired, live);
    }
  }

  /**
   * A fingerprint of our fields in a live object: which they are, their values, and the order of
   * our list items. 0 if we have none, or they cannot be read.
   */
  static long fieldsOf(Options options, Desired desired, Copy live) {
    Owners owners = Owners.of(live.managedFields(), options.manager(), desired.subresource());
    FieldSet ours = owners.ours();
    if (ours == null) {
      return 0;
    }
    try {
      Map<String, Object> tree = live.content(ours.field(DesiredStatus.STATUS) != null);
      // Nobody owns an empty keyed list, so only a comparison shows that one of ours has gone. Nor
      // do our fields show what others have done to a shared or an exclusive path.
      boolean watchOthers = desired.fieldOptions().watchOthers();
      List<String> missing =
          !desired.mayHoldEmptyList() && !watchOthers
              ? List.of()
              : of(options, desired, live).differences.stream()
                  .filter(difference -> watchOthers || difference.kind() == Change.Kind.ADDED)
                  .map(difference -> difference.path().toString())
                  .sorted()
                  .toList();
      return Fingerprint.ofTree(
              Arrays.asList(ours.raw(), OwnedPart.withRepeats(tree, owners), missing))
          .high();
    } catch (IllegalArgumentException malformed) {
      return 0;
    }
  }

  /**
   * Where status is a subresource, as in every built-in kind, the server ignores it in an apply.
   */
  static boolean coversStatus(Desired desired, Copy live) {
    return desired.isStatus()
        || (!desired.target().builtIn()
            && !anyEntry(live, entry -> entry.subresource().equals(DesiredStatus.STATUS)));
  }

  // Streams took a fifth of the time that a small object's comparison takes.
  private static boolean anyEntry(Copy live, Predicate<ManagedEntry> test) {
    for (ManagedEntry entry : live.managedFields()) {
      if (test.test(entry)) {
        return true;
      }
    }
    return false;
  }

  /** What is taken for the same only on the word of a schema or a class, which may be outdated. */
  List<Difference> presumptions() {
    Canonical canonical = pair.canonical();
    return assumedEqual.isEmpty()
        ? assumedEqual
        : assumedEqual.stream()
            .filter(
                same ->
                    !METADATA.covers(same.path())
                        && !Objects.equals(
                            canonical.of(same.path(), same.desired(), Shape.UNKNOWN),
                            canonical.of(same.path(), same.live(), Shape.UNKNOWN)))
            .toList();
  }

  /**
   * The fields for which the server may refuse desired as long as ownership has not changed, as in
   * a dry run.
   */
  List<Path> inTheWay(Options options, Desired desired, Copy live) {
    List<Path> paths = new ArrayList<>(strays.inTheWay());
    if (adoptedFrom.isEmpty()) {
      return paths;
    }
    Owners present = Owners.of(live.managedFields(), options.manager(), desired.subresource());
    for (Stray stray : Comparison.of(pair.ownedBy(present)).strays()) {
      if (stray.kind() == Stray.Kind.CONFLICTING) {
        paths.add(stray.path());
      }
    }
    if (desired.target().builtIn()) {
      return paths;
    }
    // No table has a CRD's rules. In its pod template, though, a guess could roll pods.
    Path template = PodTemplates.find(pair.live());
    for (Difference difference : differences) {
      if (difference.kind() == Change.Kind.REMOVED
          && !Rollout.isInTemplate(template, difference.path())) {
        paths.add(difference.path());
      }
    }
    return paths;
  }

  /** Whether a custom resource's schema could explain a difference away. */
  boolean maySchemaExplain(Desired desired) {
    return !differences.isEmpty()
        && differences.stream()
            .filter(difference -> !METADATA.covers(difference.path()))
            .anyMatch(
                difference ->
                    (difference.desired() == null && difference.live() != null)
                        || (isInStatus(difference) && !desired.isStatus())
                        || difference.path().steps().contains(new Step.Field(METADATA.name())));
  }

  private static boolean isInStatus(Difference difference) {
    return STATUS.covers(difference.path());
  }

  private static ThreeWayDiff compare(
      Options options, Desired desired, Copy live, boolean rolling) {
    String subresource = desired.subresource();
    Takeover takeover = takeOver(options, desired, live);
    ApplyBody body = ApplyBody.of(options, desired, live, takeover.owners(subresource));
    Comparison comparison = Comparison.of(body.pair());
    // A custom resource may store a null, so its emptied structs take a patch of their own.
    if (desired.target().builtIn() && !comparison.fieldsToNull().isEmpty()) {
      body = body.withNullsAt(comparison.fieldsToNull());
      comparison = Comparison.of(body.pair());
    }
    DesiredAndLive pair = body.pair();
    FieldsToRemove strays =
        FieldsToRemove.of(options, desired, live, pair, comparison.strays(), rolling);
    List<Path> seized = new ArrayList<>();
    for (Stray stray : strays.seized()) {
      seized.add(stray.path());
    }
    Membership membership = desired.membership();
    if (membership != null) {
      seized.addAll(membership.unwantedReferences(pair.live()));
    }
    if (!options.force()) {
      // That others have added to a shared list is no conflict.
      seized.addAll(body.sharedWithTheirOwner(desired, live, options));
    }
    if (!seized.isEmpty()) {
      takeover.takeSoleOwnership(seized, subresource);
      pair = pair.ownedBy(takeover.owners(subresource));
      comparison = Comparison.of(pair);
    }
    List<Difference> differences = new ArrayList<>(comparison.differences());
    differences.addAll(body.doubts(desired, options, comparison.differences()));
    for (Path path : strays.held()) {
      differences.add(new Difference(path, Change.Kind.REMOVED, path.valueIn(pair.live()), null));
    }
    List<Difference> assumedEqual =
        new ArrayList<>(desired.target().builtIn() ? List.of() : comparison.assumedEqual());
    if (desired.isStatus()) {
      differences.removeIf(
          difference ->
              difference.kind() == Change.Kind.CLAIMED
                  && isStored(difference.path(), desired, live));
    } else if (!coversStatus(desired, live)) {
      differences.removeIf(ThreeWayDiff::isInStatus);
    } else if (desired.schema().hasStatus()
        && pair.owners().at(STATUS).ours() == null
        && differences.removeIf(ThreeWayDiff::isInStatus)) {
      assumedEqual.add(
          new Difference(STATUS, Change.Kind.UNSURE, null, STATUS.valueIn(pair.desired())));
    }
    // Our field set is in the terms of the version that we applied last.
    for (ManagedEntry entry : live.managedFields()) {
      if (entry.isApplyOf(options.manager(), subresource)
          && !entry.apiVersion().equals(live.apiVersion())) {
        differences.add(Difference.at(API_VERSION, Change.Kind.UNSURE));
        break;
      }
    }
    if (!takeover.predecessors().isEmpty()) {
      differences.add(Difference.at(MANAGED_FIELDS, Change.Kind.CLAIMED));
    }
    return new ThreeWayDiff(
        pair,
        differences,
        assumedEqual,
        comparison.emptied(),
        takeover.entries().equals(live.managedFields()) ? null : takeover.entries(),
        takeover.predecessors(),
        strays,
        body.grown(),
        true);
  }

  /**
   * A value that nobody owns may come from the class, as from {@code initStatus()}, and not from
   * the server.
   */
  private static boolean isStored(Path path, Desired desired, Copy live) {
    return desired.target().builtIn()
        || path.valueIn(desired.tree()) == null
        || !OwnerIndex.ofReadable(live.managedFields()).owners(path).isEmpty();
  }

  private static Takeover takeOver(Options options, Desired desired, Copy live) {
    List<ManagedEntry> entries = live.managedFields();
    Takeover takeover =
        new Takeover(
            desired.target().isSecret() ? entries.stream().map(SecretData::fold).toList() : entries,
            options.manager(),
            live.apiVersion());
    Predecessors predecessors = options.predecessors();
    String subresource = desired.subresource();
    if (!predecessors.whole().isEmpty()) {
      predecessors.takeWhole(
          takeover,
          subresource,
          ApplyBody.asWritten(desired, live, Owners.NOBODY),
          options.filter());
    }
    if (!predecessors.partial().isEmpty()) {
      predecessors.takeDesired(
          takeover,
          subresource,
          ApplyBody.of(options, desired, live, takeover.owners(subresource)).pair());
    }
    return takeover;
  }

  private static ThreeWayDiff unsure(Path path, Desired desired, Copy live) {
    return new ThreeWayDiff(
        ApplyBody.asWritten(desired, live, Owners.NOBODY),
        List.of(Difference.at(path, Change.Kind.UNSURE)),
        List.of(),
        Map.of(),
        null,
        List.of(),
        FieldsToRemove.NONE,
        List.of(),
        false);
  }

  @Override
  public String toString() {
    return "ThreeWayDiff";
  }
}
