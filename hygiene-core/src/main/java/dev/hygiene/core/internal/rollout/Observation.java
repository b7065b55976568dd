package dev.hygiene.core.internal.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.restart.RestartDecision;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload as the last call saw it. The next call learns from it whether pods may have started in
 * between. It is kept in memory only.
 *
 * @param annotations a fingerprint of the baseline and the hash
 * @param template a fingerprint of the pod template; 0 if any later generation counts as a start
 * @param started a version of the workload by which its last pods had started; 0 if none is known
 * @param rewrite the number of the last {@link Rewrite} that the call knew of
 * @param pending whether the inputs differed from the baseline
 * @param reported the hash code of the restart decision that listeners know
 * @param expected the workload after a write that is still unanswered
 */
public record Observation(
    long annotations,
    long generation,
    long template,
    int replicas,
    long started,
    long rewrite,
    boolean pending,
    int reported,
    @Nullable Observation expected) {
  /** Describes no workload. */
  public static final Observation NONE = new Observation(0, 0, 0, 0, 0, 0, false, 0, null);

  /** Observes a stored workload. */
  public static Observation of(
      Workload workload, long started, long rewrite, boolean pending, RestartDecision reported) {
    Path place = requireNonNullElse(workload.template(), Path.ROOT);
    return new Observation(
        annotationsOf(workload.baseline(), workload.hash()),
        workload.copy().generation(),
        Fingerprint.ofTree(place.valueIn(workload.tree())).high(),
        workload.replicas(),
        started,
        rewrite,
        pending,
        reported.hashCode(),
        null);
  }

  /** This observation while a write is on its way, which may or may not land. */
  public Observation sending(
      Workload before, Map<String, Object> body, RestartCheck check, boolean pendingAfterwards) {
    Workload after = new Workload(before.copy(), body, before.manager());
    Observation next =
        new Observation(
            annotationsOf(after.baseline(), after.hash() == null ? before.hash() : after.hash()),
            before.copy().generation() + 1,
            0,
            Math.max(before.replicas(), after.replicas()),
            check.started(),
            check.rewrite(),
            pendingAfterwards,
            reported,
            null);
    return new Observation(
        annotations,
        generation,
        template,
        replicas,
        started,
        rewrite,
        pending || !check.reasons().isEmpty(),
        reported,
        next);
  }

  /** This observation, where pods are known to have started without the baseline saying so. */
  public Observation withPodsStarted() {
    return new Observation(annotations, -1, 0, replicas, started, rewrite, pending, reported, null);
  }

  /** Whether listeners have been told of this decision. */
  public boolean hasReported(RestartDecision decision) {
    return reported == decision.hashCode();
  }

  /** This or the expected observation, whichever has the workload's baseline and hash; or null. */
  @Nullable Observation matching(Workload workload) {
    if (annotations == annotationsOf(workload.baseline(), workload.hash())) {
      return this;
    }
    return expected == null ? null : expected.matching(workload);
  }

  /** Whether it was made from a write's plan, and not from its reply. */
  boolean isPrediction() {
    return template == 0;
  }

  /** A generation that was skipped may have been a scale-up, or a restart that was undone. */
  boolean podsMayHaveStartedIn(Workload workload) {
    Observation now = of(workload, started, rewrite, pending, RestartDecision.NONE);
    return now.replicas > replicas
        || (isPrediction()
            ? now.generation > generation
            : now.template != template || now.generation > generation + 1);
  }

  private static long annotationsOf(@Nullable String baseline, @Nullable String hash) {
    return Fingerprint.ofTree(Arrays.asList(baseline, hash)).high();
  }
}
