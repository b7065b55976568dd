package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detects an operator that is quiet only because it does not work. There are three signs: it has
 * written no child object, the status of one of the user's objects reports an error, or its
 * reconciler {@linkplain ThrowDetector keeps throwing}.
 */
final class FailureDetector {
  private static final Pattern ERROR_WORD = Pattern.compile("(?i)error|fail(?!over)|exception");

  /**
   * Status fields whose value is searched for an error, as in {@code phase: Failed}. In any other
   * field the name is searched, as in {@code lastError: timeout}.
   */
  private static final Set<String> STATE_FIELDS = Set.of("phase", "state", "status", "reason");

  private final Journal journal;
  private final GitOpsRepository repository;
  private final Traffic traffic;
  private Predicate<String> ignoredExceptions = text -> false;
  private Instant stepStart = Instant.now();
  private Instant lastNewSpec = Instant.MIN;
  private Instant lastEvent = Instant.MIN;
  private boolean childrenExpected = true;
  private boolean wroteChild;
  private boolean wroteStatus;
  private boolean succeededOnce;

  FailureDetector(Journal journal, Traffic traffic, GitOpsRepository repository) {
    this.traffic = traffic;
    this.journal = journal;
    this.repository = repository;
  }

  void expectNoChildren() {
    childrenExpected = false;
  }

  void ignoreExceptions(Pattern pattern) {
    ignoredExceptions = ignoredExceptions.or(pattern.asPredicate());
  }

  /**
   * The exception that the reconciler keeps throwing at the end of a step, if any. Call it once for
   * each step.
   *
   * @param detector null for an operator process
   */
  Supplier<Optional<String>> exceptionAfterStep(
      List<Revision> revisions, @Nullable ThrowDetector detector) {
    List<Revision> synced = revisions.stream().filter(repository::wrote).toList();
    lastEvent = synced.isEmpty() ? lastEvent : stepStart;
    lastNewSpec = synced.stream().anyMatch(Revision::changesSpec) ? stepStart : lastNewSpec;
    stepStart = Instant.now();
    if (detector == null) {
      return Optional::empty;
    }
    Instant progress = Collections.max(List.of(lastNewSpec, traffic.lastProgress()));
    var failure = detector.failure(progress, lastEvent, ignoredExceptions);
    return () -> failure.get().map(text -> SecretValues.mask(text, journal.revisions()));
  }

  /**
   * The other failures to report at the end of a step.
   *
   * @param writes the operator's writes in that step
   * @param strict true for an operator process. If false, a status or a dry run is enough in place
   *     of a child, and errors are ignored once a status has been free of them, because a test may
   *     provoke one on purpose
   */
  List<String> failuresAfterStep(List<Traffic.Write> writes, boolean strict) {
    wroteChild |=
        writes.stream()
            .anyMatch(write -> write.isProgress() && !repository.isResource(write.address()));
    List<String> reported = new ArrayList<>();
    journal
        .objects()
        .forEach(
            (target, object) -> {
              Map<String, Object> status = Trees.map(object.get("status"));
              if (repository.isResource(target.address()) && !status.isEmpty()) {
                Optional<String> failure = failureIn(status);
                failure.ifPresent(
                    description ->
                        reported.add(
                            object.get("kind")
                                + "/"
                                + target.address().name()
                                + " reports a failure in .status"
                                + SecretValues.mask(description, journal.revisions())));
                wroteStatus = true;
                succeededOnce |= failure.isEmpty();
              }
            });
    List<String> failures = new ArrayList<>(strict || !succeededOnce ? reported : List.of());
    boolean previews = traffic.dryRuns() > 0;
    if (childrenExpected && !wroteChild && (strict || !(wroteStatus || previews))) {
      failures.add(
          "the operator has made nothing for the user's objects"
              + (previews ? ": it has only sent dry runs, as with observeOnly" : ""));
    }
    return failures;
  }

  /** The first error in a status, as its field path and text, such as {@code .phase: Failed}. */
  private static Optional<String> failureIn(Map<String, Object> status) {
    Stream<String> conditions =
        Trees.list(status.get("conditions")).stream()
            .map(Trees::map)
            .filter(FailureDetector::isFailedCondition)
            .map(
                condition ->
                    ".conditions[type=%s]: %s %s"
                        .formatted(
                            condition.get("type"),
                            Objects.toString(condition.get("reason"), ""),
                            Objects.toString(condition.get("message"), ""))
                        .strip());
    Stream<String> fields =
        status.entrySet().stream()
            .filter(
                field ->
                    field.getValue() instanceof String text
                        && !text.isEmpty()
                        && mentionsError(
                            STATE_FIELDS.contains(field.getKey()) ? text : field.getKey()))
            .map(field -> "." + field.getKey() + ": " + field.getValue());
    return Stream.concat(conditions, fields).findFirst();
  }

  private static boolean isFailedCondition(Map<String, Object> condition) {
    String type = String.valueOf(condition.get("type"));
    boolean trueMeansFailure =
        mentionsError(type) || Set.of("Degraded", "NotReady", "Stalled").contains(type);
    return trueMeansFailure
        ? "True".equals(condition.get("status"))
        : "False".equals(condition.get("status"))
            && mentionsError(String.valueOf(condition.get("reason")));
  }

  private static boolean mentionsError(String word) {
    return ERROR_WORD.matcher(word).find() && !word.matches("(?i)no[ _-]?(error|fail).*");
  }
}
