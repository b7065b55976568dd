package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.FingerprintBuilder;
import dev.hygiene.core.restart.RestartDecision;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload as the last call saw it. One of these is kept in memory for each workload, so it holds
 * only numbers.
 *
 * @param annotations a fingerprint of the baseline and the restart hash
 * @param lastConfigWrite the number of the last {@link ConfigWrite} that the call knew of
 * @param second when this resourceVersion was first seen, in epoch seconds. A pod that starts
 *     changes the workload's status, and so its resourceVersion
 * @param replicas how many pods it asked for
 * @param reported the hash code of the restart decision that listeners were last told
 * @param upToDateWith a fingerprint of the inputs that all its pods were found to have read; 0 if
 *     that is not known
 * @param expected what the workload will be if a write that is still unanswered has been stored
 */
public record LastSeenWorkload(
    long annotations,
    long lastConfigWrite,
    long version,
    long second,
    int replicas,
    int reported,
    long upToDateWith,
    @Nullable LastSeenWorkload expected) {
  /** For an object that has not been seen, or has no pods. */
  public static final LastSeenWorkload NONE =
      new LastSeenWorkload(0, 0, 0, 0, Integer.MAX_VALUE, 0, 0, null);

  /**
   * What to remember after a call has seen this workload.
   *
   * @param now in milliseconds
   */
  public LastSeenWorkload next(
      Workload workload, long lastConfigWrite, long now, RestartDecision decision) {
    long liveVersion = workload.copy().version();
    return new LastSeenWorkload(
        annotationsOf(workload.annotation(), workload.hash()),
        lastConfigWrite,
        liveVersion,
        liveVersion == version ? second : now / 1000,
        workload.replicas(),
        decision.hashCode(),
        0,
        null);
  }

  /**
   * A copy which records that a restart check found no pod in need of a restart for these inputs.
   */
  public LastSeenWorkload upToDateWith(RestartInputs inputs) {
    return new LastSeenWorkload(
        annotations,
        lastConfigWrite,
        version,
        second,
        replicas,
        reported,
        inputs.fingerprint().high(),
        null);
  }

  /**
   * Whether the restart check can be skipped: the last one found all pods up to date, the workload
   * and the inputs are the same as then, and we have written no input since.
   */
  public boolean isUpToDate(long liveVersion, RestartInputs inputs, InputHistory history) {
    return version == liveVersion
        && upToDateWith == inputs.fingerprint().high()
        && history.lastNumber() <= lastConfigWrite;
  }

  /**
   * What to remember while a write is on its way. If its reply is lost, it may or may not have been
   * stored.
   */
  public LastSeenWorkload sending(
      @Nullable String storedHash, Map<String, Object> body, long lastConfigWrite) {
    String hash = PodTemplates.hashOf(body);
    long after =
        annotationsOf(
            PodTemplates.annotation(body, RestartFormat.INPUTS), hash == null ? storedHash : hash);
    return new LastSeenWorkload(
        annotations,
        lastConfigWrite,
        version,
        second,
        replicas,
        reported,
        0,
        new LastSeenWorkload(after, lastConfigWrite, version, second, replicas, reported, 0, null));
  }

  /**
   * What carries over to a new object of the same name: only an unanswered write, which may have
   * created it.
   */
  public LastSeenWorkload ofSuccessor() {
    return expected == null
        ? NONE
        : new LastSeenWorkload(0, 0, 0, 0, NONE.replicas, 0, 0, expected);
  }

  WriteTime seen() {
    return new WriteTime(second, version);
  }

  /** Whether listeners have been told of this decision. */
  public boolean hasReported(RestartDecision decision) {
    return reported == decision.hashCode();
  }

  /**
   * This or the expected state, whichever has the workload's baseline and hash; null if neither
   * has.
   */
  @Nullable LastSeenWorkload matching(Workload workload) {
    if (annotations == annotationsOf(workload.annotation(), workload.hash())) {
      return this;
    }
    return expected == null ? null : expected.matching(workload);
  }

  private static long annotationsOf(@Nullable String baseline, @Nullable String hash) {
    return FingerprintBuilder.begin().addTree(baseline).addTree(hash).build().high();
  }
}
