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
 * @param text the member at fault, the harm and the fix, on one line
 * @param owners the classes whose {@code @HygieneExempt} covers it; the text names the first
 * @param locations source lines, the most useful first; the last is in the class that the text
 *     names
 * @param annotations those of the member at fault
 * @param harmfulIfWritten the property at fault, if it is harmless unless the program writes it;
 *     null if the finding is always harmful
 */
record Violation(
    String text,
    List<Class<?>> owners,
    List<Location> locations,
    List<Annotation> annotations,
    @Nullable Property harmfulIfWritten) {
  /** The line to report. Empty if a {@code @HygieneExempt} with a reason covers the finding. */
  Optional<String> message(HygieneExempt.Rule rule) {
    Stream<Annotation> ofClasses =
        owners.stream()
            .flatMap(Violation::withEnclosingClasses)
            .flatMap(type -> Stream.of(type.getDeclaredAnnotations()));
    List<HygieneExempt> exemptions =
        Stream.concat(annotations.stream(), ofClasses)
            .filter(HygieneExempt.class::isInstance)
            .map(HygieneExempt.class::cast)
            .filter(exemption -> List.of(exemption.from()).contains(rule))
            .toList();
    if (exemptions.stream().anyMatch(exemption -> !exemption.reason().isBlank())) {
      return Optional.empty();
    }
    String missingReason = exemptions.isEmpty() ? "" : " Its @HygieneExempt needs a reason.";
    return Optional.of(text + missingReason + " " + location());
  }

  /** This finding, marked as always harmful if its property passes the test. */
  Violation harmfulIf(Predicate<Property> test) {
    return harmfulIfWritten != null && test.test(harmfulIfWritten)
        ? new Violation(text, owners, locations, annotations, null)
        : this;
  }

  /**
   * A suffix for the report that says where an inherited member is declared, if that is in another
   * file.
   */
  String inheritedFromSuffix() {
    return locations.get(0).equals(location()) ? "" : ", inherited from " + locations.get(0);
  }

  // FreezingArchRule compares file names too, so an inherited member is reported in the file of the
  // class that the text names.
  private Location location() {
    Location named = locations.get(locations.size() - 1);
    return locations.stream().filter(named::sharesFileWith).findFirst().orElseThrow();
  }

  private static Stream<Class<?>> withEnclosingClasses(Class<?> type) {
    return Stream.iterate(type, Objects::nonNull, Class::getEnclosingClass);
  }
}
