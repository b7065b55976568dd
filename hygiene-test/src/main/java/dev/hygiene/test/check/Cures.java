package dev.hygiene.test.check;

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
      "Keep defaults in memory. Patch only status, finalizers and your own metadata, and never send the user's whole object back.";
  static final String UPGRADE =
      "Render the same pod template as the old version did, its hashes and their names included.";
  static final String STALE_CONFIG =
      "Put a hash of what the pods read into the pod template, and compute it at every pass. If they reload it by themselves, say so with --reloads.";
  static final String LEFT_OVER =
      "Render each child from the current spec alone, write it so that a dropped field goes, and delete children that are no longer wanted.";
  static final String MISSED_EDIT =
      "Compare each child with what the spec asks for at every pass, and not only whether it exists.";
  static final String CRASH =
      "Let each pass check every child by itself. Do not take one write, such as a status or the first child, as proof that the others were made.";

  private Cures() {}

  /** The advice for needless writes, chosen by what they changed. */
  static String forNeedlessWrites(Activity activity) {
    List<Activity.Change> changes = activity.changes();
    if (changes.stream()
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
    return "Make children depend on the spec alone: sort what comes from a hash map or set, leave out times and resource versions, and keep a generated value once it is stored.";
  }

  /** The advice for an operator that did not settle. */
  static String forNotSettled(Activity activity) {
    return activity.writes().isEmpty()
        ? "If the operator is only slow, or polls rarely, give it a longer --timeout."
        : forNeedlessWrites(activity);
  }
}
