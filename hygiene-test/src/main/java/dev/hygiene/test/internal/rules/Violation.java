package dev.hygiene.test.internal.rules;

import dev.hygiene.core.HygieneExempt;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One finding of a rule.
 *
 * @param text the place, the harm and the cure, on one line
 * @param owners the classes whose exceptions cover it; the first holds the place
 * @param locations the best first; the last is in the first class
 * @param annotations those of the member at fault
 */
public record Violation(
    String text, List<Class<?>> owners, List<Location> locations, List<Annotation> annotations) {
  /** What to report, unless an exception covers it. */
  public Optional<String> message(HygieneExempt.Rule rule) {
    Stream<Annotation> ofClasses =
        owners.stream()
            .flatMap(Violation::nesting)
            .flatMap(type -> Stream.of(type.getDeclaredAnnotations()));
    List<HygieneExempt> exceptions =
        Stream.concat(annotations.stream(), ofClasses)
            .filter(HygieneExempt.class::isInstance)
            .map(HygieneExempt.class::cast)
            .filter(exception -> List.of(exception.from()).contains(rule))
            .toList();
    if (exceptions.stream().anyMatch(exception -> !exception.reason().isBlank())) {
      return Optional.empty();
    }
    String blank = exceptions.isEmpty() ? "" : " Its @HygieneExempt needs a reason.";
    return Optional.of(text + blank + " " + location());
  }

  // Frozen violations are compared with their file names, so an inherited member is reported in
  // the file of the class that the text names.
  private Location location() {
    Location named = locations.get(locations.size() - 1);
    return locations.stream().filter(named::sharesFileWith).findFirst().orElseThrow();
  }

  private static Stream<Class<?>> nesting(Class<?> type) {
    return Stream.iterate(type, Objects::nonNull, Class::getEnclosingClass);
  }
}
