package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells an operator that is quiet because it is done from one that is quiet because it gets
 * nowhere.
 */
final class Failures {
  private static final Pattern BAD = Pattern.compile("(?i)error|fail(?!over)|exception");
  private static final Set<String> STATES = Set.of("phase", "state", "status", "reason");

  private final Journal journal;
  private final Repository repository;
  private boolean childrenExpected = true;
  private boolean madeChild;
  private boolean wroteStatus;
  private boolean succeededOnce;

  Failures(Journal journal, Repository repository) {
    this.journal = journal;
    this.repository = repository;
  }

  void expectNoChildren() {
    childrenExpected = false;
  }

  /**
   * What is wrong at the end of a step.
   *
   * @param writes the step's
   * @param strict false lets a status pass for a child, and a failure pass after any success, as a
   *     test may provoke one
   */
  List<String> after(List<Traffic.Write> writes, boolean strict) {
    madeChild |=
        writes.stream()
            .anyMatch(
                write ->
                    write.succeeded()
                        && !write.isEvent()
                        && !(repository.manifest(write.address()) != null
                            && repository.isOfPrimaryKind(write.address())));
    List<String> reported = new ArrayList<>();
    journal
        .objects()
        .forEach(
            (target, object) -> {
              Map<String, Object> status = Trees.map(object.get("status"));
              if (repository.manifest(target.address()) != null
                  && repository.isOfPrimaryKind(target.address())
                  && !status.isEmpty()) {
                Optional<String> failure = failureIn(status);
                failure.ifPresent(
                    where ->
                        reported.add(
                            object.get("kind")
                                + "/"
                                + target.address().name()
                                + " reports a failure in .status"
                                + SecretValues.mask(where, journal.revisions())));
                wroteStatus = true;
                succeededOnce |= failure.isEmpty();
              }
            });
    List<String> failures = new ArrayList<>(strict || !succeededOnce ? reported : List.of());
    if (childrenExpected && !madeChild && (strict || !wroteStatus)) {
      failures.add("the operator has made nothing for the user's objects");
    }
    return failures;
  }

  /** The path, and what stands there. */
  private static Optional<String> failureIn(Map<String, Object> status) {
    Stream<String> conditions =
        Trees.list(status.get("conditions")).stream()
            .map(Trees::map)
            .filter(Failures::isBad)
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
                        && isBad(STATES.contains(field.getKey()) ? text : field.getKey()))
            .map(field -> "." + field.getKey() + ": " + field.getValue());
    return Stream.concat(conditions, fields).findFirst();
  }

  private static boolean isBad(Map<String, Object> condition) {
    String type = String.valueOf(condition.get("type"));
    boolean negative = isBad(type) || Set.of("Degraded", "NotReady", "Stalled").contains(type);
    return negative
        ? "True".equals(condition.get("status"))
        : "False".equals(condition.get("status")) && isBad(String.valueOf(condition.get("reason")));
  }

  private static boolean isBad(String word) {
    return BAD.matcher(word).find() && !word.matches("(?i)no[ _-]?(error|fail).*");
  }
}
