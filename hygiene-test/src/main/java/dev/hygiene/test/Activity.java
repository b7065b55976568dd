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
 * What happened in one step of a {@link Scenario}: an immutable value, with assertions. A failed
 * assertion lists who wrote which field paths, and how often. Messages never show the value of a
 * field, except that they quote an error which the operator reported in a status.
 */
public final class Activity {
  private static final int MAX_LINES = 25;

  /**
   * One change that the server stored.
   *
   * @param writer the field manager that made it; empty for a deletion, for which the server
   *     records none
   * @param action {@code created}, {@code deleted}, {@code added}, {@code changed}, {@code removed}
   *     or {@code reordered}
   * @param object the kind and name, such as {@code Deployment/web}
   * @param path the changed field; empty if the whole object was created or deleted
   */
  public record Change(String writer, String action, String object, String path) {
    @Override
    public String toString() {
      return writer.isEmpty()
          ? object + " was " + action
          : String.join(" ", writer, action, object, path).strip();
    }
  }

  record StoredChange(Change change, boolean byOperator) {
    /**
     * Whether the report lists this change. It leaves out the metadata that the simulated GitOps
     * tools write and the status that the simulated controllers write, which would bury what the
     * operator did.
     */
    boolean isWorthReporting() {
      return byOperator
          || !(change.path().startsWith(".metadata")
              || change.writer().equals(ReadinessSimulator.FIELD_MANAGER));
    }
  }

  record SentWrite(RequestLog.Request request, String summary) {}

  record Rollout(String workload, String cause) {}

  private final List<SentWrite> sent;
  private final List<StoredChange> changes;
  private final List<Rollout> rollouts;
  private final long generations;
  private final List<String> undeclaredFields;
  private final List<String> alterations;
  private final List<String> copiedStamps;
  private final List<String> failures;

  Activity(
      List<SentWrite> sent,
      List<StoredChange> changes,
      List<Rollout> rollouts,
      long generations,
      Collection<String> undeclaredFields,
      Collection<String> alterations,
      Collection<String> copiedStamps,
      Collection<String> failures) {
    this.failures = failures.stream().distinct().toList();
    this.sent = List.copyOf(sent);
    this.changes = List.copyOf(changes);
    this.rollouts = List.copyOf(rollouts);
    this.generations = generations;
    this.undeclaredFields = undeclaredFields.stream().distinct().toList();
    this.alterations = alterations.stream().distinct().toList();
    this.copiedStamps = copiedStamps.stream().distinct().toList();
  }

  /**
   * The write requests that the operator sent, including those that were refused or changed
   * nothing. Dry runs, Leases and access reviews are left out.
   */
  public List<RequestLog.Request> writes() {
    return sent.stream().map(SentWrite::request).toList();
  }

  /** What the operator's writes changed. */
  public List<Change> changes() {
    return changes.stream().filter(StoredChange::byOperator).map(StoredChange::change).toList();
  }

  /**
   * The signs that the operator does not work: it has written no child object, or the status of one
   * of the user's objects reports an error.
   */
  public List<String> failures() {
    return failures;
  }

  /**
   * By how much {@code metadata.generation} rose, summed over the user's objects, whoever caused
   * it.
   */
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
   * What the operator has changed in the user's objects since the scenario began, one line for each
   * field path. Changes to status, and to metadata that the manifest does not set, do not count.
   */
  public List<String> alterations() {
    return alterations;
  }

  /**
   * Each place where a child object has carried a stamp since the scenario began, one line for each
   * field path. A stamp is a label or annotation that a GitOps tool puts on the user's objects for
   * its own bookkeeping, such as a checksum.
   */
  public List<String> copiedStamps() {
    return copiedStamps;
  }

  /** Combines this activity with a later one. The result has only the later one's failures. */
  public Activity plus(Activity other) {
    return new Activity(
        concat(sent, other.sent),
        concat(changes, other.changes),
        concat(rollouts, other.rollouts),
        generations + other.generations,
        concat(undeclaredFields, other.undeclaredFields),
        concat(alterations, other.alterations),
        concat(copiedStamps, other.copiedStamps),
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
   * twice, and pass no argument if nothing should roll.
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
            undeclaredFields.stream())
        + section(
            "The user's document was altered. Patch only what is the operator's, and never send the"
                + " whole object back:",
            alterations.stream())
        + section(
            "A tool's stamp was copied to a child, in this step or an earlier one. Inherit labels and"
                + " annotations through a MetadataFilter, such as hygiene.filter():",
            copiedStamps.stream())
        + section(
            "Rollouts:", withCounts(rollouts.stream().map(r -> r.workload() + ": " + r.cause())))
        + section("The operator sent:", withCounts(sent.stream().map(SentWrite::summary)))
        + section(
            "The server stored, by field manager:",
            withCounts(
                changes.stream()
                    .filter(StoredChange::isWorthReporting)
                    .map(StoredChange::change)
                    .map(Change::toString)));
  }

  private Activity check(boolean condition, String message) {
    if (!condition) {
      throw new AssertionError(message + "\n" + this);
    }
    return this;
  }

  private static Stream<String> withCounts(Stream<String> lines) {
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

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
