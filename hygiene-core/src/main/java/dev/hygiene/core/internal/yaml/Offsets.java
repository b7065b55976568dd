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

  /** Offsets for a parsed text that starts at this offset in the whole. */
  Offsets(String parsed, int start) {
    int[] codePoints = parsed.codePoints().toArray();
    this.surrogatePairs =
        IntStream.range(0, codePoints.length)
            .filter(i -> Character.isSupplementaryCodePoint(codePoints[i]))
            .toArray();
    this.start = start;
  }

  int of(int index) {
    int found = Arrays.binarySearch(surrogatePairs, index);
    return start + index + (found < 0 ? -found - 1 : found);
  }
}
