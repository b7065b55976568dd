package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.EarlierFiles;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.WriteTime;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@link RestartChecker} when containers started and when inputs were written. That takes the
 * workload's pods and the stored ConfigMaps and Secrets, which most checks do not need. So a
 * question whose data has not been fetched is answered as if there were none, and {@link #need}
 * then tells the caller to fetch it and repeat the check.
 *
 * <p>For example, a Deployment from 9:00 has no baseline, and someone edited its ConfigMap at
 * 10:00. The first check needs the stored ConfigMap. The second finds the edit in its
 * managedFields, and needs the pods. The third finds a container that started at 9:00, so the pods
 * roll.
 */
final class PodEvidence {
  /**
   * Whether any container started in a span of time. Later constants argue more strongly for a
   * roll.
   */
  enum Answer {
    /** There are pods, and none of their containers started in the span. */
    NONE_STARTED,
    NO_PODS,
    /** The operator may not list pods. */
    FORBIDDEN,
    SOME_STARTED
  }

  private final RestartInputs inputs;
  private final Workload workload;
  private final RestartChecker.Facts facts;
  private boolean needsInputs;
  private boolean needsPods;

  PodEvidence(RestartInputs inputs, Workload workload, RestartChecker.Facts facts) {
    this.inputs = inputs;
    this.workload = workload;
    this.facts = facts;
  }

  RestartCheck.@Nullable Need need() {
    if (needsInputs) {
      return RestartCheck.Need.INPUTS;
    }
    return needsPods ? RestartCheck.Need.PODS : null;
  }

  RunningPods pods() {
    if (facts.replacement() == PodReplacement.NOT_NEEDED) {
      return RunningPods.NONE;
    }
    needsPods |= facts.pods() == null;
    RunningPods pods = requireNonNullElse(facts.pods(), RunningPods.NONE);
    // No pod of an adopted workload has a restart hash that tells old pods from new ones. If the
    // operator's earlier version has begun a roll, its checksum annotation does.
    if (workload.isAdoption()
        && facts.replacement() == PodReplacement.AUTOMATIC
        && RolloutStatus.isReplacingPods(workload.copy())) {
      pods = pods.withAnnotationsOf(requireNonNull(workload.template()).valueIn(workload.tree()));
    }
    return pods.forbidden() && !workload.mayHavePods() ? RunningPods.NONE : pods;
  }

  /** Whether a container that reads the input has started in the span. */
  Answer startsIn(String name, RunningPods.Span span) {
    RunningPods pods = pods();
    if (pods.pods().isEmpty()) {
      return pods.forbidden() ? Answer.FORBIDDEN : Answer.NO_PODS;
    }
    return pods.anyStartedIn(span, inputs.sources().get(name), workload.hash())
        ? Answer.SOME_STARTED
        : Answer.NONE_STARTED;
  }

  /** The answer that argues most strongly for a roll, where each input has a span of its own. */
  Answer startsInAny(Set<String> names, Function<String, RunningPods.Span> span) {
    return names.stream()
        .map(name -> startsIn(name, span.apply(name)))
        .max(Comparator.naturalOrder())
        .orElse(Answer.NONE_STARTED);
  }

  /**
   * The managedFields entries that own the input's keys; null unless the input is a ConfigMap or
   * Secret that exists and has been fetched.
   */
  @Nullable DataWriters writersOf(String name) {
    if (!inputs.sources().containsKey(name)) {
      return null;
    }
    Map<String, Copy> stored = facts.history().stored();
    needsInputs |= stored == null;
    Copy object = stored == null ? null : stored.get(name);
    return object == null ? null : DataWriters.of(object, inputs.keysOf(name)::contains);
  }

  /**
   * The span up to the input's last write. It is all of time if the stored object is unknown, or
   * differs from the input that was hashed.
   */
  RunningPods.Span beforePresentValue(String name) {
    DataWriters writers = writersOf(name);
    return writers != null
            && facts.history().before(write -> false, inputs, facts.isOurs()).get(name)
                instanceof EarlierFiles.Known files
            && inputs.matchesFiles(name, files)
        ? before(writers)
        : RunningPods.Span.until(Long.MAX_VALUE);
  }

  /** The span up to the last write of these entries. */
  static RunningPods.Span before(DataWriters writers) {
    return writers.last() == writers.created()
        ? new RunningPods.Span(
            WriteTime.BEGINNING, new WriteTime(writers.created(), writers.object().version()), true)
        : RunningPods.Span.until(writers.last());
  }
}
