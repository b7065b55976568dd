package dev.hygiene.check.diagnose;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One fault and its cure. The components are the fields of the JSON report.
 *
 * @param object has no name if the finding is about a whole kind
 * @param count how often it happened during the watch
 * @param follows the changes elsewhere that may be its cause
 */
record Finding(
    FindingType type,
    ObjectRef object,
    @Nullable ObjectRef owner,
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

    /** For example, {@code changed 3 times by helm, 3 times by my-operator}. */
    String howOften() {
      return writers.entrySet().stream()
          .map(each -> times(each.getValue()) + " by " + each.getKey())
          .collect(joining(", ", "changed ", ""));
    }

    private static String times(int count) {
      return count == 1 ? "once" : count + " times";
    }
  }

  /** The advice for both readers, and the YAML of an ignore rule for each tool if one helps. */
  record Cure(String author, String user, @Nullable String argoCd, @Nullable String flux) {}

  /** A finding for which no change was watched, and no ignore rule helps. */
  static Finding of(
      FindingType type,
      ObjectRef ref,
      @Nullable ObjectRef owner,
      long count,
      List<String> writers,
      List<Field> fields) {
    Cure cure = type.cure(null, null);
    return new Finding(
        type, ref, owner, type.summary(count), count, writers, fields, List.of(), cure);
  }
}
