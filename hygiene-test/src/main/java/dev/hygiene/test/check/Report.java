package dev.hygiene.test.check;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * What an {@link OperatorCheck} found.
 *
 * @param steps the names of the steps that ran, in order
 * @param findings empty if the operator passed
 * @param restartMap for each explored field, a line on what was written and what rolled
 */
public record Report(List<String> steps, List<Finding> findings, List<String> restartMap) {
  /** Copies the lists. */
  public Report {
    steps = List.copyOf(steps);
    findings = List.copyOf(findings);
    restartMap = List.copyOf(restartMap);
  }

  /** Asserts that there are no findings. */
  public Report assertPassed() {
    if (!findings.isEmpty()) {
      throw new AssertionError(findings.stream().map(Finding::toString).collect(joining("\n\n")));
    }
    return this;
  }
}
