package dev.hygiene.test;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Text;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What happened in a step of a {@link Scenario}: an immutable value, with assertions. A failed
 * assertion lists who wrote which paths how often. No message shows the value of a field, except
 * for the operator's own words on a failure.
 */
public final class Activity {
  private static final int MAX_LINES = 25;

  /**
   * One change that the server stored.
   *
   * @param writer its field manager; empty for a deletion, which records none
   * @param action {@code created}, {@code deleted}, {@code added}, {@code changed}, {@code removed}
   *     or {@code reordered}
   * @param object such as {@code Deployment/web}
   * @param path empty if it is the whole object
   */
  public record Change(String writer, String action, String object, String path) {
    @Override
    public String toString() {
      return writer.isEmpty()
          ? object + " was " + action
          : String.join(" ", writer, action, object, path).strip();
    }
  }

  record Stored(Change change, boolean byOperator) {
    /**
     * The played tools' stamps and the played controllers' status would bury what the operator did.
     */
    boolean isTelling() {
      return byOperator
          || !(change.path().startsWith(".metadata") || change.writer().equals(Readiness.MANAGER));
    }
  }

  record Sent(RequestLog.Request request, String summary) {}

  record Rollout(String workload, String cause) {}

  private final List<Sent> sent;
  private final List<Stored> changes;
  private final List<Rollout> rollouts;
  private final long generations;
  private final List<String> undeclared;
  private final List<String> alterations;
  private final List<String> copiedStamps;
  private final List<String> failures;

  Activity(
      List<Sent> sent,
      List<Stored> changes,
      List<Rollout> rollouts,
      long generations,
      Collection<String> undeclared,
      Collection<String> alterations,
      Collection<String> copiedStamps,
      Collection<String> failures) {
    this.failures = failures.stream().distinct().toList();
    this.sent = List.copyOf(sent);
    this.changes = List.copyOf(changes);
    this.rollouts = List.copyOf(rollouts);
    this.generations = generations;
    this.undeclared = undeclared.stream().distinct().toList();
    this.alterations = alterations.stream().distinct().toList();
    this.copiedStamps = copiedStamps.stream().distinct().toList();
  }

  /**
   * The writes that the operator sent, also those that were refused or changed nothing. Dry runs,
   * Leases and access reviews are left out.
   */
  public List<RequestLog.Request> writes() {
    return sent.stream().map(Sent::request).toList();
  }

  /** What the operator's writes changed. */
  public List<Change> changes() {
    return changes.stream().filter(Stored::byOperator).map(Stored::change).toList();
  }

  /**
   * The signs that the operator gets nowhere: it has made nothing, or the status of a user's object
   * reports an error.
   */
  public List<String> failures() {
    return failures;
  }

  /** The generations that the user's objects gained in all, whoever caused them. */
  public long generations() {
    return generations;
  }

  /**
   * One entry such as {@code Deployment/web} for each time that a pod template changed, a workload
   * was created again, or the operator deleted or evicted a pod.
   */
  public List<String> rollouts() {
    return rollouts.stream().map(Rollout::workload).toList();
  }

  /**
   * What the operator has altered in the user's objects since the scenario began, one line for each
   * path. Status, and metadata that the manifest does not have, are the operator's to write.
   */
  public List<String> alterations() {
    return alterations;
  }

  /** Where a tool's stamp has stood on a child since the scenario began, one line for each path. */
  public List<String> copiedStamps() {
    return copiedStamps;
  }

  /** This activity and a later one, added up. */
  public Activity plus(Activity other) {
    return new Activity(
        both(sent, other.sent),
        both(changes, other.changes),
        both(rollouts, other.rollouts),
        generations + other.generations,
        both(undeclared, other.undeclared),
        both(alterations, other.alterations),
        both(copiedStamps, other.copiedStamps),
        other.failures);
  }

  /** Asserts that there is no write, no rollout, no alteration, no copied stamp and no failure. */
  public Activity assertQuiet() {
    return check(
        sent.isEmpty()
            && rollouts.isEmpty()
            && alterations.isEmpty()
            && copiedStamps.isEmpty()
            && failures.isEmpty(),
        failures.isEmpty() ? "The operator was not quiet." : "The operator does not work.");
  }

  /** Asserts that there are no {@link #writes}. */
  public Activity assertNoWrites() {
    return check(sent.isEmpty(), "Expected no writes.");
  }

  /**
   * Asserts exactly these {@link #rollouts}, in any order. Name a workload twice if it should roll
   * twice, and none if nothing should.
   */
  public Activity assertRollouts(String... workloads) {
    List<String> expected = Arrays.stream(workloads).sorted().toList();
    List<String> actual = rollouts().stream().sorted().toList();
    return check(
        actual.equals(expected),
        "Expected the rollouts [%s], but saw [%s]."
            .formatted(Text.list(expected, ", "), Text.list(actual, ", ")));
  }

  /** Asserts that there are no {@link #alterations}. */
  public Activity assertDocumentsUnchanged() {
    return check(alterations.isEmpty(), "Expected the user's documents to be unchanged.");
  }

  /** Asserts that there are no {@link #copiedStamps}. */
  public Activity assertNoStampCopied() {
    return check(copiedStamps.isEmpty(), "Expected no stamp on a child.");
  }

  /** The report that a failed assertion shows: likely causes first, then the counts. */
  @Override
  public String toString() {
    return "Writes: %d. Rollouts: %d. Generations of the user's objects: %d."
            .formatted(sent.size(), rollouts.size(), generations)
        + section("Look in the operator's log for the cause of this:", failures.stream())
        + section(
            "Not in the installed CRD, so the server cannot store it. Install the CRD that belongs"
                + " to this operator:",
            undeclared.stream())
        + section(
            "The user's document was altered. Patch only what is the operator's, and never send the"
                + " whole object back:",
            alterations.stream())
        + section(
            "A tool's stamp was copied to a child, in this step or an earlier one. Inherit labels and"
                + " annotations through a MetadataFilter, such as hygiene.filter():",
            copiedStamps.stream())
        + section("Rollouts:", counted(rollouts.stream().map(r -> r.workload() + ": " + r.cause())))
        + section("The operator sent:", counted(sent.stream().map(Sent::summary)))
        + section(
            "The server stored, by field manager:",
            counted(
                changes.stream()
                    .filter(Stored::isTelling)
                    .map(Stored::change)
                    .map(Change::toString)));
  }

  private Activity check(boolean holds, String message) {
    if (!holds) {
      throw new AssertionError(message + "\n" + this);
    }
    return this;
  }

  private static Stream<String> counted(Stream<String> lines) {
    return lines
        .collect(Collectors.groupingBy(line -> line, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(entry -> entry.getValue() + " x " + entry.getKey());
  }

  private static String section(String title, Stream<String> stream) {
    List<String> lines = stream.toList();
    if (lines.isEmpty()) {
      return "";
    }
    int more = lines.size() - MAX_LINES;
    return lines.stream()
        .limit(MAX_LINES)
        .collect(
            joining("\n  ", "\n" + title + "\n  ", more > 0 ? "\n  and " + more + " more" : ""));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
