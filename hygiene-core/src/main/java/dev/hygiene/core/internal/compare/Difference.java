package dev.hygiene.core.internal.compare;

import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.Path;
import org.jspecify.annotations.Nullable;

/** A {@link Change} before it is masked. It may hold secrets, so it must never be shown. */
public record Difference(
    Path path, Change.Kind kind, @Nullable Object live, @Nullable Object desired) {
  /** A difference that has no values to show. */
  public static Difference at(Path path, Change.Kind kind) {
    return new Difference(path, kind, null, null);
  }

  /** The difference between two unequal values, of which one may be missing. */
  public static Difference between(Path path, @Nullable Object live, @Nullable Object desired) {
    Change.Kind kind = desired == null ? Change.Kind.REMOVED : Change.Kind.CHANGED;
    return new Difference(path, live == null ? Change.Kind.ADDED : kind, live, desired);
  }

  @Override
  public String toString() {
    return kind.toString();
  }
}
