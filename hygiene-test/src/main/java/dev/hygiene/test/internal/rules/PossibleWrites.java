package dev.hygiene.test.internal.rules;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Client;
import io.fabric8.kubernetes.client.CustomResource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the places in a program that may write more of a resource than its status, finalizers or
 * labels. These are calls of known write methods, dependent resources, and code that was not
 * imported and so cannot be checked.
 */
final class PossibleWrites {
  private static final String JOSDK = CallChecks.JOSDK;
  private static final String HYGIENE = "dev/hygiene/fabric8/Hygiene";

  /**
   * A group of methods that write.
   *
   * @param owner a prefix of their class's name
   * @param operand the index of the operand whose type tells which kind they write; a receiver has
   *     index 0
   */
  private record Methods(String owner, int operand, List<String> names) {
    Methods(String owner, int operand, String names) {
      this(owner, operand, List.of(names.split(" ")));
    }

    boolean include(String type, String name) {
      return type.startsWith(owner) && names.contains(name);
    }
  }

  private static final List<Methods> WRITE_METHODS =
      List.of(
          new Methods(
              DataFlow.CLIENT,
              0,
              "accept create createOr createOrReplace edit patch raw replace serverSideApply update"),
          new Methods(JOSDK + "UpdateControl", 0, "patchResource patchResourceAndStatus"),
          new Methods(JOSDK, 0, "addFinalizerWithSSA"),
          new Methods(JOSDK + "ResourceOperations", 0, "conflictRetryingPatchPrimary"),
          new Methods(
              JOSDK,
              1,
              "conflictRetryingPatch create jsonMergePatch jsonMergePatchPrimary jsonPatch jsonPatchPrimary resourcePatch serverSideApply serverSideApplyPrimary update updatePrimary"),
          new Methods(HYGIENE, 1, "apply applyIfAbsent applyIfUnchanged"),
          new Methods("dev/hygiene/fabric8/Dependents", 1, "child"));

  /** The frameworks whose write methods are listed above, so that they need not be imported. */
  private static final List<String> KNOWN_FRAMEWORKS =
      List.of("io.javaoperatorsdk.operator.", "dev.hygiene.fabric8.", "dev.hygiene.josdk.");

  /**
   * A place that may write.
   *
   * @param kinds the resource classes that it may write; empty if it may write any
   * @param spared the classes that it does not write all the same
   */
  private record Write(String description, Set<Class<?>> kinds, Set<Class<?>> spared) {
    Write(String description, Set<Class<?>> kinds) {
      this(description, kinds, Set.of());
    }
  }

  private final List<Write> writes;

  PossibleWrites(JavaClasses classes) {
    writes =
        Stream.of(calls(classes), lists(classes), dependents(classes), notImported(classes))
            .flatMap(some -> some)
            .toList();
  }

  /**
   * Describes a place that may write the kind. One that names this kind is preferred to one that
   * may write any.
   */
  Optional<String> of(Class<?> kind) {
    return writes.stream()
        .filter(write -> Signatures.mayBe(write.kinds, kind) && !write.spared.contains(kind))
        .min(
            comparing((Write write) -> !write.kinds.contains(kind))
                .thenComparing(Write::description))
        .map(Write::description);
  }

  private static Stream<Write> calls(JavaClasses classes) {
    return Call.in(classes, (owner, name) -> methods(owner, name).isPresent())
        .filter(
            call ->
                !call.has(DataFlow.Mark.SUBRESOURCE)
                    || call.has(DataFlow.Mark.MAYBE_NOT_SUBRESOURCE))
        .map(
            call ->
                new Write(
                    call.describe() + " " + call.location(),
                    call.kinds(methods(call.owner(), call.name()).orElseThrow().operand())));
  }

  /**
   * The calls of {@code applyChildren}. Its list may hold any kind, except that of the owner if the
   * program never builds one.
   */
  private static Stream<Write> lists(JavaClasses classes) {
    return Call.in(classes, (owner, name) -> owner.equals(HYGIENE) && name.equals("applyChildren"))
        .map(
            call ->
                new Write(
                    call.describe() + " " + call.location(),
                    Set.of(),
                    call.kinds(1).stream()
                        .filter(owner -> classes.contain(owner) && !isBuilt(classes.get(owner)))
                        .collect(toSet())));
  }

  /** Whether code other than the class's own constructors creates it, as a builder does. */
  private static boolean isBuilt(JavaClass kind) {
    return kind.getConstructors().stream()
        .flatMap(constructor -> constructor.getAccessesToSelf().stream())
        .anyMatch(
            access -> !access.getOrigin().isConstructor() || !access.getOriginOwner().equals(kind));
  }

  private static Optional<Methods> methods(String owner, String name) {
    return WRITE_METHODS.stream().filter(methods -> methods.include(owner, name)).findFirst();
  }

  private static Stream<Write> dependents(JavaClasses classes) {
    return Controllers.implementing(classes, Controllers.KUBERNETES_DEPENDENT)
        .map(JavaClass::reflect)
        .map(
            type ->
                new Write(
                    type.getName() + " is a dependent resource " + ClassFile.of(type).firstLine(),
                    Signatures.firstArgument(type, Controllers.KUBERNETES_DEPENDENT)));
  }

  /**
   * Classes that were not imported but may write: reconcilers, dependent resources, and classes
   * that are passed a resource, a client or a context.
   */
  private static Stream<Write> notImported(JavaClasses classes) {
    Stream<JavaClass> controllerClasses =
        classes.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(Dependency::getTargetClass)
            .filter(
                type ->
                    type.isAssignableTo(Controllers.RECONCILER)
                        || type.isAssignableTo(Controllers.DEPENDENT));
    Stream<JavaClass> helpers =
        classes.stream()
            .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
            .filter(PossibleWrites::passesResourceOrClient)
            .map(JavaCodeUnitAccess::getTargetOwner);
    return Stream.concat(controllerClasses, helpers)
        .map(JavaClass::getName)
        .filter(name -> !classes.contain(name) && ApiTypes.isOperatorClass(name))
        .filter(name -> KNOWN_FRAMEWORKS.stream().noneMatch(name::startsWith))
        .map(name -> new Write("the import leaves out " + name, Set.of()));
  }

  private static boolean passesResourceOrClient(JavaCodeUnitAccess<?> access) {
    return access.getTarget().getRawParameterTypes().stream()
        .map(JavaClass::getBaseComponentType)
        .anyMatch(
            type ->
                type.isEquivalentTo(HasMetadata.class)
                    || type.isAssignableTo(CustomResource.class)
                    || (type.isAssignableTo(HasMetadata.class)
                        && ApiTypes.isOperatorClass(type.getName()))
                    || type.isAssignableTo(Client.class)
                    || type.getName().startsWith("io.fabric8.kubernetes.client.dsl.")
                    || type.isAssignableTo(Controllers.CONTEXT));
  }
}
