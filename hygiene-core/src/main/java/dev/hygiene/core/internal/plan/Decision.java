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
    public static Quiet of(Live live) {
      return new Quiet(RestartDecision.NONE, live.memory(), List.of());
    }
  }

  /** The object is to be deleted, with its resourceVersion as a precondition. */
  record Delete(String reason) implements Decision {}

  /** The object that was to be edited has been deleted, and perhaps replaced by another. */
  record Gone() implements Decision {}

  /** The write must not be made, and trying again will not help. */
  sealed interface Refusal extends Decision {}

  /** Desired drops fields that the server never removes. */
  record Immutable(List<FieldPath> paths) implements Refusal {}

  /** Other managers own fields that must be removed, and the author has turned force off. */
  record Conflict(List<FieldPath> paths, List<String> rivals) implements Refusal {}

  /**
   * The object belongs to someone else.
   *
   * @param owner the owner that desired names
   * @param controller the other owner that controls the object, if there is one
   * @param labelled whether the only sign of the other owner is its label
   */
  record Foreign(String owner, @Nullable String controller, boolean labelled) implements Refusal {}

  /** A decision to send patches, for real or as a dry run. */
  sealed interface Patches extends Decision permits Plan, NeedsDryRun, NeedsOwners {
    /** The requests, in order. */
    List<Patch> patches();

    /** The request that stores the values. Any earlier ones only prepare for it. */
    default Patch lastPatch() {
      return patches().get(patches().size() - 1);
    }

    /** What the patches are meant to change. The values are not masked. */
    List<Difference> differences();
  }

  /** The planner needs more information, and must be called again with it. */
  sealed interface Question extends Decision {}

  /** The copy may be too old or incomplete for this decision, so the object must be read. */
  record NeedsRead() implements Question {}

  /** The decision depends on the custom resource's schema. */
  record NeedsSchema() implements Question {}

  /**
   * The pods with these labels must be listed, since their start times tell what they have read.
   */
  record NeedsPods(String selector) implements Question {}

  /**
   * The write would roll pods, so the author's roll policies must be asked whether it has to wait.
   *
   * @param backoff the backoff after repeated rolls; null if none applies
   */
  record NeedsPermit(List<String> reasons, @Nullable RollBackoff backoff) implements Question {}

  /**
   * The ConfigMaps and Secrets that a workload's pods read must be fetched, to see what they hold
   * and when it was written.
   *
   * @param objects by input name
   * @param required whether a baseline is to be made from them. A failed read could then lose a
   *     roll, so it must not be ignored
   */
  record NeedsInputs(Map<String, ObjectRef> objects, boolean required) implements Question {}

  /**
   * Who owns which field must first be put right, by a patch that changes nothing else. Our entries
   * in managedFields may be in an old API version. An object may have no entries, and an empty
   * apply makes the server list them. Or the {@link ConditionWriters} must be noted.
   *
   * @param optional whether to go on without the patch if the operator may not send it
   */
  record NeedsOwners(Patch patch, boolean optional) implements Question, Patches {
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
   * A {@link StoredReceipt} has expired. It is renewed if a dry run shows that admission would
   * still store the same values at these paths.
   */
  record NeedsRenewal(Patch patch, List<Path> rewritten) implements Question {
    /** Whether the reply to the dry run has the stored values at all the rewritten paths. */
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
