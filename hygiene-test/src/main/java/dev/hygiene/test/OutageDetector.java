package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Deletions;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.Retention;
import dev.hygiene.test.internal.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the deletions that do harm: of a workload, of an object that holds data, and of an object
 * that running pods need. It replays the revisions in the order in which the server stored them, to
 * know what was running at each deletion.
 *
 * <p>For example, an operator points a Deployment from {@code ConfigMap/v1} to {@code
 * ConfigMap/v2}, and deletes {@code v1}. That is an outage until the Deployment's status shows that
 * no old pod is left, because an old pod could not start again.
 */
final class OutageDetector {
  private static final String EXPECTED = "hygiene.dev/expect-deletion";

  /** A deletion, and the workloads that needed the object at that moment. */
  private record Deletion(Revision revision, List<Address> neededBy) {}

  private final GitOpsRepository repository;
  private final Map<Address, Map<String, Object>> objects = new HashMap<>();

  /**
   * For each running workload, what its pods need: those of the stored template, and older ones.
   */
  private final Map<Address, Set<String>> needs = new HashMap<>();

  OutageDetector(GitOpsRepository repository) {
    this.repository = repository;
  }

  /**
   * The outages of one step. Call it once for each step, in order.
   *
   * @param isBlamed whether the operator is responsible for a deletion
   */
  List<Activity.Outage> outagesIn(List<Revision> revisions, Predicate<Revision> isBlamed) {
    List<Deletion> deletions = new ArrayList<>();
    boolean resourceWasDeleted = false;
    for (Revision revision : revisions) {
      objects.compute(revision.address(), (address, earlier) -> revision.after());
      updateNeeds(revision);
      if (revision.deletes() && isBlamed.test(revision)) {
        if (!isCleanUp(revision, resourceWasDeleted) && !isExpected(revision)) {
          deletions.add(new Deletion(revision, workloadsThatNeed(revision)));
        }
      } else if (revision.after() == null && repository.isResource(revision.address())) {
        resourceWasDeleted = true;
      }
    }
    return deletions.stream().flatMap(deletion -> outageOf(deletion).stream()).toList();
  }

  private Optional<Activity.Outage> outageOf(Deletion deletion) {
    Revision revision = deletion.revision();
    String what = exists(revision.address()) ? "deleted and created again" : "deleted";
    // If the workload has gone too, its own deletion is the outage.
    List<String> users =
        deletion.neededBy().stream()
            .filter(this::exists)
            .map(address -> ObjectNames.of(objects.get(address)))
            .sorted()
            .toList();
    if (Retention.holdsData(revision.object())) {
      what += ", with its data";
    } else if (!users.isEmpty()) {
      what += " while the pods of " + String.join(" and ", users) + " needed it";
    } else if (repository.workloadOf(revision).filter(Workload::keepsPodsRunning).isEmpty()
        || (revision.orphans() && exists(revision.address()))) {
      return Optional.empty();
    }
    return Optional.of(new Activity.Outage(revision.label(), what));
  }

  private static boolean isExpected(Revision deletion) {
    return "true".equals(Trees.get(deletion.object(), "metadata", "annotations", EXPECTED));
  }

  /** Whether the user has deleted a resource, and the object is a child of no other. */
  private boolean isCleanUp(Revision deletion, boolean resourceWasDeleted) {
    List<String> owners = Revision.ownerUidsOf(deletion.object());
    return repository.manifest(deletion.address()) == null
        && (resourceWasDeleted
            || objects.keySet().stream()
                .anyMatch(address -> repository.isResource(address) && !exists(address)))
        && objects.values().stream()
            .filter(object -> !Deletions.isBeingDeleted(object))
            .map(Revision::uidOf)
            .noneMatch(owners::contains);
  }

  private boolean exists(Address address) {
    return objects.containsKey(address) && !Deletions.isBeingDeleted(objects.get(address));
  }

  private List<Address> workloadsThatNeed(Revision deletion) {
    String namespace = deletion.address().namespace();
    return needs.entrySet().stream()
        .filter(workload -> namespace.isEmpty() || namespace.equals(workload.getKey().namespace()))
        .filter(workload -> workload.getValue().contains(deletion.label()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private void updateNeeds(Revision revision) {
    Optional<Workload> workload = repository.workloadOf(revision).filter(Workload::isRunning);
    if (revision.after() == null || workload.isEmpty()) {
      needs.remove(revision.address());
      return;
    }
    Set<String> needed =
        workload.get().references().stream()
            .filter(reference -> !reference.optional())
            .map(Workload.Reference::label)
            .collect(Collectors.toCollection(HashSet::new));
    if (mayHaveOldPods(revision.object())) {
      needed.addAll(needs.getOrDefault(revision.address(), Set.of()));
    }
    needs.put(revision.address(), needed);
  }

  /** A workload whose controller has not counted any pod has no old ones. */
  private static boolean mayHaveOldPods(Map<String, Object> workload) {
    Object status = workload.get("status");
    long all = count(status, "replicas") + count(status, "currentNumberScheduled");
    long updated = count(status, "updatedReplicas") + count(status, "updatedNumberScheduled");
    return all > 0
        && Trees.get(status, "observedGeneration") instanceof Long observed
        && (all > updated
            || !Objects.equals(observed, Trees.get(workload, "metadata", "generation")));
  }

  private static long count(@Nullable Object status, String field) {
    return Trees.get(status, field) instanceof Long count ? count : 0;
  }
}
