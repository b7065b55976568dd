package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.restart.RestartDecision;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload as the last call saw it. It is kept in memory only.
 *
 * @param annotations a fingerprint of the baseline and the hash
 * @param rewrite the number of the last {@link ConfigWrite} that the call knew of
 * @param second when its version was first seen, which follows each start of its pods
 * @param replicas how many pods it asked for
 * @param reported the hash code of the restart decision that listeners know
 * @param expected the workload after a write that is still unanswered
 */
public record LastSeenWorkload(
    long annotations,
    long rewrite,
    long version,
    long second,
    int replicas,
    int reported,
    @Nullable LastSeenWorkload expected) {
  /** Describes no workload. */
  public static final LastSeenWorkload NONE =
      new LastSeenWorkload(0, 0, 0, 0, Integer.MAX_VALUE, 0, null);

  /**
   * The observation that follows this one.
   *
   * @param now in milliseconds
   */
  public LastSeenWorkload next(
      Workload workload, long lastRewrite, long now, RestartDecision told) {
    long shown = workload.copy().version();
    return new LastSeenWorkload(
        annotationsOf(workload.annotation(), workload.hash()),
        lastRewrite,
        shown,
        shown == version ? second : now / 1000,
        workload.replicas(),
        told.hashCode(),
        null);
  }

  /** This observation while a write is on its way, which may or may not land. */
  public LastSeenWorkload sending(
      @Nullable String storedHash, Map<String, Object> body, long lastRewrite) {
    String hash = PodTemplates.hashOf(body);
    long after =
        annotationsOf(
            PodTemplates.annotation(body, RestartFormat.INPUTS), hash == null ? storedHash : hash);
    return new LastSeenWorkload(
        annotations,
        rewrite,
        version,
        second,
        replicas,
        reported,
        new LastSeenWorkload(after, lastRewrite, version, second, replicas, reported, null));
  }

  /**
   * What holds for a new object of the same name: only a write that is unanswered, and may have
   * created it.
   */
  public LastSeenWorkload ofSuccessor() {
    return expected == null ? NONE : new LastSeenWorkload(0, 0, 0, 0, NONE.replicas, 0, expected);
  }

  /** Kept as two numbers, since there is an observation for each workload. */
  WriteTime seen() {
    return new WriteTime(second, version);
  }

  /** Whether listeners have been told of this decision. */
  public boolean hasReported(RestartDecision decision) {
    return reported == decision.hashCode();
  }

  /** This or the expected observation, whichever has the workload's baseline and hash; or null. */
  @Nullable LastSeenWorkload matching(Workload workload) {
    if (annotations == annotationsOf(workload.annotation(), workload.hash())) {
      return this;
    }
    return expected == null ? null : expected.matching(workload);
  }

  private static long annotationsOf(@Nullable String baseline, @Nullable String hash) {
    return Fingerprint.ofTree(Arrays.asList(baseline, hash)).high();
  }
}
