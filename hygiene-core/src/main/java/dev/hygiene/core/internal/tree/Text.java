package dev.hygiene.core.internal.tree;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Puts users' values into one-line messages. */
public final class Text {
  private static final int MAX_VALUE = 80;
  private static final int MAX_ITEMS = 10;

  private Text() {}

  /** The value as JSON, cut if it is long. */
  public static String value(@Nullable Object value) {
    return cut(Json.write(value), MAX_VALUE);
  }

  /** At most so many characters of the text, and a mark if there were more. */
  public static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    boolean splitsPair = Character.isHighSurrogate(text.charAt(length - 1));
    return text.substring(0, splitsPair ? length - 1 : length) + "...";
  }

  /** The first few items, and how many more there are. */
  public static String list(Collection<?> items, String separator) {
    String first = items.stream().limit(MAX_ITEMS).map(String::valueOf).collect(joining(separator));
    int more = items.size() - MAX_ITEMS;
    return more > 0 ? first + separator + "and " + more + " more" : first;
  }
}
