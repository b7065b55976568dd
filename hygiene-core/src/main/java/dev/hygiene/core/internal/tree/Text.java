package dev.hygiene.core.internal.tree;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Formats users' values for one-line messages. */
public final class Text {
  private static final int MAX_VALUE = 80;
  private static final int LEAD = 20;
  private static final int MAX_ITEMS = 10;

  private Text() {}

  /** The value as JSON, cut if it is long. */
  public static String value(@Nullable Object value) {
    return cut(Json.write(value), MAX_VALUE);
  }

  /** The value as JSON. A long one is cut to the part where it first differs from {@code other}. */
  public static String valueBeside(@Nullable Object value, @Nullable Object other) {
    String text = Json.write(value);
    String otherText = Json.write(other);
    int start = Arrays.mismatch(text.toCharArray(), otherText.toCharArray()) - LEAD;
    if (start <= LEAD || Math.max(text.length(), otherText.length()) <= MAX_VALUE) {
      return cut(text, MAX_VALUE);
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(start));
    return "..." + cut(text.substring(splitsPair ? start + 1 : start), MAX_VALUE);
  }

  /** The text cut to at most this length, followed by {@code ...} if it was longer. */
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
