package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
 */
public final class ChildrenPlanner {
  /** What to do with a child. */
  public enum Verb {
    WRITE,
    /** Write it, and replace it if the edit is refused as immutable. */
    RECREATE,
    /** Leave a listed child as it is, in this pass. */
    WAIT,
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
  public record Listed(ObjectRef ref, int turn, List<ObjectRef> reads, Progress progress) {}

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
  public static List<Action> writes(List<Listed> listed, @Nullable String objection) {
    Map<ObjectRef, String> obstacles = new HashMap<>();
    Set<ObjectRef> toRecreate = new HashSet<>();
    Map<ObjectRef, String> mustNotChange = new HashMap<>();
    for (Listed child : listed) {
      if (child.progress().isFailure()) {
        obstacles.put(child.ref(), child.ref() + " could not be written");
      } else if (child.progress() == Progress.IMMUTABLE) {
        toRecreate.add(child.ref());
      }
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
                    && (toRecreate.isEmpty()
                        || next.reads().stream().noneMatch(toRecreate::contains)))) {
      String reason = objection == null ? mustNotChange.get(child.ref()) : objection;
      for (ObjectRef input : child.reads()) {
        reason = reason == null ? obstacles.get(input) : reason;
      }
      plan.add(
          reason == null
              ? new Action(child.ref(), Verb.WRITE, "")
              : new Action(child.ref(), Verb.WAIT, reason));
    }
    if (!plan.isEmpty() || toRecreate.isEmpty()) {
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
                        child.blocks() ? null : held)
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
