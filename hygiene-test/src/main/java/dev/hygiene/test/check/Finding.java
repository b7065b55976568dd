package dev.hygiene.test.check;

/**
 * One problem that the check found in an operator. It names fields, and not their values. Where it
 * quotes the operator's output or status, the values of the Secrets that were applied or created
 * are masked, unless they are shorter than four characters.
 *
 * @param step the step that found it; pass this to {@link OperatorCheck#only} to repeat the step
 * @param summary what is wrong, on one line
 * @param evidence lines that name the objects, fields and writers, or quote the operator's output
 * @param cure the likely fix
 */
public record Finding(String step, String summary, String evidence, String cure) {
  @Override
  public String toString() {
    return "[" + step + "] " + summary + "\n" + evidence.indent(2) + "  Likely cure: " + cure;
  }
}
