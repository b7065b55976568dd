package dev.hygiene.test;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.test.internal.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the rollouts of a step, and the changes that led to each.
 *
 * <p>The server does not record why an operator wrote. The suspects are the changes since the
 * workload last rolled: to anything that its pods name, and by anyone but the operator to any other
 * object. If the template's new value is found in some of them, only those remain.
 *
 * <p>For example, a sync labels a Widget and a Secret, and then an annotation of the Deployment's
 * template changes to {@code 812}. That is the Secret's new resourceVersion, so the label on the
 * Secret is the cause.
 */
final class RolloutFinder {
  private static final Path STATUS = Path.of("status");
  private static final int MIN_COPIED_LENGTH = 8;

  private final GitOpsRepository repository;
  private final List<Long> starts = new ArrayList<>();

  /** The deletions of workloads that were no outage, so that a successor may be a rollout. */
  private final Map<Address, Revision> deletions = new HashMap<>();

  RolloutFinder(GitOpsRepository repository) {
    this.repository = repository;
  }

  void operatorStarts(long afterVersion) {
    starts.add(afterVersion);
  }

  /** The rollouts of one step. Call it once for each step, in order. */
  List<Activity.Rollout> rolloutsIn(
      List<Revision> revisions,
      List<Traffic.Write> writes,
      List<Activity.Outage> outages,
      Predicate<Revision> isByOperator) {
    List<Activity.Rollout> rollouts = new ArrayList<>();
    Map<Address, Long> lastRoll = new HashMap<>();
    for (Revision revision : revisions) {
      Optional<Workload> workload =
          repository.workloadOf(revision).filter(Workload::keepsPodsRunning);
      if (workload.isEmpty()) {
        continue;
      }
      List<Difference> edits =
          revision.edits().stream()
              .filter(edit -> workload.get().template().covers(edit.path()))
              .toList();
      if (revision.deletes()
          && outages.stream().noneMatch(outage -> outage.object().equals(revision.label()))) {
        deletions.put(revision.address(), revision);
      } else if (!edits.isEmpty() || replacesPodsOfPredecessor(revision, workload.get())) {
        long since = lastRoll.getOrDefault(revision.address(), -1L);
        List<Revision> suspects =
            revisions.stream()
                .filter(other -> since < other.version() && other.version() < revision.version())
                .filter(other -> isSuspect(other, revision, workload.get(), isByOperator))
                .toList();
        rollouts.add(
            new Activity.Rollout(
                revision.label(),
                edits.isEmpty()
                    ? "deleted and created again"
                    : Text.list(edits.stream().map(Difference::path).toList(), ", "),
                causesAmong(suspects, edits),
                starts.stream().anyMatch(start -> since <= start && start < revision.version())));
        lastRoll.put(revision.address(), revision.version());
      }
    }
    starts.clear();
    writes.stream()
        .filter(RolloutFinder::deletesOrEvictsPod)
        .map(write -> "Pod/" + write.address().name())
        .forEach(pod -> rollouts.add(new Activity.Rollout(pod, "deleted", List.of(), false)));
    return rollouts;
  }

  /** A successor adopts orphaned pods, and keeps them if its template is theirs. */
  private boolean replacesPodsOfPredecessor(Revision revision, Workload workload) {
    Revision deletion = revision.before() == null ? deletions.remove(revision.address()) : null;
    Path template = workload.template();
    return deletion != null
        && !(deletion.orphans()
            && Objects.equals(
                template.valueIn(deletion.object()), template.valueIn(workload.object())));
  }

  private boolean isSuspect(
      Revision other, Revision roll, Workload workload, Predicate<Revision> isByOperator) {
    boolean named =
        workload.references().stream()
            .map(Workload.Reference::label)
            .anyMatch(other.label()::equals);
    // A test's own edit of a resource looks like the operator's if that writes the status too.
    boolean editsResource = repository.isResource(other.address()) && other.changesSpec();
    return !other.address().equals(roll.address())
        && (named || editsResource || !isByOperator.test(other));
  }

  /** A tool puts the same label on all objects, and then the user's resource is the source. */
  private List<Activity.Change> causesAmong(List<Revision> suspects, List<Difference> roll) {
    Stream<Revision> resources =
        suspects.stream().filter(one -> repository.isResource(one.address()));
    return Stream.of(
            resources.flatMap(suspect -> changesThatShowIn(roll, suspect)),
            suspects.stream().flatMap(suspect -> changesThatShowIn(roll, suspect)),
            suspects.stream().flatMap(RolloutFinder::changesOf))
        .map(changes -> changes.distinct().toList())
        .filter(changes -> !changes.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** The suspect's changes whose value, or whose resourceVersion, the template has taken over. */
  private static Stream<Activity.Change> changesThatShowIn(
      List<Difference> roll, Revision suspect) {
    String version = String.valueOf(suspect.version());
    if (roll.stream().anyMatch(edit -> version.equals(edit.desired()))) {
      return changesOf(suspect);
    }
    return suspect.edits().stream()
        .filter(edit -> !STATUS.covers(edit.path()))
        .filter(edit -> roll.stream().anyMatch(copy -> isCopy(copy, edit)))
        .map(edit -> suspect.changeOf(suspect.writer(), edit));
  }

  /** Under another name, only a text that is too long for a coincidence counts as copied. */
  private static boolean isCopy(Difference copy, Difference edit) {
    return (copy.path().name().equals(edit.path().name())
            || (edit.desired() instanceof String text && text.length() >= MIN_COPIED_LENGTH))
        && Objects.equals(copy.desired(), edit.desired());
  }

  private static Stream<Activity.Change> changesOf(Revision suspect) {
    return suspect.changes().stream().filter(change -> !change.path().startsWith(".status"));
  }

  private static boolean deletesOrEvictsPod(Traffic.Write write) {
    return write.succeeded()
        && write.address().resource().equals("/pods")
        && (write.request().method().equals("DELETE")
            || write.target().subresource().equals("eviction"));
  }
}
