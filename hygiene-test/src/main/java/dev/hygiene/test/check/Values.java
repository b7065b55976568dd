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

/** Makes up values for a schema. They are likely to be valid; the server has the last word. */
final class Values {
  private static final String PROBE = "probe";

  /**
   * The first passes for a name, a label, a quantity and a duration. The others are for patterns
   * and formats.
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
  private static final Pattern ALTERNATIVE = Pattern.compile("(?<=[(|^:])[\\w-]+(?=[)|$])");

  private Values() {}

  /** Whether the schema lists all that it allows, so that each is worth a try. */
  static boolean areListed(Map<String, Object> schema) {
    return schema.containsKey("enum") || "boolean".equals(schema.get("type"));
  }

  /** Values other than the current one, the best first. */
  static List<Object> other(Map<String, Object> schema, @Nullable Object current, Path path) {
    Object from = Trees.scalar(current == null ? schema.get("default") : current);
    return candidates(schema, from, path).filter(value -> !value.equals(from)).distinct().toList();
  }

  /** A value with nothing in it but what is required, and a name if it can have one. */
  static @Nullable Object least(Map<String, Object> schema, Path path) {
    return schema.containsKey("default")
        ? Trees.copy(schema.get("default"))
        : candidates(schema, null, path).findFirst().orElse(null);
  }

  /** A key to add to a map. */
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
      return Stream.of(leastObject(schema, path));
    } else if ("array".equals(type)) {
      List<Object> items = new ArrayList<>();
      if (bound(schema, "minItems", 0) > 0) {
        items.add(least(Trees.map(schema.get("items")), path));
      }
      return Stream.of(items);
    }
    Stream<Object> texts = texts(schema, Objects.toString(from, ""), path).map(text -> text);
    return schema.containsKey("x-kubernetes-int-or-string") && from == null && !isAmount(path)
        ? Stream.concat(numbers(schema, null), texts)
        : texts;
  }

  private static Map<String, Object> leastObject(Map<String, Object> schema, Path path) {
    Map<String, Object> object = new LinkedHashMap<>();
    Trees.map(schema.get("properties"))
        .forEach(
            (name, inner) -> {
              if (Trees.list(schema.get("required")).contains(name)
                  || (name.equals("name") && path.name().isEmpty())) {
                object.put(name, least(Trees.map(inner), path.field(name)));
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
    // A request must not be above its limit.
    Stream<String> amounts =
        isAmount(path)
            ? Stream.of(path.parent().name().equals("limits") ? "7319Gi" : "1m")
            : Stream.empty();
    return Stream.of(
            from.matches("true|false") ? Stream.of("true", "false") : Stream.<String>empty(),
            nextAt(LAST_DIGIT, from),
            nextAt(LAST_LETTER, from),
            amounts,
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

  private static boolean isAmount(Path path) {
    return path.size() > 1 && !newKey(path.parent()).equals(PROBE);
  }

  /** The text with one character replaced by its neighbour, which keeps its form. */
  private static Stream<String> nextAt(Pattern place, String text) {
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
    } catch (PatternSyntaxException onlyGoReadsIt) {
      return text -> true;
    }
  }

  private static double bound(Map<String, Object> schema, String name, double otherwise) {
    return schema.get(name) instanceof Number number ? number.doubleValue() : otherwise;
  }
}
