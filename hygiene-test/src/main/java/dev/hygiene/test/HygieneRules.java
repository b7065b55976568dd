package dev.hygiene.test;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.lang.AbstractClassesTransformer;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.hygiene.core.HygieneExempt;
import dev.hygiene.core.HygieneExempt.Rule;
import dev.hygiene.test.internal.rules.CallChecks;
import dev.hygiene.test.internal.rules.TypeChecks;
import dev.hygiene.test.internal.rules.Violation;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * ArchUnit rules against the code that makes operators noisy. They find API types by following
 * properties from each imported custom resource class, and leave fabric8's models and all other
 * classes alone. The imported classes must be on the class path.
 *
 * <p>{@link HygieneExempt} makes an exception, and ArchUnit's {@code FreezingArchRule} accepts the
 * violations that a code base has today.
 */
public final class HygieneRules {
  private HygieneRules() {}

  /** All the rules. */
  public static ArchRule all() {
    return CompositeArchRule.of(
            List.of(
                noOptionalPrimitives(),
                noInitialValues(),
                noSerializedNulls(),
                noUnstableJsonNames(),
                noWholeObjectWrites(),
                noDefaultFieldManager()))
        .as("operators should follow the hygiene rules");
  }

  /** No primitive in an optional field of what users write. Required fields and status may. */
  public static ArchRule noOptionalPrimitives() {
    return rule(
        Rule.OPTIONAL_PRIMITIVES,
        "optional fields that users write should not be primitives",
        TypeChecks::optionalPrimitives);
  }

  /**
   * No initialiser, constructor, getter or {@code initSpec()} that gives a value to an optional
   * field of what users write, or to any top-level one. It creates an instance of each API type.
   */
  public static ArchRule noInitialValues() {
    return rule(
        Rule.INITIAL_VALUES, "fields that users omit should stay null", TypeChecks::initialValues);
  }

  /** No {@code @JsonInclude} that overrides fabric8's default of leaving nulls out. */
  public static ArchRule noSerializedNulls() {
    return rule(
        Rule.SERIALIZED_NULLS, "API types should not serialise nulls", TypeChecks::serializedNulls);
  }

  /** No property whose JSON name differs between fabric8 7 (Jackson 2) and 8 (Jackson 3). */
  public static ArchRule noUnstableJsonNames() {
    return rule(
        Rule.UNSTABLE_JSON_NAMES,
        "API types should have the same JSON names on Jackson 2 and 3",
        TypeChecks::unstableNames);
  }

  /**
   * No {@code update}, {@code replace} or {@code createOrReplace} of a custom resource, and no
   * {@code patchResource} of the Java Operator SDK.
   */
  public static ArchRule noWholeObjectWrites() {
    return rule(
        Rule.WHOLE_OBJECT_WRITES,
        "custom resources should not be written whole",
        CallChecks::wholeObjectWrites);
  }

  /** No server-side apply under the manager name that all fabric8 programs share by default. */
  public static ArchRule noDefaultFieldManager() {
    return rule(
        Rule.DEFAULT_FIELD_MANAGER,
        "server-side applies should name their field manager",
        CallChecks::defaultManagers);
  }

  // A frozen rule's violations are stored under its description, which must therefore not change.
  private static ArchRule rule(
      Rule rule, String description, Function<JavaClasses, Stream<Violation>> search) {
    var violations =
        new AbstractClassesTransformer<String>("violations") {
          @Override
          public Iterable<String> doTransform(JavaClasses classes) {
            if (classes.isEmpty()) {
              throw new AssertionError(
                  "No class was imported for the rule '"
                      + description
                      + "'. Check the package name.");
            }
            return search
                .apply(classes)
                .flatMap(found -> found.message(rule).stream())
                .distinct()
                .toList();
          }
        };
    var notExist =
        new ArchCondition<String>("not exist") {
          @Override
          public void check(String message, ConditionEvents events) {
            events.add(SimpleConditionEvent.violated(message, message));
          }
        };
    return ArchRuleDefinition.all(violations)
        .should(notExist)
        .as(description)
        .allowEmptyShould(true);
  }
}
