package dev.hygiene.core.internal.yaml;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Turns a parser's indexes into offsets in the whole text. The parser has seen only a part of it,
 * and counts code points, whereas an emoji takes two chars of a Java string.
 */
final class Offsets {
  /** The indexes of the code points that take two chars. */
  private final int[] surrogatePairs;

  private final int start;
  private final int end;

  /** Offsets for a parsed text that stands between these two in the whole. */
  Offsets(String parsed, int start, int end) {
    int[] codePoints = parsed.codePoints().toArray();
    this.surrogatePairs =
        IntStream.range(0, codePoints.length)
            .filter(i -> Character.isSupplementaryCodePoint(codePoints[i]))
            .toArray();
    this.start = start;
    this.end = end;
  }

  int of(int index) {
    int found = Arrays.binarySearch(surrogatePairs, index);
    return Math.min(end, start + index + (found < 0 ? -found - 1 : found));
  }
}
