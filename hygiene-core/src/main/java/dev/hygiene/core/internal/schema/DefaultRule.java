package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A default that the server fills in: one row of defaults.tsv, or a default from a CRD's schema.
 *
 * @param value the default, as a tree; unused if there is a sibling
 * @param sibling the field whose value is copied, if any
 * @param when the conditions on the struct that has the field
 */
public record DefaultRule(@Nullable Object value, @Nullable String sibling, List<When> when) {
  private static final Pattern CONDITION = Pattern.compile("(!?)([\\w.]+)(?:([=~])(.*))?");

  /** A default that always applies. */
  public static DefaultRule always(Object value) {
    return new DefaultRule(value, null, List.of());
  }

  /** Reads the last two columns of the table of defaults. */
  static DefaultRule parse(String value, String conditions) {
    List<When> when = conditions(conditions);
    return value.startsWith("=")
        ? new DefaultRule(null, value.substring(1), when)
        : new DefaultRule(Json.read(value), null, when);
  }

  /** Whether the default depends on other fields, so that a stored one can become outdated. */
  public boolean dependsOnSiblings() {
    return sibling != null || !when.isEmpty();
  }

  static List<When> conditions(String text) {
    return text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split(" & ", -1)).map(DefaultRule::condition).toList();
  }

  private static When condition(String text) {
    Matcher parts = CONDITION.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("not a condition: " + text);
    }
    List<String> path = List.of(parts.group(2).split("\\.", -1));
    if ("=".equals(parts.group(3))) {
      Object expected = Json.read(parts.group(4));
      return new When(path, true, actual -> Objects.equals(expected, actual));
    }
    if ("~".equals(parts.group(3))) {
      Pattern pattern = Pattern.compile(parts.group(4));
      return new When(
          path, false, actual -> pattern.matcher(Objects.toString(actual, "")).matches());
    }
    boolean absent = !parts.group(1).isEmpty();
    return new When(path, false, actual -> (actual == null) == absent);
  }

  /**
   * A condition on another field.
   *
   * @param defaulted whether that field's own default is filled in before it is tested
   */
  public record When(List<String> path, boolean defaulted, Predicate<@Nullable Object> holds) {}
}
