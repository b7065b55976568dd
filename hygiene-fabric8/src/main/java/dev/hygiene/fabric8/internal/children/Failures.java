package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.ready.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The errors of one pass, which are thrown together at its end. */
final class Failures {
  private final List<RuntimeException> errors = new ArrayList<>();

  void add(RuntimeException error) {
    errors.add(error);
  }

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      errors.add(e);
    }
  }

  /** A verdict for each error. */
  List<Verdict> verdicts() {
    return errors.isEmpty()
        ? List.of()
        : errors.stream()
            .map(
                error ->
                    ErrorVerdicts.of(
                        "Children could not be noted on their owner, found or pruned", error))
            .toList();
  }

  boolean isEmpty() {
    return errors.isEmpty();
  }

  /**
   * The first of the given errors and these, with the others added as suppressed; null if there is
   * none.
   */
  @Nullable RuntimeException after(Collection<RuntimeException> earlier) {
    if (earlier.isEmpty() && errors.isEmpty()) {
      return null;
    }
    List<RuntimeException> all =
        Stream.concat(earlier.stream(), errors.stream()).distinct().toList();
    all.stream().skip(1).forEach(error -> all.get(0).addSuppressed(error));
    return all.get(0);
  }
}
