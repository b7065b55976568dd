package dev.hygiene.test.check;

/**
 * One thing that is wrong with an operator. It holds no value of a Secret.
 *
 * @param step where it was found; {@link OperatorCheck#only} takes this to repeat it
 * @param summary one sentence
 * @param evidence lines that name the objects, fields and writers, or quote the operator's output
 * @param cure what is likely to help
 */
public record Finding(String step, String summary, String evidence, String cure) {
  @Override
  public String toString() {
    return "[" + step + "] " + summary + "\n" + evidence.indent(2) + "  Likely cure: " + cure;
  }
}
