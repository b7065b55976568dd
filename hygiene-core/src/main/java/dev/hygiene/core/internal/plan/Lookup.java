package dev.hygiene.core.internal.plan;

/** Asks for an object as it is stored, and changes nothing. */
public record Lookup(Target target, Need need) implements Intent {
  /** How current and complete the returned copy must be. */
  public enum Need {
    /** Like {@link #NEWEST}, but an object that the cache lacks counts as absent without a read. */
    TENTATIVE,
    /** No older than our own writes. */
    NEWEST,
    /** Like {@link #NEWEST}, and with no field stripped except perhaps the status. */
    WHOLE,
    /** Like {@link #WHOLE}, and with the whole status. */
    WITH_STATUS,
    /** Read from the server now. */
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
          case WITH_STATUS -> live.showsAll(true);
          case FRESH -> live.isFresh();
        };
    return good ? Decision.Quiet.of(live) : new Decision.NeedsRead();
  }
}
