package dev.hygiene.core.internal.plan;

/** Asks for an object as it is stored, and changes nothing. */
public record Lookup(Target target, Need need) implements Intent {
  /** How good the answer must be. */
  public enum Need {
    /**
     * As {@link #NEWEST}, but a cache that lacks the object is believed, as it is for a creation.
     */
    TENTATIVE,
    /** No older than our own writes. */
    NEWEST,
    /** That, and with all but its status. */
    WHOLE,
    /** From the server. */
    FRESH
  }

  @Override
  public String part() {
    return "lookup";
  }

  Decision plan(Live live) {
    boolean good =
        switch (need) {
          case TENTATIVE, NEWEST -> true;
          case WHOLE -> live.showsAll(false);
          case FRESH -> live.isFresh();
        };
    return good ? Decision.Quiet.of(live) : new Decision.NeedsRead();
  }
}
