package dev.hygiene.test.internal.rules;

import com.tngtech.archunit.core.domain.JavaClasses;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rules about method calls. They refer to the Java Operator SDK (JOSDK) only by name, so it
 * need not be on the class path.
 */
final class CallChecks {
  private static final String DSL = DataFlow.CLIENT + "dsl/";
  static final String JOSDK = "io/javaoperatorsdk/operator/api/reconciler/";
  private static final Set<String> REPLACE_METHODS = Set.of("update", "replace", "createOrReplace");
  private static final Set<String> JOSDK_PRIMARY_WRITES =
      Set.of("patchResource", "patchResourceAndStatus", "updatePrimary", "jsonMergePatchPrimary");
  private static final Set<String> JOSDK_ANY_RESOURCE_WRITES = Set.of("update", "jsonMergePatch");
  private static final Set<String> APPLY_METHODS = Set.of("serverSideApply", "patch");

  private CallChecks() {}

  /** Calls that send a whole custom resource. */
  static Stream<Violation> wholeObjectWrites(JavaClasses classes) {
    Set<String> names =
        Stream.of(
                REPLACE_METHODS,
                JOSDK_PRIMARY_WRITES,
                JOSDK_ANY_RESOURCE_WRITES,
                Set.of("createOr"))
            .flatMap(Set::stream)
            .collect(Collectors.toSet());
    return Call.in(classes, (owner, name) -> names.contains(name))
        .filter(CallChecks::writesWholeObject)
        .map(
            call ->
                call.violation(
                    "with a whole custom resource, which can add the class's defaults to the user's document and drop fields that it does not know. Patch only what is the operator's, as Hygiene.addFinalizer and Hygiene.applyStatus do."));
  }

  /** Server-side applies that name no field manager. */
  static Stream<Violation> defaultManagers(JavaClasses classes) {
    return Call.in(classes, (owner, name) -> owner.startsWith(DSL) && APPLY_METHODS.contains(name))
        .filter(
            call ->
                call.name().equals("patch")
                    ? call.has(DataFlow.Mark.APPLY)
                        && !call.callerAlsoCalls(Set.of("withFieldManager", "setFieldManager"))
                    : call.has(DataFlow.Mark.NO_MANAGER))
        .map(
            call ->
                call.violation(
                    "under the field manager \"fabric8\", which all fabric8 programs share, so each one's apply removes the others' fields. Name your own with fieldManager(...), or use Hygiene.apply."));
  }

  static boolean replaces(String owner, String method) {
    return owner.startsWith(DSL) && REPLACE_METHODS.contains(method);
  }

  private static boolean writesWholeObject(Call call) {
    if (call.owner().startsWith(JOSDK)) {
      return JOSDK_PRIMARY_WRITES.contains(call.name())
          ? !allKindsMatch(call.operands(), type -> !Signatures.isCustom(type))
          : JOSDK_ANY_RESOURCE_WRITES.contains(call.name())
              && allKindsMatch(
                  call.operands().stream().skip(1).limit(1).toList(), Signatures::isCustom);
    }
    boolean replacing =
        replaces(call.owner(), call.name())
            || (call.owner().startsWith(DSL) && call.has(DataFlow.Mark.REPLACE_METHOD_REFERENCE));
    return replacing
        && !call.has(DataFlow.Mark.SUBRESOURCE)
        && allKindsMatch(call.operands(), Signatures::isCustom);
  }

  // Whether the values have known resource classes, and all of them match. A value that may be
  // either a custom or a built-in resource matches neither, since no finding is better than a false
  // one.
  private static boolean allKindsMatch(List<DataFlow.Value> values, Predicate<Class<?>> test) {
    List<Class<?>> classes =
        values.stream()
            .flatMap(value -> value.classes.stream())
            .filter(type -> type != HasMetadata.class)
            .toList();
    return !classes.isEmpty() && classes.stream().allMatch(test);
  }
}
