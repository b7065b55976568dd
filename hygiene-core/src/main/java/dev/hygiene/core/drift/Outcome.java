package dev.hygiene.core.drift;

/** The result of an apply. */
public enum Outcome {
  /** The object did not exist. */
  CREATED,
  /** The stored object changed, if only in who owns its fields. */
  UPDATED,
  /** There was nothing to do, or the server found nothing to do. */
  UNCHANGED,
  /**
   * The write has to wait: a rival keeps undoing this repair, the object that it replaces is still
   * being deleted, or the owner has changed since it was read. A requeue has been asked for, if the
   * operator has one. In a failed pass, a child also waits for another that could not be written.
   */
  HELD_BACK,
  /**
   * The object whose status was to be written has been deleted, or a child's owner is gone or
   * going.
   */
  GONE,
  /** The write threw. Only the result of a failed {@code applyChildren} has this outcome. */
  FAILED
}
