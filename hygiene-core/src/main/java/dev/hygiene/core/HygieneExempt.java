package dev.hygiene.core;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Excepts a property, a method, or a class with its nested classes from some of the ArchUnit rules
 * in {@code hygiene-test}. It has no effect on the running operator.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface HygieneExempt {
  /** The rules that do not apply here. */
  Rule[] from();

  /** Why the harm cannot come about here, or is accepted. A blank reason excepts nothing. */
  String reason();

  /** The rules, each named for what it forbids. */
  enum Rule {
    /** A primitive in an optional field of what users write. */
    OPTIONAL_PRIMITIVES,
    /** An initialiser that gives such a field a value. */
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
