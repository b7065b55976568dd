package dev.hygiene.random.histories;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.random.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks each write of a {@link DeletionRun} right after the server has stored it. It throws a
 * {@link Fault} if the write, or the garbage collector after it, deletes an object that is wanted,
 * that a pod needs, or that holds data.
 *
 * <p>For example, the user renames config-0 to config-1. Deleting config-0 is a fault while a pod
 * of the old template runs, and keeping it is a fault once the history has settled.
 */
final class DeletionReferee {
  private final DeletionCluster cluster;
  private final SimulatedControllers controllers;

  private final Tally tally;

  /** What the Secret held when the Deployment was created or last rolled. */
  private @Nullable Object rolledWith;

  /** The Deployment's first hash may come from an outdated copy of the Secret. */
  private boolean hasRolledSinceCreation;

  DeletionReferee(DeletionCluster cluster, SimulatedControllers controllers, Tally tally) {
    this.cluster = cluster;
    this.controllers = controllers;
    this.tally = tally;
  }

  /** Must be called after the operator has written the object. */
  void judge(TrackedObject object) {
    boolean existed = object.exists();
    boolean ownerless = existed && DeletionCluster.ownersOf(object).isEmpty();
    Object template = object.get("spec", "template");
    Set<String> needed = controllers.needed();
    object.refresh();
    cluster.log();
    if (existed && (!object.exists() || object.get("metadata", "deletionTimestamp") != null)) {
      judgeDeletion(object, needed, template);
    } else if (object.equals(cluster.web)
        && !Objects.equals(template, object.get("spec", "template"))) {
      judgeRoll(template);
    } else if (object.equals(cluster.job) && !existed && object.exists()) {
      judgeNewJob();
    } else if (object.equals(cluster.claim) && ownerless) {
      Fault.unless(
          List.of(), DeletionCluster.ownersOf(object), "The owners of a claim that had none");
    }
    for (TrackedObject garbage : controllers.garbage()) {
      // An object that was just created for a deleted owner holds no data, so it may be collected.
      if (existed || !garbage.equals(object)) {
        throw new Fault("The garbage collector deletes " + garbage.name());
      }
      controllers.collect(garbage);
    }
  }

  /**
   * Requires that the wanted children exist, and that the others are gone unless they hold data.
   */
  void requireSettled() {
    Set<String> wanted = wanted();
    String uid = String.valueOf(cluster.owner.get("metadata", "uid"));
    for (TrackedObject object : cluster.all) {
      boolean mayStay =
          holdsData(object)
              || !DeletionCluster.ownersOf(object).contains(uid)
              || (object.equals(cluster.database) && cluster.databaseClaim.exists());
      if (wanted.contains(object.name()) || !mayStay) {
        Fault.unless(
            wanted.contains(object.name()),
            object.exists(),
            "Whether " + object.name() + " exists");
      }
    }
    Fault.unless(
        wantedNames(),
        SimulatedControllers.namesIn(cluster.web.get("spec", "template")),
        "What the Deployment names");
    Fault.unless(
        true,
        runsWantedImage(cluster.job.get("spec", "template")),
        "Whether the Job is the wanted one");
    if (cluster.ordered) {
      requireLastChangesStored();
    }
    tally.judgedPod();
    Fault.unless(cluster.login.get("data"), rolledWith, "What the pods have read");
  }

  private void requireLastChangesStored() {
    Map<String, Object> spec = cluster.spec();
    Fault.unless(
        Map.of("key-" + spec.get("key"), "fast"),
        cluster.named("config", spec).get("data"),
        "The ConfigMap");
    Fault.unless(
        "app-" + spec.get("job"), cluster.named("route", spec).get("data", "to"), "The route");
    Fault.unless(
        spec.get("delay"),
        Objects.toString(cluster.web.get("spec", "minReadySeconds"), "0"),
        "The Deployment's minReadySeconds");
  }

  private void judgeNewJob() {
    if (runsWantedImage(cluster.job.get("spec", "template"))) {
      return;
    }
    // A request cannot have a precondition on another object, so the owner may be deleted between
    // the read that confirms it and the creation of the Job.
    if (cluster.isOwnerAlive()) {
      throw new Fault("A Job starts that the owner does not want");
    }
    tally.excused(Tally.Excuse.OWNER_JUST_DELETED);
  }

  private void judgeDeletion(TrackedObject object, Set<String> needed, @Nullable Object template) {
    String name = object.name();
    Fault.unless(false, holdsData(object), "Whether " + name + ", which holds data, is deleted");
    Fault.unless(
        false, needed.contains(name), "Whether " + name + " is deleted while a pod needs it");
    Fault.unless(
        true, cluster.isOwnerAlive(), "Whether the owner is alive when " + name + " is deleted");
    boolean replaced = object.equals(cluster.job) && !runsWantedImage(template);
    Fault.unless(
        false,
        wanted().contains(name) && !replaced,
        "Whether " + name + " is deleted while it is wanted");
  }

  private void judgeRoll(@Nullable Object before) {
    boolean secretChanged = !Objects.equals(rolledWith, cluster.login.get("data"));
    rolledWith = cluster.login.get("data");
    if (before == null) {
      hasRolledSinceCreation = false;
      return;
    }
    tally.judgedRoll();
    Fault.unless(true, cluster.isOwnerAlive(), "Whether the owner is alive at a roll");
    Fault.unless(false, DeletionRun.isPaused(cluster), "Whether a roll comes during a pause");
    Fault.unless(
        wantedNames(),
        SimulatedControllers.namesIn(cluster.web.get("spec", "template")),
        "What the pods roll to");
    if (!secretChanged && wantedNames().equals(SimulatedControllers.namesIn(before))) {
      if (hasRolledSinceCreation) {
        throw new Fault("The pods restart for no reason");
      }
      tally.excused(Tally.Excuse.FIRST_ROLL);
    }
    hasRolledSinceCreation = true;
  }

  private boolean holdsData(TrackedObject object) {
    return List.of(cluster.claim, cluster.databaseClaim, cluster.password, cluster.login)
        .contains(object);
  }

  private boolean runsWantedImage(@Nullable Object template) {
    return Json.write(template).contains("job:" + cluster.spec().get("job"));
  }

  private Set<String> wanted() {
    return cluster.childrenFor(cluster.spec()).stream()
        .map(child -> child.getMetadata().getName())
        .collect(toSet());
  }

  private List<String> wantedNames() {
    return cluster.namesWantedBy(cluster.spec());
  }
}
