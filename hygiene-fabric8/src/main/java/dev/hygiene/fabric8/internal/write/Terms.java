package dev.hygiene.fabric8.internal.write;

/** What an apply may do besides writing its object, and whom it asks first. */
public record Terms(Recreate recreate, Confirmation confirmation) {
  /** Those of a call that never deletes. */
  static final Terms PLAIN = new Terms(Recreate.NEVER, Confirmation.NONE);

  /** Whether an object is replaced when its edit is refused as immutable. */
  public enum Recreate {
    NEVER,
    /** Not by this call, which only finishes a replacement that an earlier one began. */
    LATER,
    NOW
  }
}
