package dev.hygiene.core.internal.stored;

import java.util.Map;
import java.util.Set;

/** What a ConfigMap or Secret held when the pods of a workload that has no baseline started. */
public sealed interface EarlierFiles {
  /** It did not exist. */
  record Absent() implements EarlierFiles {}

  /** It has been rewritten since, and what it held is forgotten. */
  record Unknown() implements EarlierFiles {}

  /**
   * It held these.
   *
   * @param files as {@link Source#files} gives them
   * @param foreign the keys that other writers added, which an input need not have
   */
  record Known(Map<String, Object> files, Set<String> foreign) implements EarlierFiles {}
}
