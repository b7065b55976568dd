package dev.hygiene.test.check;

import dev.hygiene.test.Activity;
import dev.hygiene.test.RequestLog;
import dev.hygiene.test.Scenario;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns what the operator did in a step into the findings that any step can have. */
final class Review {
  private static final Pattern EVENT_PATH =
      Pattern.compile("/(api/v1|apis/events\\.k8s\\.io/\\w+)/namespaces/[^/]+/events(/.*)?");

  private final CheckContext context;
  private final Set<String> created = new HashSet<>();

  Review(CheckContext context) {
    this.context = context;
  }

  /** Reports the outages, and notes what was created. Every activity of the operator gets here. */
  Activity outages(Activity activity) {
    return outages(activity, outage -> false);
  }

  Activity outages(Activity activity, Predicate<Activity.Outage> askedFor) {
    activity.changes().stream()
        .filter(change -> change.action().equals("created"))
        .forEach(change -> created.add(change.object()));
    context.addFindingIfNew(
        "The operator deleted what was in use, which is an outage and not a roll.",
        activity.outages().stream()
            .filter(askedFor.negate())
            .filter(outage -> !context.settings.expectedDeletions.test(outage.object()))
            .map(Activity.Outage::toString)
            .toList(),
        Cures.OUTAGE);
    return activity;
  }

  /** Whether the operator has created an object of this kind and name. */
  boolean hasCreated(String object) {
    return created.contains(object);
  }

  /** Reports the writes of a step that should have had none. */
  void needlessWrites(String when, Activity activity) {
    List<String> writes = pathsWritten(activity);
    if (!writes.isEmpty()) {
      context.addFindingIfNew(
          "The operator "
              + (activity.rollouts().isEmpty() ? "wrote " : "rolled pods ")
              + when
              + ".",
          Stream.of(writes, activity.changes(), activity.copiedStamps(), activity.alterations())
              .flatMap(List::stream)
              .map(String::valueOf)
              .toList(),
          activity,
          Cures.forNeedlessWrites(activity));
    }
  }

  /**
   * Reports what is wrong even in a step that is expected to write: outages, copied stamps, changes
   * to the user's objects, and failures that last.
   */
  void otherFaults(Scenario scenario, Activity activity) {
    context.addFindingIfNew(
        "A tool's stamp was copied to a child.", activity.copiedStamps(), activity, Cures.STAMPS);
    faultsBesideStamps(scenario, activity);
  }

  void faultsBesideStamps(Scenario scenario, Activity activity) {
    outages(activity);
    context.addFindingIfNew(
        "The operator altered the user's document.",
        activity.alterations(),
        activity,
        Cures.ALTERATIONS);
    if (!activity.failures().isEmpty()) {
      List<String> failures = outages(context.waitLonger(scenario)).failures();
      if (!failures.isEmpty()) {
        throw scenario.failure("The operator does not work.\n" + String.join("\n", failures));
      }
    }
  }

  /**
   * The path of each write. Events do not count, since many operators emit one when they start or
   * become leader.
   */
  static List<String> pathsWritten(Activity activity) {
    return activity.writes().stream()
        .map(RequestLog.Request::path)
        .filter(EVENT_PATH.asMatchPredicate().negate())
        .toList();
  }
}
