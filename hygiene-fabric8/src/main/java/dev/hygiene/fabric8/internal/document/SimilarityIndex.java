package dev.hygiene.fabric8.internal.document;

import static java.util.Objects.requireNonNull;

import dev.hygiene.fabric8.internal.beans.JsonValues;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the old item of a list that has the most fields in common with a new one, in time that does
 * not grow with the list.
 *
 * <p>No known method is both that fast and exact. So a new item is compared with at most {@link
 * #MAX_CANDIDATES} old ones: the one at its position, those that differ from it in at most one
 * field, and those that share its rarest fields. In a list no longer than that, this is every item
 * with a field in common.
 *
 * <p>For example, if 10,000 items have {@code tls: true} and one has {@code host: a}, the new item
 * {@code {host: a, tls: true, port: 81}} is compared with the one that has {@code host: a}, and
 * with only a few of the others.
 */
final class SimilarityIndex {
  static final int MAX_CANDIDATES = 64;

  /**
   * An old item and how similar it is to a new one.
   *
   * @param index its position in the old list
   * @param common how many fields the two have in common
   */
  record Match(int index, int common) {}

  // A field is a key together with its value, and is given a number. Only fields that occur in both
  // lists are kept, so a value that the code changed in every item does not count as a difference.
  private final Map<Integer, int[]> oldFields = new HashMap<>();
  private final Map<Integer, int[]> newFields = new HashMap<>();
  private final Map<Integer, Set<Integer>> byField = new HashMap<>();
  private final Map<Long, Deque<Integer>> bySignature = new HashMap<>();

  private SimilarityIndex() {}

  /** An index of the old items, for these new ones. Both are given by position, in order. */
  static SimilarityIndex of(
      Map<Integer, Map<String, Object>> before, Map<Integer, Map<String, Object>> after) {
    SimilarityIndex index = new SimilarityIndex();
    Map<String, Integer> numbers = new HashMap<>();
    after.forEach(
        (i, item) ->
            index.newFields.put(
                i,
                fields(item)
                    .mapToInt(field -> numbers.computeIfAbsent(field, unused -> numbers.size()))
                    .toArray()));
    before.forEach(
        (i, item) ->
            index.add(
                i,
                fields(item)
                    .filter(numbers::containsKey)
                    .mapToInt(numbers::get)
                    .sorted()
                    .toArray()));
    index.newFields.replaceAll(
        (i, fields) -> Arrays.stream(fields).filter(index.byField::containsKey).toArray());
    return index;
  }

  /**
   * The best match for the new item at a position; null if no old item has a field in common. A tie
   * goes to the old item at the same position, or else to the first.
   */
  @Nullable Match closest(int position) {
    int[] fields = requireNonNull(newFields.get(position));
    int best = -1;
    int most = 0;
    for (int old : candidates(position, fields)) {
      int[] others = requireNonNull(oldFields.get(old));
      int common = 0;
      for (int field : fields) {
        common += Arrays.binarySearch(others, field) < 0 ? 0 : 1;
      }
      if (common > most || (common == most && best != position && old < best)) {
        best = old;
        most = common;
      }
    }
    return best < 0 ? null : new Match(best, most);
  }

  /** Takes an old item out of the index. */
  void remove(int old) {
    for (int field : requireNonNull(oldFields.remove(old))) {
      itemsWith(field).remove(old);
    }
  }

  private void add(int old, int[] fields) {
    oldFields.put(old, fields);
    for (int field : fields) {
      byField.computeIfAbsent(field, unused -> new LinkedHashSet<>()).add(old);
    }
    for (long signature : signatures(fields)) {
      bySignature.computeIfAbsent(signature, unused -> new ArrayDeque<>(1)).add(old);
    }
  }

  /** The old items worth comparing; the one at the same position comes first. */
  private Set<Integer> candidates(int position, int[] fields) {
    Set<Integer> candidates = new LinkedHashSet<>();
    if (oldFields.containsKey(position)) {
      candidates.add(position);
    }
    for (long signature : signatures(fields)) {
      Deque<Integer> alike = bySignature.get(signature);
      while (alike != null && !alike.isEmpty() && !oldFields.containsKey(alike.element())) {
        alike.remove();
      }
      if (alike != null && !alike.isEmpty() && candidates.size() < MAX_CANDIDATES) {
        candidates.add(alike.element());
      }
    }
    List<Set<Integer>> rarestFirst =
        Arrays.stream(fields)
            .mapToObj(this::itemsWith)
            .sorted(Comparator.comparingInt(Set::size))
            .toList();
    for (Set<Integer> items : rarestFirst) {
      Iterator<Integer> each = items.iterator();
      while (each.hasNext() && candidates.size() < MAX_CANDIDATES) {
        candidates.add(each.next());
      }
    }
    return candidates;
  }

  private Set<Integer> itemsWith(int field) {
    return requireNonNull(byField.get(field));
  }

  private static Stream<String> fields(Map<String, Object> item) {
    return item.entrySet().stream()
        .map(field -> JsonValues.key(Arrays.asList(field.getKey(), field.getValue())));
  }

  /**
   * A hash of all the fields, followed by one hash for each way to leave one field out. Two items
   * that differ in one field therefore share a signature. A collision only adds a candidate.
   */
  private static long[] signatures(int[] fields) {
    long[] hashes =
        Arrays.stream(fields).mapToLong(field -> new SplittableRandom(field).nextLong()).toArray();
    long all = Arrays.stream(hashes).sum();
    return LongStream.concat(LongStream.of(all), Arrays.stream(hashes).map(each -> all - each))
        .toArray();
  }
}
