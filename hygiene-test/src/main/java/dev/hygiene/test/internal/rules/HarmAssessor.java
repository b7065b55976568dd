package dev.hygiene.test.internal.rules;

import static java.util.Comparator.comparing;

import com.tngtech.archunit.core.domain.JavaClasses;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether a finding can do harm in the imported program. When unsure, it says harmful.
 *
 * <p>A Java default in a spec class is harmless until something writes it to the cluster. Take
 * {@code Spec.port = 80} in the kind {@code Tunnel}. It is harmful if any code may write a Tunnel
 * ({@link PossibleWrites}), if no imported code reconciles Tunnels so that the writers are unknown,
 * or if the Java Operator SDK adds a finalizer by applying a new Tunnel that contains a spec
 * ({@link Controllers}). Otherwise it is harmless.
 */
final class HarmAssessor {
  private static final Verdict ALWAYS_HARMFUL =
      Verdict.harmful("these do not depend on what else the operator does.");

  /**
   * A kind of custom resource, and the classes that it is made of.
   *
   * @param all the classes that can be reached from its properties
   * @param inNewInstance those that can be reached from top-level properties which have a value in
   *     a new instance
   */
  private record Kind(Class<?> type, Set<Class<?>> all, Set<Class<?>> inNewInstance) {}

  private final List<Kind> kinds;
  private final PossibleWrites writes;
  private final Controllers controllers;

  HarmAssessor(JavaClasses classes) {
    ApiTypes types = new ApiTypes(classes);
    EmptyInstances emptyInstances = new EmptyInstances();
    kinds =
        types
            .kinds()
            .sorted(comparing(Class::getName))
            .map(
                kind ->
                    new Kind(
                        kind,
                        types.reachableFrom(kind, property -> true),
                        types.reachableFrom(
                            kind,
                            property ->
                                property.field() == null || emptyInstances.hasValue(property))))
            .toList();
    writes = new PossibleWrites(classes);
    controllers = new Controllers(classes);
  }

  /**
   * The worst verdict on any of the violations, over all kinds that contain the property at fault.
   */
  Verdict of(List<Violation> violations) {
    return violations.stream().map(this::of).max(comparing(Verdict::harmful)).orElseThrow();
  }

  private Verdict of(Violation violation) {
    Property property = violation.harmfulIfWritten();
    if (property == null) {
      return ALWAYS_HARMFUL;
    }
    return kinds.stream()
        .filter(kind -> kind.type() == property.owner() || kind.all().contains(property.owner()))
        .map(kind -> of(property, kind))
        .max(comparing(Verdict::harmful))
        .orElse(ALWAYS_HARMFUL);
  }

  private Verdict of(Property property, Kind kind) {
    String name = kind.type().getSimpleName();
    Optional<String> write = writes.of(kind.type());
    if (write.isPresent()) {
      return Verdict.harmful(write.get() + ", which may write the kind " + name + ".");
    }
    if (!controllers.watches(kind.type())) {
      return Verdict.harmful(
          "no imported class reconciles or watches %s, so the rules cannot see what writes it. Import the whole operator."
              .formatted(name));
    }
    boolean inNewInstance =
        kind.type() == property.owner() || kind.inNewInstance().contains(property.owner());
    return controllers
        .reconcilerApplyingNewInstance(kind.type())
        .filter(reconciler -> inNewInstance)
        .map(
            reconciler ->
                Verdict.harmful(
                    "JOSDK adds the finalizer of %s by applying a new %s. Return JosdkHygiene.eventSource(context) from its prepareEventSources."
                        .formatted(reconciler.getName(), name)))
        .orElse(Verdict.harmless("no imported code writes these parts of the kind " + name + "."));
  }
}
