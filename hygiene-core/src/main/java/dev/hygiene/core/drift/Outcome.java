package dev.hygiene.core.drift;

/** The result of an apply. */
public enum Outcome {
  /** The object did not exist. */
  CREATED,
  /** The stored object changed, even if only in its managedFields. */
  UPDATED,
  /** Nothing was sent, or the request changed nothing. */
  UNCHANGED,
  /**
   * The write has to wait, and the result's reason says why. A child may wait for another, or be
   * held by the operator. Or another writer keeps undoing the write, the object that it replaces is
   * still being deleted, or the owner has changed since it was read. Where no event will end the
   * wait, a requeue has been requested.
   */
  HELD_BACK,
  /**
   * The object whose status was to be written has been deleted, or a child's owner has been or is
   * being deleted.
   */
  GONE,
  /**
   * The write threw an exception. Only the result of a failed {@code applyChildren} has this
   * outcome.
   */
  FAILED
}
