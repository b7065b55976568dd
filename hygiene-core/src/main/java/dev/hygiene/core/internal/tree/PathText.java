package dev.hygiene.core.internal.tree;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Formats and parses paths. Anything but a plain word is quoted, so every path can be parsed back.
 */
final class PathText {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$-]*");
  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_./:-]*");
  private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
  private static final String STOPS = ".[]=,\" \t\r\n*";

  private PathText() {}

  static String format(Path path) {
    return path.size() == 0 ? "." : path.steps().stream().map(PathText::format).collect(joining());
  }

  private static String format(Step step) {
    if (step instanceof Step.Field field) {
      String name = field.name();
      return NAME.matcher(name).matches() ? "." + name : "[" + Json.write(name) + "]";
    }
    if (step instanceof Step.Key key) {
      return new TreeMap<>(key.fields())
          .entrySet().stream()
              .map(field -> name(field.getKey()) + "=" + value(field.getValue()))
              .collect(joining(",", "[", "]"));
    }
    if (step instanceof Step.Member member) {
      return "[=" + value(member.value()) + "]";
    }
    return step instanceof Step.Index index ? "[" + index.position() + "]" : "[*]";
  }

  private static String name(String name) {
    return NAME.matcher(name).matches() ? name : Json.write(name);
  }

  private static String value(@Nullable Object value) {
    return value instanceof String text
            && WORD.matcher(text).matches()
            && text.equals(Cursor.word(text))
        ? text
        : Json.write(value);
  }

  static Path parse(String text) {
    if (text.equals(".")) {
      return Path.ROOT;
    }
    Cursor cursor = new Cursor(text);
    Path path = Path.ROOT;
    do {
      if (path.size() == Trees.MAX_DEPTH) {
        throw cursor.expected("at most " + Trees.MAX_DEPTH + " steps");
      }
      if (cursor.take('.')) {
        path =
            cursor.take('*') ? path.child(new Step.Any()) : path.field(cursor.until(STOPS + "/"));
      } else if (cursor.take('[')) {
        path = path.child(bracket(cursor));
        cursor.expect(']');
      } else {
        throw cursor.expected("'.' or '['");
      }
    } while (!cursor.atEnd());
    return path;
  }

  private static Step bracket(Cursor cursor) {
    if (cursor.take('*')) {
      return new Step.Any();
    }
    if (cursor.take('=')) {
      return new Step.Member(value(cursor));
    }
    Map<String, Object> key = new TreeMap<>();
    do {
      boolean quoted = cursor.sees('"');
      String name = quoted ? cursor.string() : cursor.until(STOPS);
      if (key.isEmpty() && cursor.sees(']') && (quoted || INDEX.matcher(name).matches())) {
        return quoted ? new Step.Field(name) : new Step.Index(Integer.parseInt(name));
      }
      cursor.expect('=');
      key.put(name, value(cursor));
    } while (cursor.take(','));
    return new Step.Key(key);
  }

  private static @Nullable Object value(Cursor cursor) {
    return cursor.sees('"') || cursor.sees('{') || cursor.sees('[')
        ? cursor.value()
        : Cursor.word(cursor.until(",]"));
  }
}
