package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Overlap;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.merge.LeftToOthers;
import dev.hygiene.core.internal.merge.OthersFields;
import dev.hygiene.core.internal.restart.Rollout;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * How to delete and recreate an object after the server has refused to change an immutable field.
 * The new object, its <em>successor</em>, is what the edit would have produced: our own apply, plus
 * the fields that others have written.
 *
 * <p>We must not become the owner of their fields, or our next apply would remove them. Say that an
 * autoscaler has set 5 replicas and desired sets none. The successor is then created with 5 under
 * the placeholder {@link #MANAGER}, and {@link #ownership} gives each field back to its writer. If
 * the operator crashes between those two requests, its next apply takes its own fields from the
 * placeholder and leaves the rest.
 *
 * @param creation our own apply, which is all that is sent if there is nothing else to keep
 * @param whole the successor's content
 * @param theirs the managedFields entries of the other managers whose fields are kept
 * @param inherits whether the successor has a value that is known only from the old object
 * @param orphan whether the old object's pods and claims stay, for the successor to adopt
 */
public record RecreatePlan(
    Desired desired,
    Plan creation,
    Map<String, Object> whole,
    List<ManagedEntry> theirs,
    boolean inherits,
    boolean orphan) {
  /** The field manager that creates a successor with others' fields in it. */
  public static final String MANAGER = "hygiene-successor";

  private static final Path REPLICAS = Path.of("spec", "replicas");

  /**
   * Their fields are not kept. Values such as the volume that a claim is bound to are valid only
   * for the old object.
   */
  private static final Set<String> CONTROL_PLANE =
      Set.of("kube-controller-manager", "kube-scheduler", "kubelet", "k3s");

  /** Whether this manager, or one that it takes over from, has written the object. */
  public static boolean isOurs(Options options, Desired desired, Copy live) {
    List<ManagedEntry> writers =
        live.managedFields().stream()
            .filter(entry -> !ownsOnlyFieldsToRemove(entry, desired))
            .toList();
    return Owner.wasWrittenByUs(writers, options.reclaiming(desired, live));
  }

  /** Plans the successor of an object, which may already have been deleted. */
  public static RecreatePlan of(
      Options options, Desired edit, Copy old, Memory memory, Evidence evidence) {
    Desired desired = edit.with(edit.inputs(), "").withAnswers(evidence);
    Options reclaiming = options.reclaiming(desired, old);
    ThreeWayDiff diff = ThreeWayDiff.of(reclaiming, desired, old);
    Decision update =
        new ApplyPlanner(reclaiming, desired, Live.fresh(old, memory), evidence.withoutQuestions())
            .plan();
    Map<String, Object> applied =
        update instanceof Plan plan
            ? plan.body()
            : Trees.map(OwnedPart.of(diff.pair().live(), diff.pair().owners()));
    // Orphaned pods keep running, so the old baseline stays true. New pods read the current inputs.
    boolean orphan = KindRules.leavesPods(desired.target().ref().apiKind());
    Map<String, Object> ours =
        Rollout.first(applied, orphan ? null : desired.inputs(), desired.carriesHash());

    List<ManagedEntry> entries = requireNonNullElse(diff.ownership(), old.managedFields());
    List<ManagedEntry> theirs = entries.stream().filter(entry -> isKept(entry, options)).toList();
    // Finalizers are not copied, because their controllers added them for the old object.
    Map<String, Object> stored =
        Trees.withMetadata(old.content(false), metadata -> metadata.remove("finalizers"));
    DesiredAndLive pair =
        new DesiredAndLive(
            Trees.copyMap(ours),
            stored,
            diff.pair().shape(),
            diff.pair().owners(),
            diff.pair().canonical());
    for (ManagedEntry entry : theirs) {
      List<FieldSet> rest =
          entries.stream()
              .filter(other -> !other.equals(entry))
              .map(ManagedEntry::fields)
              .filter(Objects::nonNull)
              .toList();
      OthersFields.add(pair.ownedBy(new Owners(entry.fields(), rest)));
    }
    LeftToOthers.copyStored(desired.fieldOptionsFor(stored).leftToOthers(), pair);
    // The scale subresource records no owner if the replicas had none before, so any count other
    // than the default is kept.
    if (pair.owners().at(REPLICAS).ours() == null
        && REPLICAS.valueIn(stored) instanceof Number count
        && count.intValue() != 1) {
      Trees.open(pair.desired(), "spec").putIfAbsent(REPLICAS.name(), count);
    }
    boolean inherits = !pair.desired().equals(ours) || repeatsStoredValues(options, desired, pair);
    return new RecreatePlan(
        desired, Planner.creation(desired, ours, memory), pair.desired(), theirs, inherits, orphan);
  }

  /** Why the replacement must wait; empty if it need not, or if the pods keep running. */
  public String waitReason() {
    return orphan ? "" : desired.waitReason();
  }

  /** Whether the successor has no fields of other managers, so that our own apply creates it. */
  public boolean isAllOurs() {
    return whole.equals(creation.body());
  }

  /** The managedFields to store on a successor that {@link #MANAGER} has just created. */
  public List<ManagedEntry> ownership(String manager, Copy created) {
    List<ManagedEntry> entries = new ArrayList<>(created.managedFields());
    entries.removeIf(entry -> entry.manager().equals(MANAGER));
    FieldSet all =
        FieldSet.of(
            created.managedFields().stream()
                .filter(entry -> entry.manager().equals(MANAGER))
                .flatMap(entry -> entry.paths().stream())
                .toList());
    var pair =
        new DesiredAndLive(
            creation.body(),
            created.content(false),
            desired.shape(),
            Owners.NOBODY,
            new Canonical(desired.stamps()));
    List<Path> ours = Overlap.of(pair, all).desired();
    Set<Path> rest = new HashSet<>(all.paths());
    ours.forEach(rest::remove);
    entries.add(
        new ManagedEntry(
            manager,
            ManagedEntry.APPLY,
            created.apiVersion(),
            "",
            created.creationTimestamp(),
            FieldSet.of(ours)));
    theirs.forEach(
        entry -> entries.add(entry.owning(entry.paths().stream().filter(rest::contains).toList())));
    entries.removeIf(entry -> entry.paths().isEmpty());
    return entries;
  }

  private static boolean isKept(ManagedEntry entry, Options options) {
    return entry.subresource().equals("scale")
        || (entry.subresource().isEmpty()
            && !entry.isApplyOf(options.manager(), "")
            && !CONTROL_PLANE.contains(entry.manager()));
  }

  /**
   * Whether our own apply has values from the old object, in fields that are left to others or in
   * shared lists.
   */
  private static boolean repeatsStoredValues(
      Options options, Desired desired, DesiredAndLive successor) {
    Map<String, Object> fresh = Planner.firstBody(options, desired);
    return desired.fieldOptionsFor(successor.live()).openToOthers().stream()
        .anyMatch(
            path ->
                !path.valuesIn(fresh)
                    .map(Trees::scalar)
                    .toList()
                    .equals(path.valuesIn(successor.desired()).map(Trees::scalar).toList()));
  }

  /**
   * Whether the entry only records our taking over {@link FieldsToRemove} for an apply that was
   * then refused. Such an entry does not make the object ours.
   */
  private static boolean ownsOnlyFieldsToRemove(ManagedEntry entry, Desired desired) {
    return entry.time().isEmpty()
        && entry.paths().stream().allMatch(path -> path.valueIn(desired.tree()) == null);
  }

  @Override
  public String toString() {
    return "RecreatePlan";
  }
}
