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
 * The pods of a workload, as one list has shown them. A container reads its inputs when it starts,
 * so its start time tells which values it has.
 *
 * @param pods whole trees, without those that have ended or are ending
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
   * The time in which an input may have held something else than it does now.
   *
   * @param until its end, whose second is in it
   * @param created whether it ends with the object's creation. A pod that has waited for the object
   *     starts in that very second, and no volume can show an earlier value
   */
  record Span(WriteTime from, WriteTime until, boolean created) {
    static Span since(WriteTime from) {
      return new Span(from, new WriteTime(Long.MAX_VALUE, 0), false);
    }

    static Span until(long second) {
      return new Span(WriteTime.BEGINNING, new WriteTime(second, 0), false);
    }

    /**
     * Whether a container may have read the input in it.
     *
     * @param earliest the first second whose value it can have got
     */
    boolean holds(WriteTime start, long earliest) {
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
   * Those of the listed pods that are the workload's. What lies between the two, such as a
   * ReplicaSet, is named after it.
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

  /** Whether any pod has another restart hash. */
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
      if (span.holds(new WriteTime(start, version), earliest)) {
        return true;
      }
    }
    return false;
  }

  /**
   * 0 if it has yet to read its inputs. One that is being created may be reading them this moment.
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
    // What an init container has made of its inputs stays after it has ended.
    return Math.max(
        WriteTime.secondOf(Trees.get(state, "running", "startedAt")),
        WriteTime.secondOf(Trees.get(state, "terminated", "startedAt")));
  }

  @Override
  public String toString() {
    return "RunningPods";
  }
}
