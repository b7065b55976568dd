package dev.hygiene.fabric8.internal.children;

import dev.hygiene.fabric8.internal.external.RecordList;
import java.util.List;

/**
 * The caller's list.
 *
 * @param set the set's name; empty for the default set
 */
public record ChildList(String set, List<Entry> entries, List<RecordList> records) {
  static final ChildList EMPTY = new ChildList("", List.of(), List.of());
}
