package dev.hygiene.test;

import com.tngtech.archunit.lang.ArchRule;
import dev.hygiene.core.HygieneExempt;
import dev.hygiene.core.HygieneExempt.Rule;
import dev.hygiene.test.internal.rules.HygieneRule;
import java.util.List;

/**
 * ArchUnit rules against the code that makes operators noisy. They find API types by following
 * properties from each imported custom resource class, and leave fabric8's models and all other
 * classes alone. The imported classes must be on the class path.
 *
 * <p>A failed check lists the harmful findings apart from the harmless ones, and {@link
 * #harmfulOnly} fails on the former alone. {@link HygieneExempt} makes an exception, and ArchUnit's
 * {@code FreezingArchRule} accepts the violations that a code base has today.
 */
public final class HygieneRules {
  private HygieneRules() {}

  /** All the rules. */
  public static ArchRule all() {
    return new HygieneRule(
        "operators should follow the hygiene rules", List.of(Rule.values()), false);
  }

  /**
   * All the rules, without the findings that can do no harm in the imported program. Those are a
   * primitive, an initial value or a serialised null in a part of a resource that the program never
   * writes. Enforce this first in an existing operator.
   *
   * <p>Import the whole operator, without its tests. When unsure, the rule counts a finding as
   * harmful. So if only the API types are imported, every finding is harmful.
   */
  public static ArchRule harmfulOnly() {
    return new HygieneRule(
        "operators should not break the hygiene rules where that does harm",
        List.of(Rule.values()),
        true);
  }

  /**
   * No primitive in an optional field that users write. Required fields and status may be
   * primitive.
   */
  public static ArchRule noOptionalPrimitives() {
    return rule(
        Rule.OPTIONAL_PRIMITIVES, "optional fields that users write should not be primitives");
  }

  /**
   * No initialiser, constructor, getter or {@code initSpec()} that gives a value to an optional
   * field that users write, or to any top-level field. The rule creates an instance of each API
   * type to find out.
   */
  public static ArchRule noInitialValues() {
    return rule(Rule.INITIAL_VALUES, "fields that users omit should stay null");
  }

  /** No {@code @JsonInclude} that overrides fabric8's default of leaving nulls out. */
  public static ArchRule noSerializedNulls() {
    return rule(Rule.SERIALIZED_NULLS, "API types should not serialise nulls");
  }

  /** No property whose JSON name differs between fabric8 7 (Jackson 2) and 8 (Jackson 3). */
  public static ArchRule noUnstableJsonNames() {
    return rule(
        Rule.UNSTABLE_JSON_NAMES, "API types should have the same JSON names on Jackson 2 and 3");
  }

  /**
   * No {@code update}, {@code replace} or {@code createOrReplace} of a custom resource, and no
   * {@code patchResource} of the Java Operator SDK.
   */
  public static ArchRule noWholeObjectWrites() {
    return rule(Rule.WHOLE_OBJECT_WRITES, "custom resources should not be written whole");
  }

  /** No server-side apply under the manager name that all fabric8 programs share by default. */
  public static ArchRule noDefaultFieldManager() {
    return rule(Rule.DEFAULT_FIELD_MANAGER, "server-side applies should name their field manager");
  }

  private static ArchRule rule(Rule rule, String description) {
    return new HygieneRule(description, List.of(rule), false);
  }
}
