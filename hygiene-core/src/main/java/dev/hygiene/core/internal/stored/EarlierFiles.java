package dev.hygiene.core.internal.stored;

import java.util.Map;
import java.util.Set;

/**
 * What a ConfigMap or Secret held before some of our writes, and so what pods from that time have
 * read.
 */
public sealed interface EarlierFiles {
  /** It did not exist. */
  record Absent() implements EarlierFiles {}

  /** We have overwritten it since, and the digests of its earlier values have been evicted. */
  record Unknown() implements EarlierFiles {}

  /**
   * It held these values.
   *
   * @param files the digest of each value, by key, as {@link Source#files} gives them
   * @param foreign the keys that other writers own, which an input that was given as desired lacks
   */
  record Known(Map<String, Object> files, Set<String> foreign) implements EarlierFiles {}
}
