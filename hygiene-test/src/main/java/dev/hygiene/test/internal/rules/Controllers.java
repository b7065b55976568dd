package dev.hygiene.test.internal.rules;

import static java.util.Comparator.comparing;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds which kinds the imported program reconciles or watches, and for which of them the Java
 * Operator SDK (JOSDK) adds a finalizer. It refers to JOSDK only by name.
 */
final class Controllers {
  private static final String API = "io.javaoperatorsdk.operator.api.reconciler.";
  static final String CONTEXT = API + "Context";
  static final String RECONCILER = API + "Reconciler";
  static final String DEPENDENT = API + "dependent.DependentResource";
  static final String KUBERNETES_DEPENDENT =
      "io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResource";
  private static final String DELETER = API + "dependent.Deleter";

  private static final String PREPARE = "prepareEventSources";
  private static final Set<String> WATCH_METHODS = Set.of("inform", "runnableInformer", "watch");

  private final List<JavaClass> reconcilers;
  private final List<JavaClass> deleters;
  private final Set<Class<?>> watched;

  Controllers(JavaClasses classes) {
    reconcilers = implementing(classes, RECONCILER).sorted(comparing(JavaClass::getName)).toList();
    deleters = implementing(classes, DELETER).filter(type -> !isGarbageCollected(type)).toList();
    watched =
        Stream.concat(
                reconcilers.stream().map(Controllers::primaryOf),
                Call.in(
                        classes,
                        (owner, name) ->
                            owner.startsWith(DataFlow.CLIENT) && WATCH_METHODS.contains(name))
                    .map(call -> call.kinds(0)))
            .flatMap(Set::stream)
            .collect(Collectors.toSet());
  }

  /** The concrete classes of the import that have this supertype. */
  static Stream<JavaClass> implementing(JavaClasses classes, String supertype) {
    return classes.stream()
        .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT))
        .filter(type -> type.isAssignableTo(supertype));
  }

  /**
   * Whether the imported classes reconcile or watch the kind. If so, they presumably include all
   * the code that writes it.
   */
  boolean watches(Class<?> kind) {
    return watched.contains(kind);
  }

  /**
   * A reconciler for which JOSDK adds a finalizer by applying a new instance of the kind, initial
   * values included. That happens if it or a dependent resource cleans up, unless it registers an
   * event source of {@code JosdkHygiene}.
   */
  Optional<JavaClass> reconcilerApplyingNewInstance(Class<?> kind) {
    boolean hasDeleter =
        deleters.stream()
            .anyMatch(
                type -> Signatures.mayBe(Signatures.firstArgument(type.reflect(), DELETER), kind));
    return reconcilers.stream()
        .filter(type -> Signatures.mayBe(primaryOf(type), kind))
        .filter(type -> hasDeleter || type.isAssignableTo(API + "Cleaner"))
        .filter(type -> !registersHygieneEventSource(type))
        .findFirst();
  }

  // Only the most specific prepareEventSources counts, since an override may drop what its parent
  // returns.
  private static boolean registersHygieneEventSource(JavaClass reconciler) {
    return reconciler.getClassHierarchy().stream()
        .filter(
            level ->
                level.getMethods().stream().anyMatch(method -> method.getName().equals(PREPARE)))
        .limit(1)
        .anyMatch(level -> createsHygieneEventSource(level));
  }

  /** Whether the class does so itself, or its prepareEventSources calls a helper that does. */
  private static boolean createsHygieneEventSource(JavaClass type) {
    Set<JavaCodeUnit> reached = new HashSet<>();
    type.getMethods().stream()
        .filter(method -> method.getName().equals(PREPARE))
        .forEach(method -> addWithCallees(method, reached));
    reached.addAll(type.getCodeUnits());
    return reached.stream()
        .flatMap(unit -> unit.getAccessesFromSelf().stream())
        .anyMatch(
            access ->
                Set.of("eventSource", "eventSources").contains(access.getName())
                    && access.getTargetOwner().getName().equals("dev.hygiene.josdk.JosdkHygiene"));
  }

  private static void addWithCallees(JavaCodeUnit unit, Set<JavaCodeUnit> reached) {
    if (reached.add(unit)) {
      unit.getCallsFromSelf().stream()
          .flatMap(call -> call.getTarget().resolveMember().stream())
          .forEach(callee -> addWithCallees(callee, reached));
    }
  }

  private static Set<Class<?>> primaryOf(JavaClass reconciler) {
    return Signatures.firstArgument(reconciler.reflect(), RECONCILER);
  }

  private static boolean isGarbageCollected(JavaClass dependent) {
    return dependent.isAssignableTo(KUBERNETES_DEPENDENT)
        && dependent.isAssignableTo(API + "dependent.GarbageCollected");
  }
}
