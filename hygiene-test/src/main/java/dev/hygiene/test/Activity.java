package dev.hygiene.test;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.tree.Text;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What happened in one step of a {@link Scenario}: an immutable value, with assertions. A failed
 * assertion lists who wrote which field paths, and how often. For an operator in this JVM, it also
 * names any field that the operator sent and the installed CRD lacks.
 *
 * <p>Messages never show the value of a field, except that they quote an error which the operator
 * reported in a status or threw. In such a quote, the values of the scenario's Secrets are masked,
 * unless they are shorter than four characters.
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

  /**
   * A deletion by the operator that does harm: of a workload, of an object that holds data, or of
   * one that running pods need.
   *
   * @param object the kind and name, such as {@code StatefulSet/db}
   * @param what such as {@code deleted and created again}
   */
  public record Outage(String object, String what) {
    @Override
    public String toString() {
      return object + " was " + what;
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

  /**
   * One roll of a workload.
   *
   * @param how the paths that changed in its template, or what else replaced its pods
   * @param causes the changes to other objects that led to it
   * @param afterStart whether the operator had just been started
   */
  record Rollout(String workload, String how, List<Change> causes, boolean afterStart) {
    @Override
    public String toString() {
      List<String> before =
          Stream.concat(
                  causes.stream().map(Change::toString),
                  afterStart ? Stream.of("the operator started") : Stream.empty())
              .toList();
      return workload + ": " + how + (before.isEmpty() ? "" : ", after " + Text.list(before, "; "));
    }
  }

  /** The faults that the steps so far have shown in the user's objects and in children. */
  record Faults(
      List<String> undeclaredFields, List<String> alterations, List<String> copiedStamps) {
    Faults plus(Faults other) {
      return new Faults(
          union(undeclaredFields, other.undeclaredFields),
          union(alterations, other.alterations),
          union(copiedStamps, other.copiedStamps));
    }

    private static List<String> union(List<String> first, List<String> second) {
      return concat(first, second).stream().distinct().toList();
    }
  }

  private final List<SentWrite> sent;
  private final List<StoredChange> changes;
  private final List<Rollout> rollouts;
  private final List<Outage> outages;
  private final long generations;
  private final Faults faults;
  private final Supplier<List<String>> failures;

  Activity(
      List<SentWrite> sent,
      List<StoredChange> changes,
      List<Rollout> rollouts,
      List<Outage> outages,
      long generations,
      Faults faults,
      Supplier<List<String>> failures) {
    this.sent = List.copyOf(sent);
    this.changes = List.copyOf(changes);
    this.rollouts = List.copyOf(rollouts);
    this.outages = List.copyOf(outages);
    this.generations = generations;
    this.faults = faults;
    this.failures = failures;
  }

  /**
   * The write requests that the operator sent, including Events and requests that were refused or
   * changed nothing. Dry runs, Leases, token requests and access reviews are left out.
   */
  public List<RequestLog.Request> writes() {
    return sent.stream().map(SentWrite::request).toList();
  }

  /** What the operator's writes changed. */
  public List<Change> changes() {
    return changes.stream().filter(StoredChange::byOperator).map(StoredChange::change).toList();
  }

  /**
   * The signs that the operator is quiet only because it does not work. There are three:
   *
   * <ul>
   *   <li>It has written no child object. For an operator in this JVM, a status or a dry run is
   *       enough. See {@link Scenario#expectNoChildren}.
   *   <li>The status of one of the user's objects reports an error, such as {@code phase: Failed},
   *       a {@code Degraded} condition, or a false condition whose reason mentions an error or a
   *       failure. For an operator in this JVM, that counts only until the first status without an
   *       error, because a test may provoke one on purpose.
   *   <li>An operator in this JVM keeps throwing: the same exception has ended two reconciles, or
   *       one has ended an informer's handler, which nothing retries. It stops counting once the
   *       operator writes, restarts or gets a new spec, and does not throw again. An exception that
   *       the code catches by its specific type does not count. See {@link
   *       Scenario#ignoreExceptions}.
   * </ul>
   *
   * <p>Exceptions are observed with the JDK's Flight Recorder, so no logging setup is needed. This
   * method may wait a second for the recorder, and four more to see whether a retry throws too.
   * Only platform threads that the operator starts are observed, and no virtual threads.
   */
  public List<String> failures() {
    return failures.get();
  }

  /**
   * By how much {@code metadata.generation} rose, summed over the user's objects, whoever caused
   * it.
   */
  public long generations() {
    return generations;
  }

  /**
   * One entry such as {@code Deployment/web} for each time that a pod template changed, the
   * operator deleted or evicted a pod, or a workload was created again after a deletion that was no
   * {@linkplain #outages outage}. A Job that runs again is none.
   */
  public List<String> rollouts() {
    return rollouts.stream().map(Rollout::workload).toList();
  }

  /**
   * The changes to other objects that led to the {@link #rollouts}, as far as their order and their
   * values tell. Empty if nothing but a start of the operator did.
   */
  public List<Change> rolloutCauses() {
    return rollouts.stream().flatMap(rollout -> rollout.causes().stream()).distinct().toList();
  }

  /**
   * The operator's harmful deletions, whether or not it created the object again. These count:
   *
   * <ul>
   *   <li>A workload other than a Job or CronJob, unless it orphans its pods and is created again.
   *   <li>An object that holds data: a volume claim, a volume, a namespace or a CRD.
   *   <li>An object that running pods need, such as a ConfigMap, a pull Secret or a service
   *       account. The old pods of a workload count as running until its rollout has finished.
   * </ul>
   *
   * <p>Deleting its children after the user has deleted a resource is no outage. Neither is
   * deleting an object with the annotation {@code hygiene.dev/expect-deletion: "true"}, which suits
   * an optional component.
   */
  public List<Outage> outages() {
    return outages;
  }

  /**
   * What the operator has changed in the user's objects, one line for each field path. Changes to
   * status, and to metadata that the manifest does not set, do not count.
   *
   * <p>This covers all steps since {@link Scenario#startOperator} or {@link Scenario#startProcess},
   * because such changes mostly happen in the first reconcile.
   */
  public List<String> alterations() {
    return faults.alterations();
  }

  /**
   * Each place where a child object has carried a stamp, one line for each field path. A stamp is a
   * label or annotation that a GitOps tool puts on the user's objects for its own bookkeeping, such
   * as a checksum. It counts as copied if its key and value appear together anywhere in a child.
   *
   * <p>Like {@link #alterations}, this covers earlier steps too.
   */
  public List<String> copiedStamps() {
    return faults.copiedStamps();
  }

  /** Combines this activity with a later one. The result has only the later one's failures. */
  public Activity plus(Activity other) {
    return new Activity(
        concat(sent, other.sent),
        concat(changes, other.changes),
        concat(rollouts, other.rollouts),
        concat(outages, other.outages),
        generations + other.generations,
        faults.plus(other.faults),
        other.failures);
  }

  /** Asserts that there is no write, rollout, outage, alteration, copied stamp or failure. */
  public Activity assertQuiet() {
    check(failures().isEmpty(), "The operator does not work.");
    return check(
        Stream.of(sent, rollouts, outages, alterations(), copiedStamps()).allMatch(List::isEmpty),
        "The operator was not quiet.");
  }

  /** Asserts that there are no {@link #writes}. */
  public Activity assertNoWrites() {
    return check(sent.isEmpty(), "Expected no writes.");
  }

  /**
   * Asserts exactly these {@link #rollouts}, in any order. Name a workload twice if it should roll
   * twice, and pass no argument if nothing should roll. Any outage fails it too, unless {@link
   * #assertOutages} has been called first.
   */
  public Activity assertRollouts(String... workloads) {
    return assertOutages().checkNames("rollouts", workloads, rollouts());
  }

  /**
   * Asserts {@link #outages} of exactly these objects, in any order.
   *
   * @return this activity without its outages, for further assertions
   */
  public Activity assertOutages(String... objects) {
    checkNames("outages", objects, outages.stream().map(Outage::object).toList());
    return outages.isEmpty()
        ? this
        : new Activity(sent, changes, rollouts, List.of(), generations, faults, failures);
  }

  /** Asserts that there are no {@link #alterations}. */
  public Activity assertDocumentsUnchanged() {
    return check(alterations().isEmpty(), "Expected the user's documents to be unchanged.");
  }

  /** Asserts that there are no {@link #copiedStamps}. */
  public Activity assertNoStampCopied() {
    return check(copiedStamps().isEmpty(), "Expected no stamp on a child.");
  }

  /** The report that a failed assertion shows: likely causes first, then the counts. */
  @Override
  public String toString() {
    return "Writes: %d. Rollouts: %d. Generations of the user's objects: %d."
            .formatted(sent.size(), rollouts.size(), generations)
        + section("Look in the operator's log for the cause of this:", failures().stream())
        + section(
            "Outages. Change the object in place, or keep it until no pod needs it:",
            withCounts(outages.stream().map(Outage::toString)))
        + section(
            "Not in the installed CRD, so the server cannot store it. Install the CRD that belongs"
                + " to this operator:",
            faults.undeclaredFields().stream())
        + section(
            "The user's document was altered. Patch only what is the operator's, and never send the"
                + " whole object back:",
            alterations().stream())
        + section(
            "A tool's stamp was copied to a child, in this step or an earlier one. Leave such keys"
                + " out of what children inherit, as the library's MetadataFilter does:",
            copiedStamps().stream())
        + section("Rollouts:", withCounts(rollouts.stream().map(Rollout::toString)))
        + section("The operator sent:", withCounts(sent.stream().map(SentWrite::summary)))
        + section(
            "The server stored, by field manager:",
            withCounts(
                changes.stream()
                    .filter(StoredChange::isWorthReporting)
                    .map(StoredChange::change)
                    .map(Change::toString)));
  }

  private Activity checkNames(String what, String[] names, List<String> seen) {
    List<String> expected = Arrays.stream(names).sorted().toList();
    List<String> actual = seen.stream().sorted().toList();
    return check(
        actual.equals(expected),
        "Expected the %s [%s], but saw [%s]."
            .formatted(what, Text.list(expected, ", "), Text.list(actual, ", ")));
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
