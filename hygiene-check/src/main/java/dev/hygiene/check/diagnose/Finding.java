package dev.hygiene.check.diagnose;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One fault and its cure. The components are the fields of the JSON report.
 *
 * @param count how often it happened during the watch
 * @param follows the changes elsewhere that may be its cause
 */
record Finding(
    Type type,
    Name object,
    @Nullable Name owner,
    String summary,
    long count,
    List<String> writers,
    List<Field> fields,
    List<String> follows,
    Cure cure) {

  static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::type)
          .thenComparing(Finding::count, Comparator.reverseOrder())
          .thenComparing(finding -> finding.object().toString());

  /** The kinds of finding, worst first. A summary takes the count. */
  enum Type {
    FIGHT(
        "Writers fight over a field: it flipped %d times.",
        "Give the field to one writer: leaveToOthers(path) on Hygiene.builder, or shareList or"
            + " ignoreOrder for a list.",
        "Take the field out of one writer's manifests. If two installations apply the object,"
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

    Type(String summary, String forAuthor, String forUser) {
      this.summary = summary;
      this.forAuthor = forAuthor;
      this.forUser = forUser;
    }

    String summary(long count) {
      return summary.replace("%d", Long.toString(count));
    }

    Cure cure(@Nullable String argoCd, @Nullable String flux) {
      return new Cure(forAuthor, forUser, argoCd, flux);
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** An object, or a whole kind if the name is empty. */
  record Name(String apiVersion, String kind, String namespace, String name) {
    static Name of(ObjectRef ref) {
      return new Name(ref.apiVersion(), ref.kind(), ref.namespace(), ref.name());
    }

    @Override
    public String toString() {
      return new ObjectRef(apiVersion, kind, namespace, name).toString().strip();
    }
  }

  /**
   * A field with its last change. The values are masked JSON, cut if long, or null where the field
   * is absent.
   *
   * @param changes how many changes the watch saw
   * @param writers how many of them each writer made
   */
  record Field(
      String path,
      @Nullable String before,
      @Nullable String after,
      int changes,
      Map<String, Integer> writers) {

    static Field of(Change change) {
      return new Field(
          change.path().toString(),
          change.live() == null ? null : Text.valueBeside(change.live(), change.desired()),
          change.desired() == null ? null : Text.valueBeside(change.desired(), change.live()),
          0,
          Map.of());
    }
  }

  /** The advice for both readers, and the YAML of an ignore rule for each tool if one helps. */
  record Cure(String author, String user, @Nullable String argoCd, @Nullable String flux) {}

  /** A finding for which no change was watched, and no ignore rule helps. */
  static Finding of(
      Type type,
      ObjectRef ref,
      @Nullable ObjectRef owner,
      long count,
      List<String> writers,
      List<Field> fields) {
    return new Finding(
        type,
        Name.of(ref),
        owner == null ? null : Name.of(owner),
        type.summary(count),
        count,
        writers,
        fields,
        List.of(),
        type.cure(null, null));
  }
}
