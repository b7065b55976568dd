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
 * Compares three things: desired, live, and the fields that managedFields say we applied last. The
 * comparison assumes that the ownership changes which precede the apply have been made. Whatever
 * cannot be read in live counts as a difference.
 *
 * <p>For example, desired has the labels {@code a: 1, b: 2} and live has {@code a: 1, c: 3, d: 4},
 * of which we own {@code a} and {@code c}. Then {@code b} is added and {@code c} is removed, while
 * {@code d} is another manager's and no difference. If the author has named that manager in {@code
 * adoptFrom}, {@code ownership} makes {@code d} ours, and it is removed too.
 *
 * @param assumedEqual see {@link Comparison#assumedEqual}; empty for a built-in kind, whose shape
 *     is tested against the real server
 * @param emptied see {@link Comparison#emptied}
 * @param ownership the managedFields to store before the apply; null if they need no change
 * @param adoptedFrom the earlier managers from which {@code ownership} takes fields
 * @param grown see {@link ApplyBody#grown}
 * @param readable false if live has another API version or unreadable managedFields
 */
record ThreeWayDiff(
    DesiredAndLive pair,
    List<Difference> differences,
    List<Difference> assumedEqual,
    Map<Path, Object> emptied,
    @Nullable List<ManagedEntry> ownership,
    List<String> adoptedFrom,
    FieldsToRemove toRemove,
    List<Path> grown,
    boolean readable) {
  private static final Path METADATA = Path.of("metadata");
  static final Path MANAGED_FIELDS = METADATA.field("managedFields");
  private static final Path API_VERSION = Path.of("apiVersion");
  private static final Path STATUS = Path.of(DesiredStatus.STATUS);

  static ThreeWayDiff of(Options options, Desired desired, Copy live) {
    return of(options, desired, live, false);
  }

  /**
   * Compares desired with live.
   *
   * @param rolling whether the pods roll anyway, so that stale defaults in their template can be
   *     removed too
   */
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
  static long fingerprintOfOurFields(Options options, Desired desired, Copy live) {
    Owners owners = Owners.of(live.managedFields(), options.manager(), desired.subresource());
    FieldSet ours = owners.ours();
    if (ours == null) {
      return 0;
    }
    try {
      Map<String, Object> tree = live.content(ours.field(DesiredStatus.STATUS) != null);
      // managedFields record no owner for an empty keyed list, so only a comparison shows that one
      // of ours was removed. Our fields also do not show what others have added to a shared list or
      // an exclusive path.
      boolean dependsOnOthersFields = desired.fieldOptions().dependsOnOthersFields();
      List<String> missing =
          !desired.mayHoldEmptyList() && !dependsOnOthersFields
              ? List.of()
              : of(options, desired, live).differences.stream()
                  .filter(
                      difference -> dependsOnOthersFields || difference.kind() == Change.Kind.ADDED)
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
   * Whether the apply can set the status. The server ignores the status in an apply of the object
   * itself if it is a subresource, as it is in every built-in kind.
   */
  static boolean coversStatus(Desired desired, Copy live) {
    return desired.isStatus()
        || (!desired.target().builtIn()
            && !anyEntry(live, entry -> entry.subresource().equals(DesiredStatus.STATUS)));
  }

  // A loop, because streams took a fifth of the time of comparing a small object.
  private static boolean anyEntry(Copy live, Predicate<ManagedEntry> test) {
    for (ManagedEntry entry : live.managedFields()) {
      if (test.test(entry)) {
        return true;
      }
    }
    return false;
  }

  /** The values that count as equal only because of a schema or a class, which may be outdated. */
  List<Difference> equalOnlyByShape() {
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
   * The fields that may make the server refuse desired until the ownership changes are made. A dry
   * run is sent without those changes.
   */
  List<Path> inTheWay(Options options, Desired desired, Copy live) {
    List<Path> paths = new ArrayList<>(toRemove.inTheWay());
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
    // A CRD's validation rules are unknown, so any removed field may be in the way. The pod
    // template is excepted, because a wrong guess there could roll pods.
    Path template = PodTemplates.find(pair.live());
    for (Difference difference : differences) {
      if (difference.kind() == Change.Kind.REMOVED
          && !Rollout.isInTemplate(template, difference.path())) {
        paths.add(difference.path());
      }
    }
    return paths;
  }

  /**
   * Whether a custom resource's schema might show that a difference is none: an extra value may be
   * a default, the status a subresource, and a nested label or annotation a stamp.
   */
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
    // A custom resource might store the null, so its structs are emptied by a JSON patch instead.
    if (desired.target().builtIn() && !comparison.fieldsToNull().isEmpty()) {
      body = body.withNullsAt(comparison.fieldsToNull());
      comparison = Comparison.of(body.pair());
    }
    DesiredAndLive pair = body.pair();
    FieldsToRemove toRemove =
        FieldsToRemove.of(options, desired, live, pair, comparison.strays(), rolling);
    List<Path> takenOver = new ArrayList<>();
    for (Stray stray : toRemove.removedNow()) {
      takenOver.add(stray.path());
    }
    Membership membership = desired.membership();
    if (membership != null) {
      takenOver.addAll(membership.unwantedReferences(pair.live()));
    }
    if (!options.force()) {
      // Another manager's items in a shared list must not cause a conflict, so we take the list
      // over first.
      takenOver.addAll(body.sharedListsOwnedByOthers(desired, live, options));
    }
    if (!takenOver.isEmpty()) {
      takeover.takeSoleOwnership(takenOver, subresource);
      pair = pair.ownedBy(takeover.owners(subresource));
      comparison = Comparison.of(pair);
    }
    List<Difference> differences = new ArrayList<>(comparison.differences());
    differences.addAll(body.otherDifferences(desired, options, comparison.differences()));
    for (Path path : toRemove.held()) {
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
    // Our entry lists its fields in the API version of our last apply, so it cannot be compared
    // with another version.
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
        toRemove,
        body.grown(),
        true);
  }

  /**
   * False for a custom resource's status value that no manager owns. It may come from the Java
   * class, for example from {@code initStatus()}, and not from the server.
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
