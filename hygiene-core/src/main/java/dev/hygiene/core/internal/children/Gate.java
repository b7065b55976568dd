package dev.hygiene.core.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a listed child, or a list of external records, waits for before it is written.
 *
 * @param after the children that must be ready before any write
 * @param createdAfter the children that must be ready before it is created
 * @param held the author's reason to wait; null if there is none
 */
public record Gate(List<ObjectRef> after, List<ObjectRef> createdAfter, @Nullable String held) {
  /** The gate of a child that waits for nothing. */
  public static final Gate OPEN = new Gate(List.of(), List.of(), null);

  /** A gate that waits for all that either does. */
  public Gate and(Gate other) {
    return new Gate(
        Stream.concat(after.stream(), other.after.stream()).toList(),
        Stream.concat(createdAfter.stream(), other.createdAfter.stream()).toList(),
        held == null ? other.held : other.held == null ? held : held + ", and " + other.held);
  }

  /** All the children that it may wait for. */
  public List<ObjectRef> awaited() {
    return createdAfter.isEmpty()
        ? after
        : Stream.concat(after.stream(), createdAfter.stream()).toList();
  }

  /** Whether it can hold back a change to a child that exists. */
  public boolean holdsUpdates() {
    return held != null || !after.isEmpty();
  }

  /** Why the write must wait; null if it need not. */
  public @Nullable String whyClosed(BooleanSupplier exists, Predicate<ObjectRef> isReady) {
    if (held != null) {
      return held;
    }
    for (ObjectRef other : createdAfter.isEmpty() || exists.getAsBoolean() ? after : awaited()) {
      if (!isReady.test(other)) {
        return "it comes after " + other + ", which is not ready";
      }
    }
    return null;
  }

  /**
   * A chain of children that ends where it began, so that none could be written first; empty if
   * there is none.
   *
   * @param predecessors for each child, those that must be written before it
   */
  public static List<ObjectRef> cycleIn(Map<ObjectRef, List<ObjectRef>> predecessors) {
    // Remove children that wait for no remaining one, until only those in or behind a cycle are
    // left.
    Map<ObjectRef, List<ObjectRef>> left = new LinkedHashMap<>(predecessors);
    for (int size = -1; size != left.size(); ) {
      size = left.size();
      left.values().removeIf(others -> others.stream().noneMatch(left::containsKey));
    }
    List<ObjectRef> chain = new ArrayList<>(left.keySet().stream().limit(1).toList());
    while (!chain.isEmpty()) {
      ObjectRef last = chain.get(chain.size() - 1);
      if (chain.indexOf(last) < chain.size() - 1) {
        return chain.subList(chain.indexOf(last), chain.size());
      }
      requireNonNull(left.get(last)).stream()
          .filter(left::containsKey)
          .limit(1)
          .forEach(chain::add);
    }
    return chain;
  }
}
