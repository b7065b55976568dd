package dev.hygiene.test.internal.rules;

/**
 * Whether a finding can do harm in this program, and why.
 *
 * @param heading what the report prints above the findings that share it
 */
record Verdict(boolean harmful, String heading) {
  static Verdict harmful(String reason) {
    return new Verdict(true, "Harmful: " + reason);
  }

  static Verdict harmless(String reason) {
    return new Verdict(false, "Harmless for now: " + reason);
  }
}
