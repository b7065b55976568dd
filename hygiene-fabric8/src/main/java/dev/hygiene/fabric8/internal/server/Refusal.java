package dev.hygiene.fabric8.internal.server;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Decision;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Owner;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.FieldConflictException;
import dev.hygiene.fabric8.error.ForeignObjectException;
import dev.hygiene.fabric8.error.ImmutableFieldException;
import dev.hygiene.fabric8.error.InvalidObjectException;
import dev.hygiene.fabric8.error.WriteRefusedException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the error of a failed request.
 *
 * <p>The HTTP status alone does not say what to do, so the message and the causes are read too. For
 * example, a 500 usually means that a retry may help, but an apply also answers 500 with "failed to
 * create typed patch object" if its body does not fit the schema, and no retry helps then. A 409
 * that lists field conflicts means that another manager owns a field, while any other 409 means
 * that the object has changed and must be read again.
 */
public record Refusal(KubernetesClientException error) {
  private static final Pattern BAD_BODY =
      Pattern.compile("failed to (create typed patch object|convert new object|merge config)");
  private static final Pattern RIVAL = Pattern.compile("conflict with (\"(?:[^\"\\\\]|\\\\.)*+\")");

  /**
   * Besides the API server's limit on a request, etcd and its gRPC client each have a size limit.
   */
  private static final Pattern TOO_LARGE =
      Pattern.compile("^etcdserver: request is too large|^rpc error: .* message larger than max");

  /** Jackson 2 and 3 end their messages with the path to the value that they cannot read. */
  private static final Pattern REFERENCE_CHAIN =
      Pattern.compile("(?s).*\\(through reference chain: (.*)\\)");

  private static final Pattern REFERENCE = Pattern.compile("\\[(\"[^\"]*\"|\\d+)]");

  /**
   * Whether a retry may succeed. An error without an HTTP status means that the request or its
   * reply was lost.
   */
  public boolean isTransient() {
    return (error.getCode() < 100 && unreadableField().isEmpty())
        || error.getCode() == 429
        || (error.getCode() >= 500
            && !isInvalid()
            && !isTooLarge()
            && !isStoredValueInvalid()
            && !namesRemovedVersion()
            && !refusesVersionAtCreation());
  }

  /** Whether the server will never store what was sent. */
  boolean isInvalid() {
    // A webhook that is down, or that denies the write, may accept the same write later.
    return switch (error.getCode()) {
      case 400 ->
          error.getStatus() != null
              && "BadRequest".equals(error.getStatus().getReason())
              && !message().startsWith("admission webhook");
      case 500 -> BAD_BODY.matcher(message()).find() && !message().contains("conversion webhook");
      default -> failsValidation();
    };
  }

  /** Whether the object that the write would produce fails the validation of its kind. */
  boolean failsValidation() {
    return error.getCode() == 422
        && error.getStatus() != null
        && !isOutdated()
        && (causes().isEmpty() || !causes().stream().allMatch(ServerError::isTransient));
  }

  /** Whether the request, the object or the data of a ConfigMap or Secret is above its limit. */
  boolean isTooLarge() {
    return switch (error.getCode()) {
      case 413 -> error.getStatus() != null;
      case 422 -> causes().stream().anyMatch(ServerError::isTooLarge);
      case 500 -> TOO_LARGE.matcher(message()).find();
      default -> false;
    };
  }

  /** Whether the stored object does not fit its schema, so that nothing can be merged into it. */
  boolean isStoredValueInvalid() {
    return error.getCode() == 500 && message().startsWith("failed to create typed live object");
  }

  /** Whether an entry of managedFields is in a version that the object's CRD no longer has. */
  public boolean namesRemovedVersion() {
    return error.getCode() == 500
        && message().contains("request to convert CR to an invalid group/version");
  }

  /**
   * The missing permission, if the admission plugin OwnerReferencesPermissionEnforcement refused
   * the write. The plugin's own message does not name it.
   */
  Optional<String> missingPermission(ObjectRef child, Map<String, Object> body) {
    if (error.getCode() == 403 && message().contains("cannot set blockOwnerDeletion")) {
      List<String> owners = Owner.in(body).stream().map(Owner::kind).distinct().toList();
      return Optional.of("update on the finalizers subresource of " + String.join(" and ", owners));
    }
    return error.getCode() == 403
            && message().contains("cannot set an ownerRef on a resource you can't delete")
        ? Optional.of("delete on " + child.kind())
        : Optional.empty();
  }

  /**
   * The field of the server's reply that could not be parsed into the object's Java class, if that
   * is the error.
   */
  public Optional<Path> unreadableField() {
    return Stream.iterate(error.getCause(), Objects::nonNull, Throwable::getCause)
        .filter(cause -> cause.getClass().getName().contains(".jackson.databind."))
        .map(cause -> REFERENCE_CHAIN.matcher(String.valueOf(cause.getMessage())))
        .filter(Matcher::matches)
        .map(
            chain ->
                REFERENCE
                    .matcher(chain.group(1))
                    .results()
                    .map(MatchResult::group)
                    .collect(joining()))
        .map(steps -> new ServerError(steps, "").pathIn(Map.of()))
        .findFirst();
  }

