package dev.hygiene.check.diagnose;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kinds of finding, worst first, each with its summary and its advice for both readers. */
enum FindingType {
  FIGHT(
      "Writers fight over a field: it flipped %d times.",
      "Give the field to one writer: leaveToOthers(path) on Hygiene.builder, or shareList or"
          + " ignoreOrder for a list.",
      "Take the field out of one writer's manifests, or have the tool ignore it. If two installations apply the object,"
          + " remove it from one."),
  DEFAULTS(
      "An operator writes defaults into it, and a GitOps tool takes them out again: %d changes.",
      "Keep defaults in memory, and never send the user's whole object back: use addFinalizer,"
          + " addLabels and applyStatus.",
      "Spell these values out in Git, or have the tool ignore them."),
  ROLLING(
      "It keeps rolling: its pod template changed %d times.",
      "Inherit labels and annotations through MetadataFilter, keep times and random values out"
          + " of the template, and roll through applyChildren or a RestartHash.",
      "Stop what the template follows from changing, and let only one tool apply it."),
  RECREATED(
      "It was deleted and made again %d times.",
      "Update it in place with apply or applyChildren. recreateIfImmutable replaces it only when"
          + " the server refuses the edit.",
      "Check whether a GitOps tool prunes it, because a tracking label was copied to it, or"
          + " replaces it by force. The audit log names who deletes it."),
  CHURN(
      "A field never settles: it changed %d times.",
      "Leave times and random values out of what you apply, or write them once with"
          + " leaveToOthers(path). For a status, use applyStatus, which names a field that the"
          + " installed CRD lacks, and let UpdateFilter keep it from waking the operator.",
      "Give a generated value a fixed one, if the operator or chart lets you. For a status, check"
          + " that the CRDs are those of the operator's version: an older CRD drops fields, and"
          + " the operator writes them again."),
  STAMPS(
      "Its pod template has a deployment tool's stamps. The pods restart whenever one changes.",
      "Inherit labels and annotations through MetadataFilter.gitOps().",
      "Keep these keys out of the pod template, by the operator's settings or in the chart."
          + " Removing them rolls the pods once."),
  NO_OP_WRITES(
      "The server took %d writes of this kind, in all namespaces, that changed nothing.",
      "Write with apply or applyStatus, which send nothing if nothing differs, and name a field"
          + " that the installed CRD lacks.",
      "The audit log names the client. Check that the CRDs are those of the operator's version."),
  CONFLICTS(
      "The server refused %d writes of this kind, in all namespaces, as conflicts (409).",
      "Write with apply or applyStatus, instead of updating a cached copy or creating what"
          + " exists.",
      "The audit log names the client. Check that only one copy of the operator is active.");

  private final String summary;
  private final String forAuthor;
  private final String forUser;

  FindingType(String summary, String forAuthor, String forUser) {
    this.summary = summary;
    this.forAuthor = forAuthor;
    this.forUser = forUser;
  }

  String summary(long count) {
    return summary.replace("%d", Long.toString(count));
  }

  Finding.Cure cure(@Nullable String argoCd, @Nullable String flux) {
    return new Finding.Cure(forAuthor, forUser, argoCd, flux);
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
