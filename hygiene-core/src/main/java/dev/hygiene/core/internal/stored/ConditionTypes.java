package dev.hygiene.core.internal.stored;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who writes the conditions of an atomic list, as far as that is known. It is stored in an {@link
 * OwnerRecord}, such as {@code v1:Ready=ours,Synced=theirs}.
 *
 * @param ours the types that the author has added or changed
 * @param theirs the types that stayed for other controllers although the author left them out
 * @param dropped the {@linkplain #digest digests} of our conditions that a write was about to
 *     remove. If it failed they are still ours, while their types are free for others to use
 */
public record ConditionTypes(Set<String> ours, Set<String> theirs, Set<String> dropped) {
  private static final String OURS = "=ours";
  private static final String THEIRS = "=theirs";
  private static final String DROPPED = "=dropped";

  /** The record in an annotation's value. */
  public static ConditionTypes parse(@Nullable Object stored) {
    Set<String> items = OwnerRecord.parse(stored);
    return new ConditionTypes(
        namesIn(items, OURS), namesIn(items, THEIRS), namesIn(items, DROPPED));
  }

  private static Set<String> namesIn(Set<String> items, String suffix) {
    return items.stream()
        .filter(item -> item.endsWith(suffix))
        .map(item -> OwnerRecord.decode(item.substring(0, item.length() - suffix.length())))
        .collect(toUnmodifiableSet());
  }

  public static String digest(Object condition) {
    return Encoding.hex(condition, 4);
  }

  /** Whether a write was about to remove this very condition. */
  public boolean wasDropped(Object condition) {
    return !dropped.isEmpty() && dropped.contains(digest(condition));
  }

  /** The annotation's value; null if nothing is known. */
  public @Nullable String format() {
    Set<String> items = new HashSet<>();
    ours.forEach(type -> items.add(OwnerRecord.encode(type) + OURS));
    theirs.forEach(type -> items.add(OwnerRecord.encode(type) + THEIRS));
    dropped.forEach(digest -> items.add(digest + DROPPED));
    return OwnerRecord.format(items);
  }

  public boolean isEmpty() {
    return ours.isEmpty() && theirs.isEmpty() && dropped.isEmpty();
  }

  /** Whether storing the other record in the place of this one would add nothing. */
  public boolean covers(ConditionTypes other) {
    return ours.equals(other.ours)
        && theirs.equals(other.theirs)
        && dropped.containsAll(other.dropped);
  }
}
