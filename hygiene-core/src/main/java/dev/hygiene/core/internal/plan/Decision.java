package dev.hygiene.core.internal.plan;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.RollBackoff;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.restart.RestartDecision;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The planner's answer: what to do, or what it must know first. */
public sealed interface Decision
    permits Decision.Patches,
        Decision.Quiet,
        Decision.Gone,
        Decision.Delete,
        Decision.Refusal,
        Decision.Question {
  /**
   * There is nothing to send.
   *
   * @param pending a restart that is still to come
   * @param memory what to remember from now on
   */
  record Quiet(RestartDecision pending, Memory memory, List<Warning> warnings) implements Decision {
    static Quiet of(Live live) {
      return new Quiet(RestartDecision.NONE, live.memory(), List.of());
    }
  }

  /** The object is to be deleted, if it is still at this version. */
  record Delete(String reason) implements Decision {}

  /** The object that was to be edited has been deleted, and perhaps replaced by another. */
  record Gone() implements Decision {}

  /** The write must not be made, and trying again will not help. */
  sealed interface Refusal extends Decision {}

  /** Desired drops values that the server would keep. */
  record Immutable(List<FieldPath> paths) implements Refusal {}

  /** Other managers' fields stand in the way of desired's, and the author chose not to force. */
  record Conflict(List<FieldPath> paths, List<String> rivals) implements Refusal {}

  /**
   * The object is not ours to write.
   *
   * @param owner the one that desired names
   * @param controller the other owner that controls it, if there is one
   * @param labelled whether only another owner's label shows it
   */
  record Foreign(String owner, @Nullable String controller, boolean labelled) implements Refusal {}

  /** A decision to send patches, in earnest or as a dry run. */
  sealed interface Patches extends Decision permits Plan, NeedsDryRun, NeedsOwners {
    /** The requests, in order. */
    List<Patch> patches();

    /** The request that stores the values. Any before it only clear its way. */
    default Patch lastPatch() {
      return patches().get(patches().size() - 1);
    }

    /** What they are to change, not masked. */
    List<Difference> differences();
  }

  /** The planner must know more, and is to be asked again. */
  sealed interface Question extends Decision {}

  /** The copy cannot be trusted with this question. */
  record NeedsRead() implements Question {}

  /** What the server makes of this custom resource depends on its schema. */
  record NeedsSchema() implements Question {}

  /** Only the start times of the pods with these labels tell what they have read. */
  record NeedsPods(String selector) implements Question {}

  /**
   * The write would roll pods, and the author's policies may have it wait.
   *
   * @param brake null unless it must wait for that
   */
  record NeedsPermit(List<String> reasons, @Nullable RollBackoff brake) implements Question {}

  /**
   * These objects hold what a workload's pods read, by input name, and show when that was written.
   *
   * @param required whether a baseline is to be made from them, so that doing without would lose a
   *     roll
   */
  record NeedsInputs(Map<String, ObjectRef> objects, boolean required) implements Question {}

  /**
   * The object's managedFields must be mended first, by a patch that changes nothing else. Either
   * our entries are in an old version of the API, or fields are to be taken over and there are no
   * entries: an empty apply then makes the server list them.
   */
  record NeedsOwners(Patch patch) implements Question, Patches {
    @Override
    public List<Patch> patches() {
      return List.of(patch);
    }

    @Override
    public List<Difference> differences() {
      return List.of();
    }
  }

  /**
   * A {@link StoredReceipt} has expired. It holds on if admission would store the same at these
   * paths again.
   */
  record NeedsRenewal(Patch patch, List<Path> rewritten) implements Question {
    /** Whether a dry run has left at those paths what is stored. */
    public boolean isShownBy(Copy reply, Copy live) {
      return rewritten.stream()
          .allMatch(
              path ->
                  Objects.equals(
                      path.valueIn(reply.content(false)), path.valueIn(live.content(false))));
    }
  }

  /** Only the server can tell whether this apply would change the pod template. */
  record NeedsDryRun(Patch patch, List<Difference> differences) implements Question, Patches {
    @Override
    public List<Patch> patches() {
      return List.of(patch);
    }
  }
}
