package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the server's refusal of a write. */
record Refusal(KubernetesClientException error) {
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
   * causes says that it is newer or gone, a 422 on the uid that it has been created anew.
   */
  boolean isOutdated() {
    return (error.getCode() == 409 && conflicts().isEmpty())
        || (error.getCode() == 422
            && causes().stream().anyMatch(cause -> "metadata.uid".equals(cause.getField())));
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

  /**
   * The error to throw.
   *
   * @param drifted what the write was to change, if it was an update
   */
  KubernetesClientException explain(Intent intent, Judge.@Nullable Drifted drifted, Masks masks) {
    List<Difference> differences = drifted == null ? List.of() : drifted.rollout().differences();
    String object = intent.ref.toString();
    List<Path> undeclared =
        isBadBody()
            ? UNDECLARED.matcher(message()).results().map(match -> parse(match.group(1))).toList()
            : List.of();
    if (!undeclared.isEmpty()) {
      return new UndeclaredFieldException(
          object, show(undeclared, masks), ModelShapes.isBuiltIn(intent.type));
    }
    if (!conflicts().isEmpty()) {
      return new FieldConflictException(
          object,
          show(conflicts().stream().flatMap(cause -> blame(cause, differences)).toList(), masks),
          rivals());
    }
    List<Path> immutable =
        causes().stream()
            .filter(
                cause ->
                    error.getCode() == 422
                        && !isOutdated()
                        && IMMUTABLE.matcher(complaint(cause)).find())
            .flatMap(cause -> blame(cause, differences))
            .toList();
    if (!immutable.isEmpty()) {
      return new ImmutableFieldException(object, show(immutable, masks));
    }
    boolean masked =
        masks.hideAnyOf(intent.tree())
            || (drifted != null && masks.hideAnyOf(drifted.inspection().pair.live()));
    return masked ? withoutValues(object) : error;
  }

  /**
   * The server's messages repeat the values that they refuse, so only its codes and fields are
   * passed on.
   */
  KubernetesClientException withoutValues(String object) {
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

  /** The field that a cause names, or our differences beneath it where that is all of a spec. */
  private static Stream<Path> blame(StatusCause cause, List<Difference> differences) {
    String field = requireNonNullElse(cause.getField(), "");
    // The server writes a key with dots in it bare, so the text is matched against what we changed.
    String text = field.startsWith(".") ? field : "." + field;
    for (Difference difference : differences) {
      if (text.equals(difference.path().parent() + "." + difference.path().name())) {
        return Stream.of(difference.path());
      }
    }
    Path named = parse(text);
    String complaint = complaint(cause);
    List<Path> beneath =
        differences.stream()
            .filter(
                difference ->
                    named.equals(Path.of("spec"))
                        && named.covers(difference.path())
                        && difference.kind().altersValue())
            .map(Difference::path)
            .filter(path -> !isListedAsMutable(path, complaint))
            .map(path -> path.prefix(2))
            .toList();
    return beneath.isEmpty() ? Stream.of(named) : beneath.stream();
  }

  private static boolean isListedAsMutable(Path path, String complaint) {
    return complaint.contains("'" + path.prefix(2).name() + "'");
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
