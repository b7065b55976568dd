package dev.hygiene.core.internal.restart;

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
 * Answers questions about the past of a workload's inputs, from its pods and from the stored
 * ConfigMaps and Secrets. Where those have not been fetched, it notes that they are needed, and
 * answers as if there were none.
 */
final class PodEvidence {
  /** What the pods say of a span. The later in this list, the graver. */
  enum Answer {
    /** No container has started in it. */
    NONE_STARTED,
    NO_PODS,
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
    return pods.forbidden() && !workload.mayHavePods() ? RunningPods.NONE : pods;
  }

  /** Whether a container that reads the input has started in the span. */
  Answer ask(String name, RunningPods.Span span) {
    RunningPods pods = pods();
    if (pods.pods().isEmpty()) {
      return pods.forbidden() ? Answer.FORBIDDEN : Answer.NO_PODS;
    }
    return pods.anyStartedIn(span, inputs.sources().get(name), workload.hash())
        ? Answer.SOME_STARTED
        : Answer.NONE_STARTED;
  }

  /** The gravest answer for any of these inputs. */
  Answer askAll(Set<String> names, Function<String, RunningPods.Span> span) {
    return names.stream()
        .map(name -> ask(name, span.apply(name)))
        .max(Comparator.naturalOrder())
        .orElse(Answer.NONE_STARTED);
  }

  /**
   * The writers of the keys that an input has; null unless the input is a stored ConfigMap or
   * Secret.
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

  /** The time before an input held what it does now; all time, if nothing tells. */
  RunningPods.Span beforePresentValue(String name) {
    DataWriters writers = writersOf(name);
    return writers != null
            && facts.history().before(rewrite -> false, inputs, facts.isOurs()).get(name)
                instanceof EarlierFiles.Known files
            && inputs.isAsIn(name, files)
        ? before(writers)
        : RunningPods.Span.until(Long.MAX_VALUE);
  }

  /** The time before their last write. */
  static RunningPods.Span before(DataWriters writers) {
    return writers.last() == writers.created()
        ? new RunningPods.Span(
            WriteTime.BEGINNING, new WriteTime(writers.created(), writers.object().version()), true)
        : RunningPods.Span.until(writers.last());
  }
}
