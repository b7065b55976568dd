package dev.hygiene.test.check;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates values for a field from its OpenAPI schema. They are only likely to be valid, so
 * callers try the next one if the server rejects one.
 */
final class SampleValues {
  private static final String PROBE = "probe";

  /**
   * Strings to try. The first is valid as a name, a label value, a quantity and a duration. The
   * others are for fields with a pattern or a format.
   */
  private static final List<String> TEXTS =
      List.of(
          "7319m",
          PROBE,
          "probe.example.com",
          "7319",
          "7319Mi",
          "7.3.19",
          "v7",
          "PROBE",
          "/probe",
          "https://probe.example.com",
          "probe@example.com",
          "192.0.2.19",
          "192.0.2.0/24",
          "*/7 * * * *",
          "07:31",
          "2031-07-19",
          "2031-07-19T00:00:00Z",
          "cHJvYmU=",
          "73190000-0000-4000-8000-000000000000");

  private static final Pattern LAST_DIGIT = Pattern.compile("\\d(?=\\D*$)");
  private static final Pattern LAST_LETTER = Pattern.compile("[a-zA-Z](?=[^a-zA-Z]*$)");

  /** Finds the literal alternatives in a schema's pattern, such as a and b in {@code ^(a|b)$}. */
  private static final Pattern ALTERNATIVE = Pattern.compile("(?<=[(|^:])[\\w-]+(?=[)|$])");

  private SampleValues() {}

  /** Whether the field is an enum or a boolean, so that each of its values is worth trying. */
  static boolean isEnumerated(Map<String, Object> schema) {
    return schema.containsKey("enum") || "boolean".equals(schema.get("type"));
  }

  /**
   * Values other than the current one, or than the default if the field is unset. The most
   * promising come first.
   */
  static List<Object> alternatives(
      Map<String, Object> schema, @Nullable Object current, Path path) {
    Object from = Trees.scalar(current == null ? schema.get("default") : current);
    return candidates(schema, from, path).filter(value -> !value.equals(from)).distinct().toList();
  }

  /**
   * The schema's default, or else a minimal value. An object gets only its required properties, and
   * also a name if it is a list item that can have one.
   */
  static @Nullable Object minimal(Map<String, Object> schema, Path path) {
    return schema.containsKey("default")
        ? Trees.copy(schema.get("default"))
        : candidates(schema, null, path).findFirst().orElse(null);
  }

  /** A key to add to a map. Resource limits and requests need the name of a real resource. */
  static String newKey(Path map) {
    return Set.of("limits", "requests").contains(map.name()) ? "cpu" : PROBE;
  }

  private static Stream<Object> candidates(
      Map<String, Object> schema, @Nullable Object from, Path path) {
    if (schema.containsKey("enum")) {
      return Trees.list(schema.get("enum")).stream().filter(Objects::nonNull);
    }
    Object type = schema.get("type");
    if ("boolean".equals(type) || from instanceof Boolean) {
      return Stream.of(true, false);
    } else if ("integer".equals(type) || "number".equals(type) || from instanceof Number) {
      return numbers(schema, from);
    } else if ("object".equals(type)) {
      return Stream.of(minimalObject(schema, path));
    } else if ("array".equals(type)) {
      List<Object> items = new ArrayList<>();
      if (bound(schema, "minItems", 0) > 0) {
        items.add(minimal(Trees.map(schema.get("items")), path));
      }
      return Stream.of(items);
    }
    Stream<Object> texts = texts(schema, Objects.toString(from, ""), path).map(text -> text);
    return schema.containsKey("x-kubernetes-int-or-string")
            && from == null
            && !isResourceQuantity(path)
        ? Stream.concat(numbers(schema, null), texts)
        : texts;
  }

  private static Map<String, Object> minimalObject(Map<String, Object> schema, Path path) {
    Map<String, Object> object = new LinkedHashMap<>();
    Trees.map(schema.get("properties"))
        .forEach(
            (name, inner) -> {
              if (Trees.list(schema.get("required")).contains(name)
                  || (name.equals("name") && path.name().isEmpty())) {
                object.put(name, minimal(Trees.map(inner), path.field(name)));
              }
            });
    return object;
  }

  private static Stream<Object> numbers(Map<String, Object> schema, @Nullable Object from) {
    double min = bound(schema, "minimum", Long.MIN_VALUE);
    double max = bound(schema, "maximum", Long.MAX_VALUE);
    double step = bound(schema, "multipleOf", 1);
    double base = from instanceof Number number ? number.doubleValue() : Math.max(min, step);
    return Stream.of(base + step, base + 2 * step, base - step, base, (base + max) / 2, min, max)
        .filter(number -> number >= min && number <= max)
        .map(number -> requireNonNull(Trees.scalar(number)));
  }

  private static Stream<String> texts(Map<String, Object> schema, String from, Path path) {
    String pattern = Objects.toString(schema.get("pattern"), "");
    int minLength = (int) bound(schema, "minLength", 0);
    // A resource request must not exceed its limit, so limits get a huge value and requests a tiny
    // one.
    Stream<String> quantities =
        isResourceQuantity(path)
            ? Stream.of(path.parent().name().equals("limits") ? "7319Gi" : "1m")
            : Stream.empty();
    return Stream.of(
            from.matches("true|false") ? Stream.of("true", "false") : Stream.<String>empty(),
            withCharacterChanged(LAST_DIGIT, from),
            withCharacterChanged(LAST_LETTER, from),
            quantities,
            TEXTS.stream(),
            ALTERNATIVE.matcher(pattern).results().map(MatchResult::group),
            Stream.of("p".repeat(Math.max(1, Math.min(minLength, 1000)))))
        .flatMap(texts -> texts)
        .filter(
            text ->
                text.length() >= minLength
                    && text.length() <= bound(schema, "maxLength", Integer.MAX_VALUE))
        .filter(matching(pattern));
  }

  /** Whether the path is an entry of {@code limits} or {@code requests}. */
  private static boolean isResourceQuantity(Path path) {
    return path.size() > 1 && !newKey(path.parent()).equals(PROBE);
  }

  /**
   * The text with the matched character replaced by the next digit or letter, so that it keeps its
   * format: {@code web:1.4} becomes {@code web:1.5}. For 9, z and Z it takes the previous one.
   */
  private static Stream<String> withCharacterChanged(Pattern place, String text) {
    Matcher match = place.matcher(text);
    return match.find()
        ? Stream.of(
            match.replaceFirst(
                String.valueOf(
                    (char) (match.group().charAt(0) + (match.group().matches("[9zZ]") ? -1 : 1)))))
        : Stream.empty();
  }

  private static Predicate<String> matching(String pattern) {
    try {
      return Pattern.compile(pattern).asPredicate();
    } catch (PatternSyntaxException goOnlySyntax) {
      return text -> true;
    }
  }

  private static double bound(Map<String, Object> schema, String name, double otherwise) {
    return schema.get(name) instanceof Number number ? number.doubleValue() : otherwise;
  }
}
