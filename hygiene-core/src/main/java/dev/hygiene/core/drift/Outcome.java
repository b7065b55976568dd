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
   * The write has to wait, because another writer keeps undoing it, the object that it replaces is
   * still being deleted, or the owner has changed since it was read. A requeue has been requested,
   * if the operator has set one up. In a failed {@code applyChildren}, a child may also wait for
   * another that could not be written.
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
