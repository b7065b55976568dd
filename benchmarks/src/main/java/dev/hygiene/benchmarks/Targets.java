package dev.hygiene.benchmarks;

/** The targets of one benchmark, and what was measured against them. */
final class Targets {
  private final StringBuilder lines = new StringBuilder();
  private boolean allHold = true;

  void atLeast(String what, Number measured, double limit) {
    add(what, measured, "at least", limit, measured.doubleValue() >= limit);
  }

  void atMost(String what, Number measured, double limit) {
    add(what, measured, "at most", limit, measured.doubleValue() <= limit);
  }

  void under(String what, Number measured, double limit) {
    add(what, measured, "under", limit, measured.doubleValue() < limit);
  }

  boolean allHold() {
    return allHold;
  }

  private void add(String what, Number measured, String relation, double limit, boolean holds) {
    allHold &= holds;
    lines.append(
        "%-6s %s: %s (%s %s)%n"
            .formatted(
                holds ? "holds" : "MISSED",
                what,
                text(measured.doubleValue()),
                relation,
                text(limit)));
  }

  private static String text(double value) {
    return value == Math.rint(value) ? "%,.0f".formatted(value) : "%,.2f".formatted(value);
  }

  @Override
  public String toString() {
    return lines.toString();
  }
}
