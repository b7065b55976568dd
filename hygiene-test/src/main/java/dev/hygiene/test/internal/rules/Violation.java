package dev.hygiene.test.internal.rules;

import dev.hygiene.core.HygieneExempt;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One finding of a rule.
 *
 * @param text the place, the harm and the cure, on one line
 * @param owners the classes whose exceptions cover it; the first holds the place
 * @param locations the best first; the last is in the first class
 * @param annotations those of the member at fault
 * @param harmfulIfWritten the property at fault, if it does no harm unless it is written
 */
record Violation(
    String text,
    List<Class<?>> owners,
    List<Location> locations,
    List<Annotation> annotations,
    @Nullable Property harmfulIfWritten) {
  /** What to report, unless an exception covers it. */
  Optional<String> message(HygieneExempt.Rule rule) {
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

  /** This finding, harmful whatever the program writes if its property passes the test. */
  Violation harmfulIf(Predicate<Property> test) {
    return harmfulIfWritten != null && test.test(harmfulIfWritten)
        ? new Violation(text, owners, locations, annotations, null)
        : this;
  }

  /** Where the member is, if that is in another file than the message names. */
  String inheritance() {
    return locations.get(0).equals(location()) ? "" : ", inherited from " + locations.get(0);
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
