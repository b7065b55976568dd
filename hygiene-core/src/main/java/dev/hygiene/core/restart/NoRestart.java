package dev.hygiene.core.restart;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps a DTO property out of the restart hash, for example the replicas or a setting that pods
 * reload while they run. A change to any other property restarts the pods, so forgetting this
 * annotation never loses a change.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.RECORD_COMPONENT})
public @interface NoRestart {
  /**
   * For a map, the keys to leave out, where {@code *} matches any text. A change to its other keys
   * still restarts the pods. By default the whole property is left out.
   */
  String[] keys() default {};
}
