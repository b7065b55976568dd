package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the server's refusal of a write. */
record Refusal(KubernetesClientException error) {
  private static final Path SPEC = Path.of("spec");
  private static final Pattern UNDECLARED =
      Pattern.compile("(?m)(?:^\\s*|: )(\\.[^\\n]*?): field not declared in schema");
  private static final Pattern BAD_BODY =
      Pattern.compile("failed to (create typed patch object|convert new object|merge config)");
  private static final Pattern RIVAL = Pattern.compile("conflict with (\"(?:[^\"\\\\]|\\\\.)*+\")");

  /**
   * How Kubernetes words a change to a field that is fixed at creation; there is no code for it.
   */
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "(?i)\\b(is|are) immutable|updates to .* are forbidden|may not change|cannot change roleRef|may not be changed");

  /**
   * Whether the server would answer the same however often it is asked, though its code invites a
   * retry.
   */
  boolean isBadBody() {
    return error.getCode() == 500 && BAD_BODY.matcher(message()).find();
  }

  /** Whether waiting may help. No code means that the request or its reply was lost. */
  boolean isPassing() {
    return error.getCode() < 100
        || error.getCode() == 429
        || (error.getCode() >= 500 && !isBadBody() && !refusesVersionAtCreation());
  }

  /** Whether this kind's storage minds a resourceVersion in a create, as Services once did. */
  boolean refusesVersionAtCreation() {
    return message().contains("resourceVersion should not be set on objects to be created");
  }

  /**
   * Whether the object is not the one that the body's uid and resourceVersion name: a 409 without
   * causes says that it is newer or gone, a 422 on the uid that it has been created anew, and a 422
   * of the generic wording that a JSON patch does not fit it.
   */
  boolean isOutdated() {
    return (error.getCode() == 409 && conflicts().isEmpty())
        || (error.getCode() == 422 && message().startsWith("the server rejected our request"))
        || (error.getCode() == 422
            && causes().stream().anyMatch(cause -> "metadata.uid".equals(cause.getField())));
  }

  /** Whether it answers the repeat of a request, which may have lost the race against itself. */
  boolean followsFailure() {
    return Arrays.stream(error.getSuppressed())
        .anyMatch(KubernetesClientException.class::isInstance);
  }

  boolean isNotFound() {
    return error.getCode() == 404;
  }

  /** The managers that own fields which an apply without force would change. */
  List<String> rivals() {
    return conflicts().stream()
        .map(cause -> RIVAL.matcher(String.valueOf(cause.getMessage())))
        .map(
            matcher ->
                matcher.find() ? String.valueOf(Json.read(matcher.group(1))) : "another manager")
        .distinct()
        .toList();
  }

  /** The planner's refusal, as the error to throw. */
  static ForeignObjectException of(ObjectRef ref, Decision.Foreign foreign) {
    String controller = foreign.controller();
    return controller == null
        ? new ForeignObjectException(ref.toString(), foreign.owner())
        : new ForeignObjectException(ref.toString(), foreign.owner(), controller);
  }

  /** What a 404 means for the status of an object that exists. */
  KubernetesClientException noStatusSubresource(ObjectRef ref) {
    return new KubernetesClientException(
        ref
            + ": .status cannot be written apart from the object. Enable the status subresource in its CRD.",
        404,
        error.getStatus());
  }

  /**
   * The error to throw.
   *
   * @param differences what the write was to change
   * @param masked whether the object or the request may hold a masked value
   */
  KubernetesClientException explain(
      Target target, List<Difference> differences, Masks masks, boolean masked) {
    String object = target.ref().toString();
    List<Path> undeclared =
        isBadBody()
            ? UNDECLARED.matcher(message()).results().map(match -> parse(match.group(1))).toList()
            : List.of();
    if (!undeclared.isEmpty()) {
      return new UndeclaredFieldException(object, show(undeclared, masks), target.builtIn());
    }
    if (!conflicts().isEmpty()) {
      return new FieldConflictException(
          object, show(blame(conflicts(), differences), masks), rivals());
    }
    List<StatusCause> immutable =
        error.getCode() == 422 && !isOutdated()
            ? causes().stream().filter(cause -> IMMUTABLE.matcher(complaint(cause)).find()).toList()
            : List.of();
    if (!immutable.isEmpty()) {
      return new ImmutableFieldException(object, show(blame(immutable, differences), masks));
    }
    return masked ? withoutValues(object) : error;
  }

  /**
   * The server's messages repeat the values that they refuse, so only its codes and fields are
   * passed on.
   */
  private KubernetesClientException withoutValues(String object) {
    if (error.getStatus() == null) {
      return error;
    }
    String reason = requireNonNullElse(error.getStatus().getReason(), "");
    List<String> fields =
        causes().stream().map(cause -> cause.getField() + " (" + cause.getReason() + ")").toList();
    String message =
        "%s: the server refused the write with %s%s. Its message is withheld because it may repeat masked values; kubectl apply --dry-run=server shows it."
            .formatted(
                object,
                (error.getCode() + " " + reason).strip(),
                fields.isEmpty() ? "" : " at " + Text.list(fields, ", "));
    Status status =
        new StatusBuilder()
            .withCode(error.getCode())
            .withReason(reason)
            .withMessage(message)
            .build();
    return new KubernetesClientException(message, error.getCode(), status);
  }

  /** The fields that the causes name. */
  private static List<Path> blame(List<StatusCause> causes, List<Difference> differences) {
    // The server writes a key with dots in it bare, so its text is matched against what we changed.
    Map<String, Path> changed = new HashMap<>();
    differences.stream()
        .map(Difference::path)
        .forEach(path -> changed.putIfAbsent(path.parent() + "." + path.name(), path));
    List<Path> blamed = new ArrayList<>();
    for (StatusCause cause : causes) {
      String field = requireNonNullElse(cause.getField(), "");
      String text = field.startsWith(".") ? field : "." + field;
      Path named = requireNonNullElseGet(changed.get(text), () -> parse(text));
      List<Path> parts = named.equals(SPEC) ? fixedPartsOfSpec(cause, differences) : List.of();
      blamed.addAll(parts.isEmpty() ? List.of(named) : parts);
    }
    return blamed;
  }

  /** Where the server blames all of a spec, our changes to it that it does not list as allowed. */
  private static List<Path> fixedPartsOfSpec(StatusCause cause, List<Difference> differences) {
    String complaint = complaint(cause);
    return differences.stream()
        .filter(difference -> SPEC.covers(difference.path()) && difference.kind().altersValue())
        .map(difference -> difference.path().prefix(2))
        .filter(path -> !complaint.contains("'" + path.name() + "'"))
        .toList();
  }

  /** The server's words, without the refused value that precedes them or the diff that follows. */
  private static String complaint(StatusCause cause) {
    String line = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return line.replaceAll("\"(?:[^\"\\\\]|\\\\.)*+\"", "");
  }

  private static Path parse(String text) {
    try {
      return Path.parse(text);
    } catch (IllegalArgumentException unquotedKey) {
      return Path.of(text.substring(1));
    }
  }

  private static List<FieldPath> show(List<Path> paths, Masks masks) {
    return paths.stream().map(masks::show).distinct().toList();
  }

  private List<StatusCause> conflicts() {
    return causes().stream()
        .filter(cause -> "FieldManagerConflict".equals(cause.getReason()))
        .toList();
  }

  private List<StatusCause> causes() {
    Status status = error.getStatus();
    return status == null || status.getDetails() == null
        ? List.of()
        : status.getDetails().getCauses();
  }

  private String message() {
    return error.getStatus() == null ? "" : String.valueOf(error.getStatus().getMessage());
  }
}
