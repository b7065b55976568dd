package dev.hygiene.fabric8.internal.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the server's refusal of a write into an exception that names the object, the field and the
 * fix.
 *
 * <p>For example, when a StatefulSet's serviceName is changed, the server blames all of {@code
 * spec} and lists the fields that may be updated. This class compares that list with what the write
 * was to change, and returns an {@link ImmutableFieldException} for {@code .spec.serviceName}.
 *
 * <p>The server's messages quote the values that it refuses. If any value may be masked, as in a
 * Secret, the message is withheld, and only the status code, the reason and the field paths are
 * shown.
 *
 * @param live null if the write was to create the object
 * @param masked whether the object or the request may hold a masked value
 */
record RefusedWrite(
    Refusal refusal,
    Target target,
    String manager,
    Decision.Patches sent,
    @Nullable Copy live,
    Masks masks,
    boolean masked) {
  private static final Path SPEC = Path.of("spec");
  private static final int MAX_QUOTED_ERRORS = 3;
  private static final String WITHHELD =
      "Its message is withheld because it may repeat masked values; kubectl apply --dry-run=server shows it.";

  KubernetesClientException explain() {
    if (!refusal.conflicts().isEmpty()) {
      return conflict();
    }
    Optional<Path> unreadable = refusal.unreadableField();
    if (unreadable.isPresent()) {
      return Refusal.unreadable(target.ref(), masks.show(unreadable.get()));
    }
    Optional<String> permission = refusal.missingPermission(target.ref(), body());
    if (permission.isPresent()) {
      return refused(
          "this cluster checks who may set .metadata.ownerReferences. Grant the operator %s."
              .formatted(permission.get()));
    }
    if (refusal.namesRemovedVersion()) {
      return refused(
          "an entry of .metadata.managedFields is in a version that the CRD no longer has, so the server refuses every apply. Change that entry's apiVersion to %s with kubectl patch."
              .formatted(target.ref().apiVersion()));
    }
    if (refusal.isTooLarge()) {
      return invalid(
          List.of(LikelyCauses.largestField(Path.ROOT, body())),
          "makes the object too large",
          "Split the data among several objects, or keep it elsewhere.");
    }
    if (refusal.isStoredValueInvalid()) {
      return invalid(
          errors().stream().map(error -> error.pathIn(stored())).toList(),
          "is stored with a type that the schema no longer allows",
          "Mend the stored value with kubectl edit or kubectl patch; no apply can replace it.");
    }
    if (refusal.isInvalid()) {
      return invalid();
    }
    return masked ? withoutValues() : refusal.error();
  }

  private KubernetesClientException refused(String why) {
    String message = object() + ": " + why;
    return new KubernetesClientException(message, refusal.error().getCode(), status(message));
  }

  private FieldConflictException conflict() {
    List<Path> paths = pathsOf(refusal.conflicts());
    List<Path> lists = paths.stream().filter(path -> Trees.isList(path.valueIn(body()))).toList();
    return new FieldConflictException(object(), show(paths), refusal.rivals(), show(lists));
  }

  private KubernetesClientException invalid() {
    List<ServerError> undeclared = errors(ServerError::isUndeclaredField);
    if (!undeclared.isEmpty()) {
      return new UndeclaredFieldException(object(), show(pathsOf(undeclared)), target.builtIn());
    }
    List<ServerError> immutable = errors(ServerError::isImmutableField);
    if (refusal.failsValidation() && !immutable.isEmpty()) {
      return new ImmutableFieldException(
          object(), show(immutableFields(immutable)), masked ? "" : quote(immutable));
    }
    List<Path> named = pathsOf(errors(error -> !error.field().isEmpty()));
    if (named.isEmpty()) {
      List<Path> quantities = LikelyCauses.badQuantities(Path.ROOT, body(), target.shape());
      return quantities.isEmpty()
          ? invalid(changes().toList(), "holds an invalid value", "Correct the value.")
          : invalid(quantities, "is no quantity", "Write it like 500m, 2k or 1Gi.");
    }
    return errors().stream().allMatch(ServerError::isDuplicate)
        ? invalid(
            named, "has a duplicate", "Remove one of the two, or change its key." + clashHint())
        : invalid(named, "is invalid", "Correct the value." + clashHint());
  }

  private InvalidObjectException invalid(List<Path> fields, String problem, String advice) {
    List<FieldPath> paths = show(fields.isEmpty() ? List.of(Path.ROOT) : fields);
    boolean whole = fields.stream().allMatch(Path.ROOT::equals);
    String message =
        "%s: %s %s. %s %s"
            .formatted(
                object(),
                whole ? "its content" : Text.list(paths, ", "),
                problem,
                masked ? "The server refused it with " + code() + ". " + WITHHELD : quote(errors()),
                advice);
    return new InvalidObjectException(
        message, paths, refusal.error().getCode(), masked ? status(message) : status());
  }

  /**
   * The error with only its status code and field paths, because the server's message may quote
   * masked values.
   */
  private KubernetesClientException withoutValues() {
    if (refusal.error().getStatus() == null) {
      return refusal.error();
    }
    List<FieldPath> fields = show(pathsOf(refusal.causes()));
    return refused(
        "the server refused the write with %s%s. %s"
            .formatted(code(), fields.isEmpty() ? "" : " at " + Text.list(fields, ", "), WITHHELD));
  }

  /**
   * A hint that names other managers. The server validates the merged object, so a field that they
   * have added may be the cause.
   */
  private String clashHint() {
    boolean applied =
        sent.patches().stream()
            .anyMatch(patch -> patch.type() == Patch.Type.APPLY && patch.subresource().isEmpty());
    if (live == null || !applied || !refusal.failsValidation()) {
      return "";
    }
    List<String> owners =
        LikelyCauses.managersOfNearbyFields(errors(), body(), live).stream()
            .filter(owner -> !owner.equals(manager))
            .toList();
    return owners.isEmpty()
        ? ""
        : " If it clashes with what %s has added there, remove that, or have the option exclusive remove it."
            .formatted(Text.list(owners, ", "));
  }

  /**
   * The immutable fields. If the server blames the whole spec or object, they are the changed
   * fields that its message does not list as mutable.
   */
  private List<Path> immutableFields(List<ServerError> errors) {
    return errors.stream()
        .flatMap(
            error -> {
              Path named = error.pathIn(body());
              List<Path> parts =
                  changes()
                      .filter(
                          path -> named.size() == 0 || (named.equals(SPEC) && SPEC.covers(path)))
                      .map(path -> path.prefix(2))
                      .filter(path -> !error.allows(path.name()))
                      .toList();
              return parts.isEmpty() ? Stream.of(named) : parts.stream();
            })
        .toList();
  }

  private List<ServerError> errors() {
    if (!refusal.causes().isEmpty()) {
      return refusal.causes();
    }
    // With masked values, use only the first line. A later one may be part of a multi-line value,
    // even if it looks like a field.
    List<ServerError> lines = ServerError.in(refusal.message());
    return masked ? lines.stream().limit(1).toList() : lines;
  }

  private List<ServerError> errors(Predicate<ServerError> wanted) {
    return errors().stream().filter(wanted).toList();
  }

  private static String quote(List<ServerError> errors) {
    List<String> messages =
        errors.stream().map(ServerError::brief).distinct().limit(MAX_QUOTED_ERRORS).toList();
    return "The server says: " + String.join("; ", messages).replaceFirst("\\.$", "") + ".";
  }

  private List<Path> pathsOf(List<ServerError> errors) {
    return errors.stream().map(error -> error.pathIn(body())).toList();
  }

  private List<FieldPath> show(List<Path> paths) {
    return paths.stream().map(masks::show).distinct().toList();
  }

  private Stream<Path> changes() {
    return sent.differences().stream()
        .filter(difference -> difference.kind().altersValue())
        .map(Difference::path);
  }

  private Map<String, Object> body() {
    return Trees.map(sent.lastPatch().content());
  }

  private Map<String, Object> stored() {
    return live == null ? Map.of() : live.content(true);
  }

  private String object() {
    return target.ref().toString();
  }

  private String code() {
    return (refusal.error().getCode() + " " + reason()).strip();
  }

  private String reason() {
    return requireNonNullElse(status().getReason(), "");
  }

  private Status status() {
    return requireNonNull(refusal.error().getStatus());
  }

  private Status status(String message) {
    return new StatusBuilder()
        .withCode(refusal.error().getCode())
        .withReason(reason())
        .withMessage(message)
        .build();
  }
}
