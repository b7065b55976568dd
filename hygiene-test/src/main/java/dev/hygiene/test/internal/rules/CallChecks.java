package dev.hygiene.test.internal.rules;

import com.tngtech.archunit.core.domain.JavaClasses;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules on calls. They know JOSDK by name only, so it need not be on the class path. */
final class CallChecks {
  private static final String DSL = Flow.CLIENT + "dsl/";
  static final String JOSDK = "io/javaoperatorsdk/operator/api/reconciler/";
  private static final Set<String> REPLACING = Set.of("update", "replace", "createOrReplace");
  private static final Set<String> JOSDK_PRIMARY =
      Set.of("patchResource", "patchResourceAndStatus", "updatePrimary", "jsonMergePatchPrimary");
  private static final Set<String> JOSDK_ANY = Set.of("update", "jsonMergePatch");
  private static final Set<String> APPLYING = Set.of("serverSideApply", "patch");

  private CallChecks() {}

  /** Calls that send a whole custom resource. */
  static Stream<Violation> wholeObjectWrites(JavaClasses classes) {
    Set<String> names =
        Stream.of(REPLACING, JOSDK_PRIMARY, JOSDK_ANY, Set.of("createOr"))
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
    return Call.in(classes, (owner, name) -> owner.startsWith(DSL) && APPLYING.contains(name))
        .filter(
            call ->
                call.name().equals("patch")
                    ? call.has(Flow.Mark.APPLY)
                        && !call.isBeside(Set.of("withFieldManager", "setFieldManager"))
                    : call.has(Flow.Mark.NO_MANAGER))
        .map(
            call ->
                call.violation(
                    "under the field manager \"fabric8\", which all fabric8 programs share, so each one's apply removes the others' fields. Name your own with fieldManager(...), or use Hygiene.apply."));
  }

  static boolean replaces(String owner, String method) {
    return owner.startsWith(DSL) && REPLACING.contains(method);
  }

  private static boolean writesWholeObject(Call call) {
    if (call.owner().startsWith(JOSDK)) {
      return JOSDK_PRIMARY.contains(call.name())
          ? !isAbout(call.operands(), type -> !Signatures.isCustom(type))
          : JOSDK_ANY.contains(call.name())
              && isAbout(call.operands().stream().skip(1).limit(1).toList(), Signatures::isCustom);
    }
    boolean replacing =
        replaces(call.owner(), call.name())
            || (call.owner().startsWith(DSL) && call.has(Flow.Mark.REPLACER));
    return replacing
        && !call.has(Flow.Mark.SUBRESOURCE)
        && isAbout(call.operands(), Signatures::isCustom);
  }

  // Where a value may be of either sort, no finding is better than an untrue one.
  private static boolean isAbout(List<Flow.Value> values, Predicate<Class<?>> sort) {
    List<Class<?>> classes =
        values.stream()
            .flatMap(value -> value.classes.stream())
            .filter(type -> type != HasMetadata.class)
            .toList();
    return !classes.isEmpty() && classes.stream().allMatch(sort);
  }
}
