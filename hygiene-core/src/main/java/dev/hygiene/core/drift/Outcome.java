package dev.hygiene.core.drift;

/** What became of a wish to write. */
public enum Outcome {
  /** The object did not exist. */
  CREATED,
  /** The stored object changed, if only in who owns its fields. */
  UPDATED,
  /** There was nothing to do, or the server found nothing to do. */
  UNCHANGED,
  /**
   * The write has to wait: a rival keeps undoing this repair, or the object that it replaces is
   * still being deleted. A requeue has been asked for, if the operator has one.
   */
  HELD_BACK,
  /**
   * The object whose status was to be written has been deleted, or a child's owner is gone or
   * going.
   */
  GONE
}
