package dev.hygiene.core.internal.tree;

import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON, for managedFields keys, paths and apply bodies. Core cannot use Jackson,
 * because fabric8 7 and 8 bring different major versions of it.
 */
public final class Json {
  private Json() {}

  /**
   * Reads one small value. Numbers are normalized by {@link Trees#scalar}.
   *
   * @throws IllegalArgumentException if the text is not exactly one JSON value
   */
  public static @Nullable Object read(String text) {
    return read(new Cursor(text));
  }

  /** Like {@link #read(String)}, for a whole object of up to {@link Trees#MAX_DEPTH} levels. */
  public static @Nullable Object readObject(String text) {
    return read(new Cursor(text, Trees.MAX_DEPTH));
  }

  private static @Nullable Object read(Cursor cursor) {
    Object value = cursor.value();
    cursor.expectEnd();
    return value;
  }

  /** Writes a tree on one line, as JSON that a YAML parser reads the same way. */
  public static String write(@Nullable Object value) {
    StringBuilder out = new StringBuilder();
    write(value, out);
    return out.toString();
  }

  private static void write(@Nullable Object value, StringBuilder out) {
    String separator = "";
    if (value instanceof Map) {
      out.append('{');
      for (var entry : Trees.map(value).entrySet()) {
        quote(entry.getKey(), out.append(separator));
        write(entry.getValue(), out.append(':'));
        separator = ",";
      }
      out.append('}');
    } else if (value instanceof List<?> list) {
      out.append('[');
      for (Object item : list) {
        write(item, out.append(separator));
        separator = ",";
      }
      out.append(']');
    } else if (value instanceof String text) {
      quote(text, out);
    } else if (value instanceof byte[] bytes) {
      quote(Base64.getEncoder().encodeToString(bytes), out);
    } else {
      out.append(value);
    }
  }

  // The server parses an apply body as YAML, which refuses raw control characters, folds Unicode
  // line breaks, and refuses surrogate pairs when they are escaped.
  private static void quote(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (c == '\n') {
        out.append("\\n");
      } else if (Character.isISOControl(c)
          || c == 0x2028
          || c == 0x2029
          || c == 0xfeff
          || c >= 0xfffe) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
  }
}
