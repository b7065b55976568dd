package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.tree.Path;

/**
 * A stored field or item that an apply would leave in place, and that an object created from
 * desired would not have.
 */
public record Stray(Path path, Kind kind) {
  /** Why it is there. */
  public enum Kind {
    /** A default whose cause this apply changes. */
    OUTDATED,
    /** A default that still fits, but whose owner this apply replaces as the owner of its cause. */
    INHERITED,
    /** A default whose cause changed earlier. */
    STALE,
    /** It cannot stand beside a field that desired sets, or without one that desired drops. */
    DISPLACING,
    /** Another manager added it where the author wants no one else's fields. */
    INTRUDING,
    /** Ours, and dropped, but the server never lets it go. */
    FIXED,
    /** The same, where it was dropped earlier. */
    STUCK
  }
}
