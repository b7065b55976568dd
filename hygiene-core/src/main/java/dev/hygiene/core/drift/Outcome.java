package dev.hygiene.core.drift;

/** What became of a wish to write. */
public enum Outcome {
  /** The object did not exist. */
  CREATED,
  /** The stored object changed, if only in who owns its fields. */
  UPDATED,
  /** There was nothing to do, or the server found nothing to do. */
  UNCHANGED,
  /** A rival keeps undoing this repair, so it waits for the requeue that has been asked for. */
  HELD_BACK,
  /** The object whose status was to be written has been deleted. */
  GONE
}
