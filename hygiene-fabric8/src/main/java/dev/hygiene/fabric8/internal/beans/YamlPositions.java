package dev.hygiene.fabric8.internal.beans;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * Finds parsed YAML nodes in their text. The parser counts code points, but a Java string is
 * indexed by chars, and an emoji takes two of those.
 */
public final class YamlPositions {
  /** The indexes of the code points that take two chars. */
  private final int[] surrogatePairs;

  private YamlPositions(int[] surrogatePairs) {
    this.surrogatePairs = surrogatePairs;
  }

  static YamlPositions in(String text) {
    int[] codePoints = text.codePoints().toArray();
    return new YamlPositions(
        IntStream.range(0, codePoints.length)
            .filter(i -> Character.isSupplementaryCodePoint(codePoints[i]))
            .toArray());
  }

  /** Where a node starts in the text. */
  public int start(Node node) {
    return offset(node.getStartMark());
  }

  /** Where a node ends in the text. A block ends only where the next token starts. */
  public int end(Node node) {
    return offset(node.getEndMark());
  }

  private int offset(Optional<Mark> mark) {
    int index = mark.orElseThrow().getIndex();
    int found = Arrays.binarySearch(surrogatePairs, index);
    return index + (found < 0 ? -found - 1 : found);
  }
}