  /**
   * Whether the server refused an apply that creates an object because it had a resourceVersion, as
   * older servers do for Services.
   */
  boolean refusesVersionAtCreation() {
    return message().contains("resourceVersion should not be set on objects to be created");
  }

  /**
   * Whether a precondition of the write failed, so that the object must be read again. A 409
   * without field conflicts means that it has changed or is gone, a 422 on the uid that it has been
   * re-created, and a 422 with the generic message that a JSON patch no longer fits it.
   */
  public boolean isOutdated() {
    return (error.getCode() == 409 && conflicts().isEmpty())
        || (error.getCode() == 422 && message().startsWith("the server rejected our request"))
        || (error.getCode() == 422
            && causes().stream().anyMatch(cause -> cause.field().equals("metadata.uid")));
  }

  /**
   * Whether this is the error of a retry. The first attempt may then have been stored, and be the
   * cause of the conflict.
   */
  public boolean isRetry() {
    return Arrays.stream(error.getSuppressed())
        .anyMatch(KubernetesClientException.class::isInstance);
  }

  public boolean isNotFound() {
    return error.getCode() == 404;
  }

  /** The managers that own fields which an apply without force would change. */
  List<String> rivals() {
    return conflicts().stream()
        .map(cause -> RIVAL.matcher(cause.message()))
        .map(
            matcher ->
                matcher.find() ? String.valueOf(Json.read(matcher.group(1))) : "another manager")
        .distinct()
        .toList();
  }

  /** The planner's refusal, as the error to throw. */
  public static WriteRefusedException of(ObjectRef ref, Decision.Refusal refusal) {
    if (refusal instanceof Decision.Conflict conflict) {
      return new FieldConflictException(ref.toString(), conflict.paths(), conflict.rivals());
    }
    if (refusal instanceof Decision.Immutable immutable) {
      return new ImmutableFieldException(ref.toString(), immutable.paths());
    }
    Decision.Foreign foreign = (Decision.Foreign) refusal;
    if (foreign.labelled()) {
      return ForeignObjectException.listedByAnotherOwner(ref.toString(), foreign.owner());
    }
    String controller = foreign.controller();
    return controller == null
        ? new ForeignObjectException(ref.toString(), foreign.owner())
        : new ForeignObjectException(ref.toString(), foreign.owner(), controller);
  }

  /**
   * The error to throw for a refused write. The server's message may quote any value of the object,
   * so every refused write must pass through here to be masked.
   *
   * @param live null if the write was to create the object
   */
  public KubernetesClientException explain(
      Options options, Intent intent, @Nullable Copy live, Decision.Patches sent) {
    if (error.getCode() == HttpURLConnection.HTTP_UNSUPPORTED_TYPE) {
      return new KubernetesClientException(
          intent.target().ref()
              + ": the server does not support server-side apply, as fabric8's mock server does not. In a test, replace @EnableKubernetesMockClient with hygiene-test's @EnableControlPlane, which gives a client of a real API server.",
          error.getCode(),
          error.getStatus());
    }
    Masks masks = options.masksFor(intent);
    boolean masked =
        sent.patches().stream().anyMatch(patch -> masks.hideAnyOf(Trees.map(patch.content())))
            || (live != null && Live.cached(live, Memory.NONE).mayHold(masks));
    return new RefusedWrite(this, intent.target(), options.manager(), sent, live, masks, masked)
        .explain();
  }

  /**
   * The error for a 404 on the status of an object that exists: its CRD has no status subresource.
   */
  public KubernetesClientException noStatusSubresource(ObjectRef ref) {
    return new KubernetesClientException(
        ref
            + ": .status cannot be written apart from the object. Enable the status subresource in its CRD.",
        404,
        error.getStatus());
  }

  /**
   * The error for an object that cannot be parsed into its Java class. Jackson's own error quotes
   * the value, which may be secret.
   */
  public static InvalidObjectException unreadable(ObjectRef ref, FieldPath field) {
    return new InvalidObjectException(
        "%s: %s is stored in a form that the object's Java class cannot read. Mend the stored value with kubectl edit or kubectl patch, or let the class accept it."
            .formatted(ref, field),
        List.of(field),
        500,
        null);
  }

  List<ServerError> conflicts() {
    return causes(cause -> "FieldManagerConflict".equals(cause.getReason()));
  }

  List<ServerError> causes() {
    return causes(cause -> true);
  }

  private List<ServerError> causes(Predicate<StatusCause> wanted) {
    Status status = error.getStatus();
    return status == null || status.getDetails() == null
        ? List.of()
        : status.getDetails().getCauses().stream().filter(wanted).map(ServerError::of).toList();
  }

  public String message() {
    return error.getStatus() == null ? "" : String.valueOf(error.getStatus().getMessage());
  }
}
