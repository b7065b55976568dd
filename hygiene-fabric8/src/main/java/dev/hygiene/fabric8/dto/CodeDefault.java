package dev.hygiene.fabric8.dto;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The default of a nullable property, known only to the code. Unlike fabric8's {@code @Default} it
 * stays out of the CRD, so the server never writes it into the user's document. {@link
 * Defaults#fill} supplies it, and {@link DefaultOmittingSerializer} leaves it out.
 *
 * <p>These are errors that name the class and the property: a default that does not fit the type,
 * both annotations on one property, and this annotation on a property that an initialiser gives
 * another value. fabric8's generator puts no default into the CRD for {@code @Default("")}, so that
 * one acts like this annotation.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface CodeDefault {
  /**
   * For a {@code String}, the text itself. For any other type, the value in JSON or YAML: {@code
   * "8080"}, {@code "10Gi"}, {@code "[a, b]"}, or {@code "{}"} for an object with its own defaults.
   */
  String value();
}
