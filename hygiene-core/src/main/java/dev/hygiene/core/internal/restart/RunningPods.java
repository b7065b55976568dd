package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods of a workload, from one list request. A container reads its inputs when it starts, so
 * its start time tells which values it has.
 *
 * @param pods their whole trees, without the pods that have terminated or are being deleted
 * @param forbidden whether the operator may not list them
 */
public record RunningPods(List<Map<String, Object>> pods, boolean forbidden) {
  /** No pod was found, or none can be looked for. */
  public static final RunningPods NONE = new RunningPods(List.of(), false);

  /** The answer to an operator that may not list pods. */
  public static final RunningPods FORBIDDEN = new RunningPods(List.of(), true);

  /** The kubelet takes up to a minute or two to bring a change into a mounted volume. */
  private static final long VOLUME_LAG_SECONDS = 120;

  /**
   * A span of time in which an input may have had another value than it has now.
   *
   * @param until its end, inclusive of that second
   * @param created whether it ends with the creation of the input's object. A pod that was waiting
   *     for the object often starts in that same second, and no volume can show an earlier value
   */
  record Span(WriteTime from, WriteTime until, boolean created) {
    static Span since(WriteTime from) {
      return new Span(from, new WriteTime(Long.MAX_VALUE, 0), false);
    }

    static Span until(long second) {
      return new Span(WriteTime.BEGINNING, new WriteTime(second, 0), false);
    }

    /**
     * Whether a container that started at this time may have read the input during the span.
     *
     * @param earliest the oldest second whose value it may have read, since volumes are updated
     *     late
     */
    boolean includes(WriteTime start, long earliest) {
      return !from.isAfter(start) && (created ? until.isAfter(start) : earliest <= until.second());
    }
  }

  /** The label selector that finds the workload's pods, and perhaps more; empty if it has none. */
  public static String selectorOf(Workload workload) {
    Object selector = Trees.get(workload.tree(), "spec", "selector");
    Object template = requireNonNullElse(workload.template(), Path.ROOT).valueIn(workload.tree());
    return Stream.of(
            Trees.get(selector, "matchLabels"), selector, Trees.get(template, "metadata", "labels"))
        .map(Trees::map)
        .filter(
            labels ->
                !labels.isEmpty() && labels.values().stream().allMatch(String.class::isInstance))
        .findFirst()
        .map(
            labels ->
                labels.entrySet().stream()
                    .map(label -> label.getKey() + "=" + label.getValue())
                    .collect(Collectors.joining(",")))
        .orElse("");
  }

  /**
   * Picks the workload's pods from those that its selector matches. A pod is left out if its
   * controller is neither the workload nor an object that is named after it, as a ReplicaSet is.
   */
  public static RunningPods of(ObjectRef workload, List<Object> listed) {
    Predicate<Object> foreign =
        owner ->
            Boolean.TRUE.equals(Trees.get(owner, "controller"))
                && !(workload.kind().equals(Trees.get(owner, "kind"))
                    ? workload.name().equals(Trees.get(owner, "name"))
                    : String.valueOf(Trees.get(owner, "name"))
                        .matches(Pattern.quote(workload.name()) + "(-[^-]+)?"));
    return new RunningPods(
        listed.stream()
            .map(Trees::map)
            .filter(
                pod ->
                    Trees.list(Trees.get(pod, "metadata", "ownerReferences")).stream()
                        .noneMatch(foreign))
            .filter(pod -> Trees.get(pod, "metadata", "deletionTimestamp") == null)
            .filter(
                pod ->
                    !Set.of("Succeeded", "Failed")
                        .contains(String.valueOf(Trees.get(pod, "status", "phase"))))
            .toList(),
        false);
  }

  /** Only the pods that have all the annotations of this template. */
  RunningPods withAnnotationsOf(@Nullable Object template) {
    var wanted = annotationsOf(template).entrySet();
    return new RunningPods(
        pods.stream().filter(pod -> annotationsOf(pod).entrySet().containsAll(wanted)).toList(),
        forbidden);
  }

  private static Map<String, Object> annotationsOf(@Nullable Object object) {
    return Trees.map(Trees.get(object, "metadata", "annotations"));
  }

  /** Whether any pod lacks this restart hash. */
  boolean anyWithout(@Nullable String hash) {
    return pods.stream().anyMatch(pod -> !Objects.equals(hash, PodTemplates.hashOf(pod)));
  }

  /**
   * Whether a container that reads the source has started in the span. Only pods with this hash
   * count, since the others are being replaced.
   *
   * @param source null for an input that any container may read
   */
  boolean anyStartedIn(Span span, @Nullable Source source, @Nullable String hash) {
    return pods.stream()
        .filter(pod -> Objects.equals(hash, PodTemplates.hashOf(pod)))
        .anyMatch(pod -> startedIn(span, source, pod));
  }

  private static boolean startedIn(Span span, @Nullable Source source, Map<String, Object> pod) {
    Object spec = pod.get("spec");
    References.Reference input =
        source == null ? null : new References.Reference(source.kind(), source.name());
    boolean referenced =
        References.in(spec, References.containersOf(spec), false).containsKey(input);
    long version =
        Copy.versionOf(Objects.toString(Trees.get(pod, "metadata", "resourceVersion"), ""));
    long created = WriteTime.secondOf(Trees.get(pod, "metadata", "creationTimestamp"));
    for (Object container : References.containersOf(spec)) {
      References.Use use = References.in(spec, List.of(container), false).get(input);
      long start = startOf(pod, Trees.get(container, "name"));
      if (start == 0 || (referenced && use == null)) {
        continue;
      }
      long earliest =
          use != null && use.mounted()
              ? Math.min(start, Math.max(created, start - VOLUME_LAG_SECONDS))
              : start;
      if (span.includes(new WriteTime(start, version), earliest)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The epoch second at which the container started; 0 if it has not. A container that is being
   * created may be reading its inputs right now, so it counts as later than any change.
   */
  private static long startOf(Map<String, Object> pod, @Nullable Object container) {
    Object state =
        Stream.of("initContainerStatuses", "containerStatuses")
            .flatMap(list -> Trees.list(Trees.get(pod, "status", list)).stream())
            .filter(status -> Objects.equals(container, Trees.get(status, "name")))
            .map(status -> Trees.map(Trees.get(status, "state")))
            .findFirst()
            .orElse(Map.of());
    if ("ContainerCreating".equals(Trees.get(state, "waiting", "reason"))) {
      return Long.MAX_VALUE;
    }
    // A terminated container counts, because what an init container made from its inputs remains.
    return Math.max(
        WriteTime.secondOf(Trees.get(state, "running", "startedAt")),
        WriteTime.secondOf(Trees.get(state, "terminated", "startedAt")));
  }

  @Override
  public String toString() {
    return "RunningPods";
  }
}
