package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what happens to each of an owner's children. It is pure: the caller gathers the facts,
 * carries out the actions, and asks again with their results.
 *
 * <p>For example, the list renames a ConfigMap that a Deployment mounts. {@link #writes} answers
 * first with the new ConfigMap, then with the Deployment, and then with nothing. {@link #deletions}
 * keeps the old ConfigMap, because old pods need it. A later pass finds the roll finished, and
 * deletes it.
 *
 * <p>If the Deployment comes after a Job, the Job is written before it. While the Job is not ready,
 * the Deployment's verb is {@link Verb#HOLD}. No pass blocks: the Job's next event starts another.
 */
public final class ChildrenPlanner {
  /** What to do with a child. */
  public enum Verb {
    WRITE,
    /** Write it, and replace it if the edit is refused as immutable. */
    RECREATE,
    /** Leave a listed child as it is, because the pass has met an obstacle. */
    WAIT,
    /** Leave a listed child as it is, because its {@link Gate} is closed. */
    HOLD,
    KEEP,
    DELETE
  }

  /**
   * One step of a plan. A write has an empty reason, since only the comparison in its apply can
   * tell.
   */
  public record Action(ObjectRef child, Verb verb, String reason) {}

  /** How far a listed child has come in this pass. */
  public enum Progress {
    PENDING,
    /** The stored child is as desired. */
    WRITTEN,
    /** Its write was postponed. */
    HELD_BACK,
    /** Its gate is closed, and it is missing or differs from desired. */
    GATED,
    /** Its gate is closed, and it is as desired. Those that come after it wait too. */
    GATED_UNCHANGED,
    /** Its edit was refused as immutable, and {@code recreateIfImmutable} applies to it. */
    IMMUTABLE,
    /** Its write failed. */
    FAILED,
    /**
     * It is a workload whose baseline could not be stored. Its inputs must not be written, or the
     * change would never reach its pods.
     */
    UNPREPARED,
    /** It was not written, because of another child's failure. */
    SKIPPED;

    /** Whether this pass may still write it. */
    boolean isUnfinished() {
      return this == PENDING || this == IMMUTABLE;
    }

    boolean isFailure() {
      return this == FAILED || this == UNPREPARED || this == SKIPPED;
    }
  }

  /**
   * A child in the list.
   *
   * @param turn see {@link KindRules#turnOf}
   * @param reads the ConfigMaps and Secrets that its pods read
   */
  public record Listed(
      ObjectRef ref, int turn, List<ObjectRef> reads, Gate gate, Progress progress) {
    public Listed with(Progress next) {
      return new Listed(ref, turn, reads, gate, next);
    }
  }

  /** What gates depend on. It is asked only about children that have a gate, or that one names. */
  public interface Facts {
    boolean exists(ObjectRef child);

    /** Whether a child that this pass has written is ready in that version. */
    boolean isReady(ObjectRef child);
  }

  /**
   * A child that has the owner's labels and is no longer in the list.
   *
   * @param data why deleting it would destroy data; null if it would not
   * @param blocks whether the server refuses a listed child because this one exists
   * @param deletions how often it has been deleted since the owner last changed
   */
  public record Unlisted(ObjectRef ref, @Nullable String data, boolean blocks, int deletions) {}

  /** The reason for keeping a child whose deletion has turned into a loop. */
  public static final String KEEPS_COMING_BACK =
      "it keeps coming back after it is deleted. If two calls of applyChildren share this owner, give each list its own name with Children.named";

  private static final int MAX_DELETIONS = 3;

  private ChildrenPlanner() {}

  /**
   * The next listed children to write; empty if all are done. Recreations come after every other
   * write that can be made, so that a mistake in any child deletes nothing.
   *
   * @param objection why the list must not be acted on, as when the owner has changed since it was
   *     made; null if it may be
   */
  public static List<Action> writes(List<Listed> listed, Facts facts, @Nullable String objection) {
    Map<ObjectRef, Progress> progress = new HashMap<>();
    Map<ObjectRef, String> mustNotChange = new HashMap<>();
    for (Listed child : listed) {
      progress.put(child.ref(), child.progress());
      if (child.progress() == Progress.UNPREPARED) {
        child
            .reads()
            .forEach(input -> mustNotChange.put(input, child.ref() + " would miss the change"));
      }
    }
    List<Action> plan = new ArrayList<>();
    for (Listed child :
        firstTurnOf(
            listed,
            next ->
                next.progress() == Progress.PENDING
                    && firstIn(next.reads(), progress, Progress::isUnfinished) == null
                    && firstIn(next.gate().awaited(), progress, Progress::isUnfinished) == null)) {
      String obstacle = objection == null ? mustNotChange.get(child.ref()) : objection;
      plan.add(
          obstacle == null
              ? writeOrHold(child, progress, facts)
              : new Action(child.ref(), Verb.WAIT, obstacle));
    }
    if (!plan.isEmpty() || !progress.containsValue(Progress.IMMUTABLE)) {
      return plan;
    }
    // One at a time, since a failed recreation must stop the next.
    ObjectRef next =
        firstTurnOf(listed, child -> child.progress() == Progress.IMMUTABLE).get(0).ref();
    String reason = objection == null ? unwritten(listed, Progress::isFailure) : objection;
    return List.of(
        reason == null ? new Action(next, Verb.RECREATE, "") : new Action(next, Verb.WAIT, reason));
  }

  /**
   * Whether to delete or keep each unlisted child, in the order of deletion. What an unlisted
   * workload needs is kept until the caller has deleted that workload and asks again.
   *
   * @param objection as for {@link #writes}
   */
  public static List<Action> deletions(
      List<Listed> listed, Collection<Unlisted> unlisted, Usage usage, @Nullable String objection) {
    String failure = unwritten(listed, Progress::isFailure);
    String held = unwritten(listed, Progress.HELD_BACK::equals);
    String gated = unwritten(listed, Progress.GATED::equals);
    boolean onlyWorkloadsGated =
        listed.stream()
            .allMatch(
                child ->
                    child.progress() != Progress.GATED || child.turn() == KindRules.LAST_POSITION);
    return unlisted.stream()
        .sorted(Comparator.comparing(Unlisted::ref, KindRules.ORDER_OF_DELETION))
        .map(
            child ->
                Stream.of(
                        child.data(),
                        objection,
                        usage.whyNeeded(child.ref()),
                        child.deletions() < MAX_DELETIONS ? null : KEEPS_COMING_BACK,
                        child.blocks() ? null : failure,
                        child.blocks() ? null : held,
                        child.blocks() || goesDespiteGate(child.ref().apiKind(), onlyWorkloadsGated)
                            ? null
                            : gated)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(reason -> new Action(child.ref(), Verb.KEEP, reason))
                    .orElseGet(
                        () ->
                            new Action(
                                child.ref(),
                                Verb.DELETE,
                                "it is no longer listed"
                                    + (child.blocks() ? ", and blocks its successor" : ""))))
        .toList();
  }

  private static Action writeOrHold(Listed child, Map<ObjectRef, Progress> progress, Facts facts) {
    ObjectRef failed = firstIn(child.reads(), progress, Progress::isFailure);
    if (failed != null) {
      return new Action(child.ref(), Verb.WAIT, failed + " could not be written");
    }
    // A workload's roll can wait for its input, but a Job would run once with the old values.
    ObjectRef gated = firstIn(child.reads(), progress, Progress.GATED::equals);
    if (gated != null && KindRules.runsOnce(child.ref().apiKind())) {
      return new Action(child.ref(), Verb.HOLD, "it reads " + gated + ", whose write waits");
    }
    String closed =
        child
            .gate()
            .whyClosed(
                () -> facts.exists(child.ref()),
                other -> progress.get(other) == Progress.WRITTEN && facts.isReady(other));
    return closed == null
        ? new Action(child.ref(), Verb.WRITE, "")
        : new Action(child.ref(), Verb.HOLD, closed);
  }

  /**
   * Whether an unlisted child of this kind may be pruned while another waits at its gate. Most may
   * not: the waiting child may be their successor, or may still point to them. But a Job serves
   * nobody, and {@link Usage} knows exactly which inputs a waiting workload needs.
   */
  private static boolean goesDespiteGate(ApiKind kind, boolean onlyWorkloadsGated) {
    return KindRules.runsOnce(kind) || (onlyWorkloadsGated && Needs.mayInclude(kind));
  }

  /** The first of these objects that is listed and has such a progress; null if there is none. */
  private static @Nullable ObjectRef firstIn(
      List<ObjectRef> objects, Map<ObjectRef, Progress> progress, Predicate<Progress> wanted) {
    for (ObjectRef object : objects) {
      Progress made = progress.get(object);
      if (made != null && wanted.test(made)) {
        return object;
      }
    }
    return null;
  }

  private static List<Listed> firstTurnOf(List<Listed> listed, Predicate<Listed> wanted) {
    List<Listed> first = new ArrayList<>();
    for (Listed child : listed) {
      if (wanted.test(child) && (first.isEmpty() || child.turn() <= first.get(0).turn())) {
        if (!first.isEmpty() && child.turn() < first.get(0).turn()) {
          first.clear();
        }
        first.add(child);
      }
    }
    return first;
  }

  private static @Nullable String unwritten(List<Listed> listed, Predicate<Progress> wanted) {
    return listed.stream()
        .filter(child -> wanted.test(child.progress()))
        .map(child -> child.ref() + " has not been written")
        .findFirst()
        .orElse(null);
  }
}
