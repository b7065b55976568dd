package dev.hygiene.test.internal.rules;

import static java.util.Comparator.comparing;

import com.tngtech.archunit.core.domain.JavaClasses;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells the findings that can do harm from those that cannot. When unsure, it says harmful. */
final class Harm {
  private static final Verdict ALWAYS =
      Verdict.harmful("these do not depend on what else the operator does.");

  /**
   * A kind of custom resource, and the classes of its parts.
   *
   * @param inBlank those beneath the top-level properties that a new instance fills
   */
  private record Kind(Class<?> type, Set<Class<?>> all, Set<Class<?>> inBlank) {}

  private final List<Kind> kinds;
  private final Writes writes;
  private final Controllers controllers;

  Harm(JavaClasses classes) {
    ApiTypes types = new ApiTypes(classes);
    Blank blank = new Blank();
    kinds =
        types
            .kinds()
            .sorted(comparing(Class::getName))
            .map(
                kind ->
                    new Kind(
                        kind,
                        types.beneath(kind, property -> true),
                        types.beneath(
                            kind,
                            property -> property.field() == null || blank.hasValue(property))))
            .toList();
    writes = new Writes(classes);
    controllers = new Controllers(classes);
  }

  /** The worst verdict on any of the violations, in any kind that holds it. */
  Verdict of(List<Violation> violations) {
    return violations.stream().map(this::of).max(comparing(Verdict::harmful)).orElseThrow();
  }

  private Verdict of(Violation violation) {
    Property property = violation.harmfulIfWritten();
    if (property == null) {
      return ALWAYS;
    }
    return kinds.stream()
        .filter(kind -> kind.type() == property.owner() || kind.all().contains(property.owner()))
        .map(kind -> of(property, kind))
        .max(comparing(Verdict::harmful))
        .orElse(ALWAYS);
  }

  private Verdict of(Property property, Kind kind) {
    String name = kind.type().getSimpleName();
    Optional<String> write = writes.of(kind.type());
    if (write.isPresent()) {
      return Verdict.harmful(write.get() + ", which may write the kind " + name + ".");
    }
    if (!controllers.watch(kind.type())) {
      return Verdict.harmful(
          "no imported class reconciles or watches %s, so the rules cannot see what writes it. Import the whole operator."
              .formatted(name));
    }
    boolean inBlank = kind.type() == property.owner() || kind.inBlank().contains(property.owner());
    return controllers
        .applyingABlank(kind.type())
        .filter(reconciler -> inBlank)
        .map(
            reconciler ->
                Verdict.harmful(
                    "JOSDK adds the finalizer of %s by applying a new %s. Return JosdkHygiene.eventSource(context) from its prepareEventSources."
                        .formatted(reconciler.getName(), name)))
        .orElse(Verdict.harmless("no imported code writes these parts of the kind " + name + "."));
  }
}
