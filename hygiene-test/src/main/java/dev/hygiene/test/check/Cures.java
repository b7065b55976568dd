package dev.hygiene.test.check;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.test.Activity;
import java.util.List;

/** The advice that each kind of finding prints as its likely cure. */
final class Cures {
  static final String FAILURE =
      "Mend what the operator's output or status names. If it needs more objects, such as a Secret, add them to the manifests.";
  static final String ERRORS =
      FAILURE + " If these lines are harmless, match them with --ignore-errors.";
  static final String STAMPS =
      "Copy only the labels and annotations that children need, and never those of a deployment tool.";
  static final String ALTERATIONS =
      "Keep defaults in memory. Patch only status, finalizers and your own metadata, and never delete the user's object or send it back whole.";
  static final String USERS_OBJECTS =
      "Delete only what the operator has created, and put no owner reference on the user's objects. If the deletion is meant, say so with --expect-deletion.";
  private static final String UPGRADE =
      "Render the same pod template as the old version did, its hashes and their names included.";
  static final String STALE_CONFIG =
      "Put a hash of what the pods read into the pod template, and compute it at every pass. If they reload it by themselves, say so with --reloads.";
  static final String STALE_INPUT =
      "Watch the user's Secrets and ConfigMaps, and put a hash of every key that the pods read into the pod template. If they reload it by themselves, say so with --reloads.";
  static final String LATE_CONFIG =
      "Write ConfigMaps and Secrets before the workloads that read them. A pod that starts in between keeps the old value.";
  static final String ROLLS_TWICE =
      "Work out all that a change means for the pod template, and write the template once.";
  static final String LOST_ROLL =
      "Watch and hash all that the old version did. If the pods now reload it by themselves, say so with --reloads.";
  static final String OUTAGE =
      "Change a workload in place, and keep it while its next change waits. Keep claims, and keep what pods need until their roll has finished. If the deletion is meant, say so with --expect-deletion.";
  static final String FINALIZER =
      "Reconcile an object that has a deletionTimestamp too, and remove the finalizer once the cleanup is done, also if there was nothing to clean up.";
  static final String LEFT_BEHIND =
      "Give each child an owner reference. Delete one that is cluster-scoped or in another namespace under a finalizer. If it is meant to stay, say so with --retains.";
  static final String FORBIDDEN =
      "Add each of these to the operator's role, or stop making the request.";
  static final String LEFT_OVER =
      "Render each child from the current spec alone, write it so that a dropped field goes, and delete children that are no longer wanted.";
  static final String MISSED_EDIT =
      "Compare each child with what the spec asks for at every pass, and not only whether it exists.";
  static final String CRASH =
      "Let each pass check every child by itself. Do not take one write, such as a status or the first child, as proof that the others were made.";

  private static final String SAME_EACH_TIME =
      "sort what comes from a hash map or set, leave out times and resource versions, and keep a generated value once it is stored.";

  private Cures() {}

  /** The advice for needless writes, chosen by what they changed. */
  static String forNeedlessWrites(Activity activity) {
    List<Activity.Change> changes = activity.changes();
    if (!activity.outages().isEmpty()) {
      return OUTAGE;
    } else if (changes.stream()
        .anyMatch(
            change -> activity.copiedStamps().contains(change.object() + " " + change.path()))) {
      return STAMPS;
    } else if (changes.stream()
        .map(Activity.Change::toString)
        .anyMatch(activity.alterations()::contains)) {
      return ALTERATIONS;
    } else if (changes.isEmpty()) {
      return "These writes changed nothing. Compare with the live object first, leaving out the server's defaults, and do not repeat a refused write.";
    } else if (changes.stream().allMatch(change -> change.path().startsWith(".status"))) {
      return "Write status only when it differs, and keep each time in it until its condition changes.";
    }
    List<Activity.Change> causes = activity.rolloutCauses();
    List<String> rewritten = rewrittenInputs(activity);
    if (!rewritten.isEmpty()) {
      return "The pods rolled because the operator changed %s. Make that depend on the spec alone: %s"
          .formatted(Text.list(rewritten, " and "), SAME_EACH_TIME);
    }
    return !causes.isEmpty()
            && causes.stream().allMatch(cause -> cause.path().startsWith(".metadata"))
            && changes.stream().noneMatch(change -> change.action().equals("reordered"))
        ? forHashedMetadata(causes.stream().map(Activity.Change::object).distinct().toList())
        : "Make children depend on the spec alone: " + SAME_EACH_TIME;
  }

  /** The advice for a roll after nothing but the metadata of these objects has changed. */
  static String forHashedMetadata(List<String> objects) {
    return "Only the metadata of %s changed. Copy no value of it that a tool changes. Hash the data or the spec, and not the resourceVersion, the labels or the whole object."
        .formatted(Text.list(objects, " and "));
  }

  /** The advice for a roll at the takeover from an older version. */
  static String forUpgrade(Activity takeover) {
    List<String> rewritten = rewrittenInputs(takeover);
    return rewritten.isEmpty()
        ? UPGRADE
        : "The pods rolled because the new version changed %s. Render the same content as the old one did."
            .formatted(Text.list(rewritten, " and "));
  }

  /** The objects whose content the operator itself changed before it rolled their pods. */
  private static List<String> rewrittenInputs(Activity activity) {
    return activity.rolloutCauses().stream()
        .filter(activity.changes()::contains)
        .filter(cause -> !cause.path().startsWith(".metadata"))
        .map(Activity.Change::object)
        .distinct()
        .toList();
  }

  /** The advice for an operator that did not settle. */
  static String forNotSettled(Activity activity) {
    return activity.writes().isEmpty()
        ? "If the operator is only slow, or polls rarely, give it a longer --timeout."
        : forNeedlessWrites(activity);
  }
}
