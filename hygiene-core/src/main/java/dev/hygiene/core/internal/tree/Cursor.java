package dev.hygiene.core.internal.tree;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parser for the text of a path or a JSON value. Its errors never quote the text, which may be
 * secret.
 */
final class Cursor {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_NUMBER_LENGTH = 400;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,4})?");

  private final String text;
  private int position;
  private int depth;
  private final int maxDepth;

  Cursor(String text) {
    this(text, MAX_DEPTH);
  }

  Cursor(String text, int maxDepth) {
    this.text = text;
    this.maxDepth = maxDepth;
  }

  boolean atEnd() {
    return position == text.length();
  }

  boolean sees(char expected) {
    return !atEnd() && text.charAt(position) == expected;
  }

  boolean take(char expected) {
    boolean seen = sees(expected);
    if (seen) {
      position++;
    }
    return seen;
  }

  void expect(char expected) {
    if (!take(expected)) {
      throw expected("'" + expected + "'");
    }
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("the end");
    }
  }

  /** Reads up to the next of the given characters. It fails if that would read nothing. */
  String until(String stops) {
    int start = position;
    while (!atEnd() && stops.indexOf(text.charAt(position)) < 0) {
      position++;
    }
    if (position == start) {
      throw expected("a name or a value");
    }
    return text.substring(start, position);
  }

  /** Reads a JSON value and the whitespace around it. */
  @Nullable Object value() {
    if (++depth > maxDepth) {
      throw expected("at most " + maxDepth + " levels");
    }
    skipSpaces();
    Object value;
    if (sees('"')) {
      value = string();
    } else if (take('{')) {
      value = object();
    } else if (take('[')) {
      value = array();
    } else {
      value = word(until(",]} \t\r\n"));
      if (value instanceof String) {
        throw expected("a JSON value");
      }
    }
    skipSpaces();
    depth--;
    return value;
  }

  /**
   * Parses an unquoted word as a number, a boolean or null. Any other word is returned as it is.
   */
  static @Nullable Object word(String word) {
    return switch (word) {
      case "null" -> null;
      case "true" -> true;
      case "false" -> false;
      default ->
          word.length() <= MAX_NUMBER_LENGTH && NUMBER.matcher(word).matches()
              ? Trees.scalar(new BigDecimal(word))
              : word;
    };
  }

  String string() {
    expect('"');
    StringBuilder out = new StringBuilder();
    while (!take('"')) {
      char c = next();
      out.append(c == '\\' ? escaped() : c);
    }
    return out.toString();
  }

  IllegalArgumentException expected(String what) {
    return new IllegalArgumentException("expected " + what + " at character " + (position + 1));
  }

  private Map<String, Object> object() {
    Map<String, Object> map = new LinkedHashMap<>();
    skipSpaces();
    if (!sees('}')) {
      do {
        skipSpaces();
        String key = string();
        skipSpaces();
        expect(':');
        map.put(key, value());
      } while (take(','));
    }
    expect('}');
    return map;
  }

  private List<Object> array() {
    List<Object> list = new ArrayList<>();
    skipSpaces();
    if (!sees(']')) {
      do {
        list.add(value());
      } while (take(','));
    }
    expect(']');
    return list;
  }

  private char escaped() {
    char c = next();
    if (c == 'u') {
      return (char) HexFormat.fromHexDigits("" + next() + next() + next() + next());
    }
    int index = "\"\\/bfnrt".indexOf(c);
    if (index < 0) {
      throw expected("a JSON escape");
    }
    return "\"\\/\b\f\n\r\t".charAt(index);
  }

  private char next() {
    if (atEnd()) {
      throw expected("a closing quote");
    }
    return text.charAt(position++);
  }

  private void skipSpaces() {
    while (!atEnd() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
  }
}
