package dev.hygiene.random.histories;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.random.Json;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges each write of a {@link DeletionRun} as it lands, and throws a {@link Fault} if something
 * that is wanted, needed or holds data is lost, by the write itself or by the garbage collector.
 */
final class LossReferee {
  private final Site site;
  private final Controllers controllers;

  private final Tally tally;

  /** What the Secret held when the Deployment was created or last rolled. */
  private @Nullable Object rolledWith;

  /** The Deployment's first hash may come from an outdated copy of the Secret. */
  private boolean hasRolledSinceCreation;

  LossReferee(Site site, Controllers controllers, Tally tally) {
    this.site = site;
    this.controllers = controllers;
    this.tally = tally;
  }

  /** To be called after the operator has written the object. */
  void judge(Watched object) {
    boolean existed = object.exists();
    boolean ownerless = existed && Site.ownersOf(object).isEmpty();
    Object template = object.get("spec", "template");
    Set<String> needed = controllers.needed();
    object.refresh();
    site.log();
    if (existed && (!object.exists() || object.get("metadata", "deletionTimestamp") != null)) {
      judgeDeletion(object, needed, template);
    } else if (object.equals(site.web)
        && !Objects.equals(template, object.get("spec", "template"))) {
      judgeRoll(template);
    } else if (object.equals(site.job) && !existed && object.exists()) {
      judgeNewJob();
    } else if (object.equals(site.claim) && ownerless) {
      Fault.unless(List.of(), Site.ownersOf(object), "The owners of a claim that had none");
    }
    for (Watched garbage : controllers.garbage()) {
      // What has just been created for an owner that is gone holds nothing yet.
      if (existed || !garbage.equals(object)) {
        throw new Fault("The garbage collector deletes " + garbage.name());
      }
      controllers.collect(garbage);
    }
  }

  /** Once all is settled, the owner has what it wants and the data that it once wanted. */
  void requireSettled() {
    Set<String> wanted = wanted();
    String uid = String.valueOf(site.owner.get("metadata", "uid"));
    for (Watched object : site.all) {
      boolean mayStay =
          holdsData(object)
              || !Site.ownersOf(object).contains(uid)
              || (object.equals(site.database) && site.databaseClaim.exists());
      if (wanted.contains(object.name()) || !mayStay) {
        Fault.unless(
            wanted.contains(object.name()),
            object.exists(),
            "Whether " + object.name() + " exists");
      }
    }
    Fault.unless(
        wantedNames(),
        Controllers.namesIn(site.web.get("spec", "template")),
        "What the Deployment names");
    Fault.unless(
        true,
        runsWantedImage(site.job.get("spec", "template")),
        "Whether the Job is the wanted one");
    tally.judgedPod();
    Fault.unless(site.login.get("data"), rolledWith, "What the pods have read");
  }

  private void judgeNewJob() {
    if (runsWantedImage(site.job.get("spec", "template"))) {
      return;
    }
    // A request cannot have a precondition on another object, so the owner may be deleted between
    // the read that confirms it and the creation of the Job.
    if (site.isOwnerAlive()) {
      throw new Fault("A Job starts that the owner does not want");
    }
    tally.excused(Tally.Excuse.OWNER_JUST_DELETED);
  }

  private void judgeDeletion(Watched object, Set<String> needed, @Nullable Object template) {
    String name = object.name();
    Fault.unless(false, holdsData(object), "Whether " + name + ", which holds data, is deleted");
    Fault.unless(
        false, needed.contains(name), "Whether " + name + " is deleted while a pod needs it");
    Fault.unless(
        true, site.isOwnerAlive(), "Whether the owner is alive when " + name + " is deleted");
    boolean replaced = object.equals(site.job) && !runsWantedImage(template);
    Fault.unless(
        false,
        wanted().contains(name) && !replaced,
        "Whether " + name + " is deleted while it is wanted");
  }

  private void judgeRoll(@Nullable Object before) {
    boolean secretChanged = !Objects.equals(rolledWith, site.login.get("data"));
    rolledWith = site.login.get("data");
    if (before == null) {
      hasRolledSinceCreation = false;
      return;
    }
    tally.judgedRoll();
    Fault.unless(true, site.isOwnerAlive(), "Whether the owner is alive at a roll");
    Fault.unless(false, DeletionRun.isPaused(site), "Whether a roll comes during a pause");
    Fault.unless(
        wantedNames(),
        Controllers.namesIn(site.web.get("spec", "template")),
        "What the pods roll to");
    if (!secretChanged && wantedNames().equals(Controllers.namesIn(before))) {
      if (hasRolledSinceCreation) {
        throw new Fault("The pods restart for no reason");
      }
      tally.excused(Tally.Excuse.FIRST_ROLL);
    }
    hasRolledSinceCreation = true;
  }

  private boolean holdsData(Watched object) {
    return List.of(site.claim, site.databaseClaim, site.password, site.login).contains(object);
  }

  private boolean runsWantedImage(@Nullable Object template) {
    return Json.write(template).contains("job:" + site.spec().get("job"));
  }

  private Set<String> wanted() {
    return site.childrenFor(site.spec()).stream()
        .map(child -> child.getMetadata().getName())
        .collect(toSet());
  }

  private List<String> wantedNames() {
    return List.of("account-" + site.spec().get("account"), "config-" + site.spec().get("config"));
  }
}
