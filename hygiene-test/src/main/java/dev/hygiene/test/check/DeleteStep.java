package dev.hygiene.test.check;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.Scenario;
import dev.hygiene.test.internal.Deletions;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.plane.Crds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The step {@code delete}: deletes the user's resources, lets the garbage collector do its work,
 * and looks at what is left.
 *
 * <p>For example, an operator makes a Deployment with an owner reference, a volume claim and a
 * ClusterRole. The Deployment is collected, and the claim may stay because it holds data. The
 * ClusterRole is a finding, unless the operator deletes it before it releases its finalizer.
 */
record DeleteStep(CheckContext context, Scenario scenario) {
  void run() {
    List<String> manifests = new ArrayList<>();
    List<String> resources = new ArrayList<>();
    for (Map<String, Object> manifest : context.editedManifests()) {
      // No controller would finish the deletion of a namespace.
      if (!Crds.isCrd(manifest) && !"Namespace".equals(manifest.get("kind"))) {
        (context.crdOf(manifest).isPresent() ? resources : manifests).add(ObjectNames.of(manifest));
      }
    }
    Set<Object> namespacedUids =
        scenario.objects().stream()
            .filter(object -> !namespaceOf(object).isEmpty())
            .map(object -> requireNonNullElse(Trees.get(object, "metadata", "uid"), ""))
            .collect(Collectors.toSet());
    List<String> others = resources.isEmpty() ? List.of() : presentAmong(manifests);
    // The other manifests go later, since an operator may need a Secret in order to clean up.
    if (!delete(resources.isEmpty() ? manifests : resources)) {
      return;
    }
    if (!leftBehind(namespacedUids).isEmpty()) {
      context.waitLonger(scenario);
    }
    List<String> kept = presentAmong(others);
    context.addFindingIfNew(
        "Other objects of the user went with the resource.",
        others.stream()
            .filter(name -> !kept.contains(name) && !context.settings.expectedDeletions.test(name))
            .map(name -> name + " was deleted")
            .toList(),
        Cures.USERS_OBJECTS);
    context.addFindingIfNew(
        "The resource is gone, and nothing would collect these children.",
        leftBehind(namespacedUids),
        Cures.LEFT_BEHIND);
    List<String> held =
        scenario.objects().stream()
            .filter(object -> !Deletions.finalizersOf(object).isEmpty())
            .map(ObjectNames::of)
            .filter(manifests::contains)
            .toList();
    if (!resources.isEmpty() && !held.isEmpty()) {
      delete(held);
    }
  }

  private List<String> presentAmong(List<String> names) {
    return scenario.objects().stream()
        .filter(Predicate.not(Deletions::isBeingDeleted))
        .map(ObjectNames::of)
        .filter(names::contains)
        .toList();
  }

  /** Deletes the objects, last one first. Returns whether all finalizers were released. */
  private boolean delete(List<String> objects) {
    List<String> reversed = new ArrayList<>(objects.stream().distinct().toList());
    Collections.reverse(reversed);
    scenario.delete(reversed.toArray(String[]::new));
    // An operator may wait for something outside, and look again only after a while.
    Duration patience = context.settings.timeLimit.dividedBy(3);
    long start = System.nanoTime();
    while (!heldByFinalizers().isEmpty() && System.nanoTime() - start < patience.toNanos()) {
      scenario.settle();
    }
    List<String> held = heldByFinalizers();
    context.addFindingIfNew("A finalizer stays after the deletion.", held, Cures.FINALIZER);
    return held.isEmpty();
  }

  /** A finalizer that the user's own manifest sets is for someone else to release. */
  private List<String> heldByFinalizers() {
    List<Object> usersOwn =
        context.editedManifests().stream()
            .flatMap(one -> Deletions.finalizersOf(one).stream())
            .toList();
    return scenario.objects().stream()
        .filter(Deletions::isBeingDeleted)
        .flatMap(
            object ->
                Deletions.finalizersOf(object).stream()
                    .filter(Predicate.not(usersOwn::contains))
                    .map(finalizer -> ObjectNames.of(object) + " is still held by " + finalizer))
        .toList();
  }

  private List<String> leftBehind(Set<Object> namespacedUids) {
    List<Map<String, Object>> objects = scenario.objects();
    List<String> going =
        objects.stream().filter(Deletions::isBeingDeleted).map(ObjectNames::of).toList();
    List<String> lines = new ArrayList<>();
    for (Map<String, Object> object : objects) {
      String name = ObjectNames.of(object);
      if (!context.review.hasCreated(name)
          || context.mayStay(object)
          || going.contains(name)
          || going.contains("Namespace/" + namespaceOf(object))
          || Trees.get(object, "spec", "ttlSecondsAfterFinished") != null) {
        continue;
      }
      List<Object> owners = Trees.list(Trees.get(object, "metadata", "ownerReferences"));
      if (owners.isEmpty()) {
        lines.add(name + " has no owner reference");
      } else if (namespaceOf(object).isEmpty()
          && owners.stream().anyMatch(owner -> namespacedUids.contains(Trees.get(owner, "uid")))) {
        lines.add(name + " is cluster-scoped, so its owner in a namespace does not count");
      }
    }
    return lines;
  }

  private static String namespaceOf(Map<String, Object> object) {
    return ClusterState.Key.of(object).namespace();
  }
}
