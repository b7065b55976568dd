package dev.hygiene.core.restart;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps a DTO property out of the restart hash: replicas, or a setting that pods reload live.
 * Unmarked properties restart, so forgetting the mark is safe.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.RECORD_COMPONENT})
public @interface NoRestart {
  /**
   * On a map, the keys to leave out, where {@code *} matches any text; its other keys still
   * restart. By default the whole property is left out.
   */
  String[] keys() default {};
}
