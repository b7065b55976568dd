package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.Trees;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a Job with {@code ttlSecondsAfterFinished}. The cluster deletes such a Job some
 * time after it ends, and applying it again would run it again.
 *
 * <p>{@link #toString} is its stored form, an item of {@link OwnerRecord#ofJobs}. Release 0.3 first
 * stored it. Fixture: {@code 0.3.0/finished-job}.
 *
 * @param job its namespace and name
 * @param desired the digest of the desired state that it ran
 * @param expiry the earliest epoch second at which the cluster may have deleted it for its time to
 *     live
 */
public record JobRun(String job, String desired, State state, long expiry) {
  private static final Pattern ITEM =
      Pattern.compile("([^=]+)=([0-9a-f]+):(RUNNING|COMPLETE|FAILED):(\\d{1,18})");

  /** The operator's clock may be behind that of the controller which deletes the Job. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /** How a Job was last seen. */
  public enum State {
    RUNNING,
    COMPLETE,
    FAILED
  }

  /**
   * Parses the items of a record, keyed by the Job's namespace and name. Malformed items are
   * skipped.
   */
  public static Map<String, JobRun> in(Set<String> items) {
    Map<String, JobRun> runs = new HashMap<>();
    items.stream()
        .map(ITEM::matcher)
        .filter(Matcher::matches)
        .forEach(
            item ->
                runs.put(
                    item.group(1),
                    new JobRun(
                        item.group(1),
                        item.group(2),
                        State.valueOf(item.group(3)),
                        Long.parseLong(item.group(4)))));
    return runs;
  }

  /** The run that a stored Job shows; null if it has no time to live. */
  public static @Nullable JobRun of(String job, String desired, Copy live, Instant now) {
    Map<String, Object> tree = live.content(true);
    if (!(Trees.get(tree, "spec", "ttlSecondsAfterFinished") instanceof Number ttl)) {
      return null;
    }
    for (Object condition : Trees.list(Trees.get(tree, "status", "conditions"))) {
      Object type = Trees.get(condition, "type");
      if ("True".equals(Trees.get(condition, "status"))
          && ("Complete".equals(type) || "Failed".equals(type))) {
        long expiry =
            Trees.get(condition, "lastTransitionTime") instanceof String end
                ? Instant.parse(end).minus(CLOCK_SKEW).getEpochSecond() + ttl.longValue()
                : 0;
        State state = "Complete".equals(type) ? State.COMPLETE : State.FAILED;
        return new JobRun(job, desired, state, Math.max(0, expiry));
      }
    }
    return new JobRun(job, desired, State.RUNNING, now.getEpochSecond() + ttl.longValue());
  }

  /** Whether the Job, which no longer exists, has run this desired state and then expired. */
  public boolean hasExpired(String wanted, Instant now) {
    return isOf(wanted) && now.getEpochSecond() >= expiry;
  }

  /**
   * Whether the Job ran this desired state. A digest has a suffix for the Job's inputs only while
   * they are hashed. Starting or ceasing to hash them is no reason to run again, so a prefix
   * matches.
   */
  public boolean isOf(String wanted) {
    return desired.startsWith(wanted) || wanted.startsWith(desired);
  }

  /**
   * This run after someone has deleted the Job before it ended. It never expires, so the Job runs
   * again.
   */
  public JobRun aborted() {
    return new JobRun(job, desired, State.RUNNING, Instant.MAX.getEpochSecond());
  }

  /**
   * Whether the stored item must be updated. The expiry of a running Job is ignored, since it moves
   * with the clock.
   */
  public boolean differsFrom(@Nullable JobRun recorded) {
    return recorded == null
        || !desired.equals(recorded.desired)
        || state != recorded.state
        || (state != State.RUNNING && expiry != recorded.expiry);
  }

  @Override
  public String toString() {
    return job + "=" + desired + ":" + state + ":" + expiry;
  }
}
