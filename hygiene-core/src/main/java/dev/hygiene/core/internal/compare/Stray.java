package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.tree.Path;

/**
 * A live field or item that an apply would leave in place, although an object newly created from
 * desired would not have it.
 */
public record Stray(Path path, Kind kind) {
  /** Why the field is there. */
  public enum Kind {
    /** A default that the server derived from another field, which this apply changes. */
    OUTDATED,
    /**
     * A derived default that is still right. Its owner got it by setting the field that it is
     * derived from, and this apply takes that field over.
     */
    INHERITED,
    /** A default that the server derived from another field, which an earlier write changed. */
    STALE,
    /**
     * The server would refuse it, or prefer it to our value, because of a field that desired sets
     * or drops.
     */
    CONFLICTING,
    /** Another manager added it under a path that the author has declared exclusive. */
    FOREIGN,
    /**
     * We own it and desired drops it, but the server never removes it, as with {@code clusterIP:
     * None}.
     */
    FIXED,
    /** Like {@link #FIXED}, but an earlier write dropped it, so nobody owns it. */
    STUCK
  }
}
