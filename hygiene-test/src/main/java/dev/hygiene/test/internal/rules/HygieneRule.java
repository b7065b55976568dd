package dev.hygiene.test.internal.rules;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.EvaluationResult;
import com.tngtech.archunit.lang.Priority;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import dev.hygiene.core.HygieneExempt.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A selection of the hygiene rules, as one ArchUnit rule.
 *
 * <p>Users' {@code FreezingArchRule} stores hold the rule's description and the lines that {@link
 * #evaluate} returns, and only line numbers are ignored in the comparison. So neither text may
 * change between releases. That is why the verdicts, harmful or harmless, appear only as headings
 * in the report of {@link #check}.
 */
public record HygieneRule(String description, List<Rule> rules, boolean harmfulOnly)
    implements ArchRule {
  @Override
  public EvaluationResult evaluate(JavaClasses classes) {
    Map<String, List<Violation>> findings = findings(classes);
    if (harmfulOnly) {
      HarmAssessor assessor = new HarmAssessor(classes);
      findings.values().removeIf(violations -> !assessor.of(violations).harmful());
    }
    ConditionEvents events = ConditionEvents.Factory.create();
    findings.keySet().forEach(line -> events.add(SimpleConditionEvent.violated(line, line)));
    return new EvaluationResult(this, events, Priority.MEDIUM);
  }

  @Override
  public void check(JavaClasses classes) {
    try {
      Assertions.check(this, classes);
    } catch (AssertionError withoutVerdicts) {
      throw new AssertionError(report(classes));
    }
  }

  @Override
  public ArchRule because(String reason) {
    return as(description + ", because " + reason);
  }

  @Override
  public ArchRule as(String newDescription) {
    return new HygieneRule(newDescription, rules, harmfulOnly);
  }

  /**
   * Has no effect: the rule always passes if it finds no API type, and always fails if no class was
   * imported.
   */
  @Override
  public ArchRule allowEmptyShould(boolean allowEmptyShould) {
    return this;
  }

  @Override
  public String getDescription() {
    return description;
  }

  @Override
  public String toString() {
    return description;
  }

  /**
   * The violations, grouped by their line in the report. Classes that inherit the same fault may
   * share a line.
   */
  private Map<String, List<Violation>> findings(JavaClasses classes) {
    if (classes.isEmpty()) {
      throw new AssertionError(
          "No class was imported for the rule '" + description + "'. Check the package name.");
    }
    Map<String, List<Violation>> findings = new TreeMap<>();
    for (Rule rule : rules) {
      for (Violation found : search(rule, classes).toList()) {
        found
            .message(rule)
            .ifPresent(line -> findings.computeIfAbsent(line, key -> new ArrayList<>()).add(found));
      }
    }
    return findings;
  }

  private static Stream<Violation> search(Rule rule, JavaClasses classes) {
    return switch (rule) {
      case OPTIONAL_PRIMITIVES -> TypeChecks.optionalPrimitives(classes);
      case INITIAL_VALUES -> TypeChecks.initialValues(classes);
      case SERIALIZED_NULLS -> TypeChecks.serializedNulls(classes);
      case UNSTABLE_JSON_NAMES -> TypeChecks.unstableNames(classes);
      case WHOLE_OBJECT_WRITES -> CallChecks.wholeObjectWrites(classes);
      case DEFAULT_FIELD_MANAGER -> CallChecks.defaultManagers(classes);
    };
  }

  private String report(JavaClasses classes) {
    // Take the lines from ArchUnit's report, which omits what the user's
    // archunit_ignore_patterns.txt hides.
    List<String> lines = evaluate(classes).getFailureReport().getDetails();
    Map<String, List<Violation>> findings = findings(classes);
    HarmAssessor assessor = new HarmAssessor(classes);
    Map<Verdict, List<String>> sections =
        new TreeMap<>(
            comparing((Verdict verdict) -> !verdict.harmful()).thenComparing(Verdict::heading));
    int harmful = 0;
    for (String line : lines) {
      List<Violation> violations = requireNonNull(findings.get(line));
      Verdict verdict = assessor.of(violations);
      harmful += verdict.harmful() ? 1 : 0;
      sections
          .computeIfAbsent(verdict, key -> new ArrayList<>())
          .add(line + violations.get(0).inheritedFromSuffix());
    }
    StringBuilder report =
        new StringBuilder(
            "Architecture Violation [Priority: MEDIUM] - Rule '%s' was violated (%d times): %d harmful, %d harmless"
                .formatted(description, lines.size(), harmful, lines.size() - harmful));
    sections.forEach(
        (verdict, section) ->
            report.append("\n\n" + verdict.heading() + "\n  " + String.join("\n  ", section)));
    return report.toString();
  }
}
