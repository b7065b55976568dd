package dev.hygiene.core;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Exempts a property, a method, or a class and its nested classes from some of the ArchUnit rules
 * in {@code hygiene-test}. It has no effect on the running operator.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface HygieneExempt {
  /** The rules that do not apply here. */
  Rule[] from();

  /**
   * Why breaking the rules is harmless or acceptable here. With a blank reason, nothing is
   * exempted.
   */
  String reason();

  /** The rules, each named for what it forbids. */
  enum Rule {
    /** A primitive type for an optional field of a resource that users write. */
    OPTIONAL_PRIMITIVES,
    /** An initialiser on an optional field of a resource that users write. */
    INITIAL_VALUES,
    /** A property that is written as {@code null}. */
    SERIALIZED_NULLS,
    /** A property whose JSON name differs between Jackson 2 and 3. */
    UNSTABLE_JSON_NAMES,
    /** A write of a whole custom resource. */
    WHOLE_OBJECT_WRITES,
    /** A server-side apply under fabric8's default field manager. */
    DEFAULT_FIELD_MANAGER
  }
}
