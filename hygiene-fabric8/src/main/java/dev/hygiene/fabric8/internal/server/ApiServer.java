package dev.hygiene.fabric8.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NamespaceableResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the library's requests to the API server. It remembers no object and makes no decisions. A
 * preview uses {@link DryRunApiServer} instead.
 *
 * <p>Replies are parsed into the class of the parameter {@code like}. Safe across threads.
 */
public class ApiServer {
  /** The API server's limit on a request body, which cannot be configured. */
  private static final int MAX_BODY_BYTES = 3 << 20;

  static final List<String> DRY_RUN = List.of("All");

  /** Is called after each patch that the server has accepted. */
  public interface PatchListener {
    /** The copy before the patch is null if the patch created the object. */
    void patched(Patch patch, @Nullable Copy before, Copy reply);
  }

  final Models models;
  private final KubernetesClient client;
  private final KubernetesClient withoutRetries;
  private final Options options;
  private final Endpoints endpoints;
  private final MetadataReader metadata;

  public ApiServer(KubernetesClient given, Models models, Options options) {
    this.client =
        Clients.intercepted(given, new RetryAfter(given.getConfiguration().getRequestTimeout()));
    this.withoutRetries = Clients.withoutRetries(client);
    this.models = models;
    this.options = options;
    this.endpoints = new Endpoints(client, models);
    this.metadata = new MetadataReader(withoutRetries, endpoints, models);
  }

  /** Whether every write is sent as a dry run. */
  public final boolean isDryRun() {
    return !dryRun().isEmpty();
  }

  /** The dryRun option that every write is sent with. */
  List<String> dryRun() {
    return List.of();
  }

  /** The client's namespace; empty if it has none. */
  public String defaultNamespace() {
    return requireNonNullElse(client.getNamespace(), "");
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  public MetadataReader metadata() {
    return metadata;
  }

  public OpenApiDocuments openApi() {
    return new OpenApiDocuments(withoutRetries);
  }

  /** The stored object; null if there is none. */
  public <T extends HasMetadata> @Nullable ObjectCopy<T> get(ObjectRef ref, T like) {
    T stored = resource(client, ref, like).get();
    return stored == null ? null : new ObjectCopy<>(stored, models);
  }

  /** The stored object in fabric8's class for its kind; null if there is none. */
  public @Nullable ObjectCopy<HasMetadata> get(ObjectRef ref) {
    return get(ref, models.named(ref));
  }

  /**
   * The stored object as a generic one, which has all its fields whatever a class declares; null if
   * there is none.
   */
  public @Nullable ObjectCopy<GenericKubernetesResource> getGeneric(ObjectRef ref) {
    return get(ref, models.named(ref, GenericKubernetesResource.class));
  }

  /**
   * As {@link #get}. A preview may return the caller's copy instead, if that is the reply to an
   * earlier dry run.
   */
  public <T extends HasMetadata> @Nullable ObjectCopy<T> getAgain(
      ObjectRef ref, T like, @Nullable ObjectCopy<T> held) {
    return get(ref, like);
  }

  /**
   * The objects of a kind; none if the server does not serve it.
   *
   * @param namespace empty for all
   * @param selector empty for any labels
   */
  public <T extends HasMetadata> List<ObjectCopy<T>> list(
      ApiKind kind, Class<T> type, String namespace, String selector) {
    List<ObjectCopy<T>> objects = new ArrayList<>();
    for (Object item : items(kind, namespace, selector)) {
      // The items of a list do not state their kind.
      Map<String, Object> tree = new HashMap<>(Trees.map(item));
      tree.putAll(Map.of("apiVersion", kind.apiVersion(), "kind", kind.kind()));
      objects.add(new ObjectCopy<>(models.convert(tree, type), models));
    }
    return objects;
  }

  /** The pods that match the selector and belong to the workload. */
  public RunningPods pods(ObjectRef workload, String selector) {
    if (selector.isEmpty() || workload.namespace().isEmpty()) {
      return RunningPods.NONE;
    }
    try {
      return RunningPods.of(
          workload, items(new ApiKind("v1", "Pod"), workload.namespace(), selector));
    } catch (KubernetesClientException e) {
      return switch (e.getCode()) {
        case HttpURLConnection.HTTP_FORBIDDEN -> RunningPods.FORBIDDEN;
        // A custom resource's pod template may have invalid labels, which make an invalid selector.
        case HttpURLConnection.HTTP_BAD_REQUEST -> RunningPods.NONE;
        default -> throw e;
      };
    }
  }

  private List<Object> items(ApiKind kind, String namespace, String selector) {
    Endpoints.Endpoint endpoint = endpoints.of(kind);
    String json =
        endpoint == null
            ? null
            : client.raw(
                endpoint.path(namespace) + "?labelSelector=" + URLEncoder.encode(selector, UTF_8));
    return json == null ? List.of() : Trees.list(models.parse(json).get("items"));
  }

  /**
   * Sends the patches of a plan in order, and returns the last reply.
   *
   * @param live null if the plan creates the object
   */
  public <T extends HasMetadata> ObjectCopy<T> write(
      ObjectRef ref, T like, Plan plan, @Nullable ObjectCopy<T> live, PatchListener listener) {
    ObjectCopy<T> current = live;
    for (Patch patch : plan.patches()) {
      ObjectCopy<T> reply = patch(ref, like, patch, current);
      listener.patched(patch, current, reply);
      current = reply;
    }
    return requireNonNull(current);
  }

  /**
   * Sends one patch.
   *
   * @param current the object that the patch's preconditions name; null to create it
   */
  public <T extends HasMetadata> ObjectCopy<T> patch(
      ObjectRef ref, T like, Patch patch, @Nullable Copy current) {
    try {
      return send(ref, like, patch, current, context(patch, options.force()));
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      if (patch.guarded() && refusal.refusesVersionAtCreation()) {
        return patch(ref, like, patch.unguarded(), current);
      }
      // Our merge patches and our applies have separate entries in managedFields, so the server can
      // report a conflict with ourselves.
      if (refusal.rivals().equals(List.of(options.manager()))) {
        return send(ref, like, patch, current, context(patch, true));
      }
      throw e;
    }
  }

  /** What the server would store for a patch. */
  public <T extends HasMetadata> ObjectCopy<T> dryRunPatch(
      ObjectRef ref, T like, Patch patch, Copy current) {
    PatchContext context = context(patch, true);
    context.setDryRun(DRY_RUN);
    return send(ref, like, patch, current, context);
  }

  /**
   * Creates an object under {@link RecreatePlan#MANAGER}, so that our own manager owns none of its
   * fields.
   */
  public <T extends HasMetadata> ObjectCopy<T> create(
      ObjectRef ref, T like, Map<String, Object> content) {
    return new ObjectCopy<>(models.parseLike(like, post(ref, like, content, dryRun())), models);
  }

  /**
   * Validates an object with a dry-run create. The server checks the name last, so AlreadyExists
   * means that it is valid.
   */
  public void validateCreate(ObjectRef ref, HasMetadata like, Map<String, Object> content) {
    try {
      post(ref, like, content, DRY_RUN);
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
        throw e;
      }
    }
  }

  /** What the server would store for a new object with this content, under a generated name. */
  public Copy dryRunCreate(ObjectRef ref, HasMetadata like, Map<String, Object> content) {
    Map<String, Object> body =
        Trees.withMetadata(
            bodyOf(ref, content), fields -> fields.put("generateName", fields.remove("name")));
    return new ObjectCopy<>(
        models.parseLike(
            like, client.raw(collectionOf(ref, like) + query(DRY_RUN), "POST", Json.write(body))),
        models);
  }

  /**
   * Deletes an object, provided that it still has this uid and resourceVersion. fabric8's own call
   * cannot name a uid.
   */
  public void delete(ObjectCopy<?> current, boolean orphan) {
    delete(
        current,
        orphan ? "Orphan" : "Background",
        Map.of("uid", current.uid(), "resourceVersion", current.resourceVersion()));
  }

  /** Deletes the object that has this uid, whatever has been written to it since. */
  public void deleteAnyVersion(ObjectCopy<?> copy) {
    try {
      delete(copy, "Background", Map.of("uid", copy.uid()));
    } catch (KubernetesClientException e) {
      if (!new Refusal(e).isNotFound()) {
        throw e;
      }
    }
  }

  private void delete(ObjectCopy<?> copy, String propagation, Map<String, String> preconditions) {
    ObjectRef ref = Names.of(copy.object());
    Object body =
        Map.of(
            "propagationPolicy", propagation, "preconditions", preconditions, "dryRun", dryRun());
    // The server reads only the body. The query shows the dry run in logs of requests.
    client.raw(
        collectionOf(ref, copy.object()) + "/" + ref.name() + query(dryRun()),
        "DELETE",
        Json.write(body));
  }

  private String post(
      ObjectRef ref, HasMetadata like, Map<String, Object> content, List<String> dryRun) {
    return client.raw(
        collectionOf(ref, like)
            + query(dryRun, "fieldValidation=Strict", "fieldManager=" + RecreatePlan.MANAGER),
        "POST",
        Json.write(bodyOf(ref, content)));
  }

  private static String query(List<String> dryRun, String... parameters) {
    String query =
        Stream.concat(Stream.of(parameters), dryRun.stream().map(value -> "dryRun=" + value))
            .collect(joining("&"));
    return query.isEmpty() ? "" : "?" + query;
  }

  static Map<String, Object> bodyOf(ObjectRef ref, Map<String, Object> content) {
    return Trees.map(new Patch(Patch.Type.APPLY, "", content, false).body(ref, null));
  }

  private String collectionOf(ObjectRef ref, HasMetadata like) {
    Endpoints.Endpoint endpoint = endpoints.of(like);
    if (endpoint == null) {
      throw new KubernetesClientException(
          "%s: the server no longer has its namespace, or its kind in %s. Restore that."
              .formatted(ref, ref.apiVersion()));
    }
    return endpoint.path(ref.orIn(defaultNamespace()).namespace());
  }

  private PatchContext context(Patch patch, boolean force) {
    PatchContext context =
        PatchContext.of(
            switch (patch.type()) {
              case APPLY -> PatchType.SERVER_SIDE_APPLY;
              case MERGE -> PatchType.JSON_MERGE;
              case JSON -> PatchType.JSON;
            });
    // fabric8 puts the name into the URL without encoding it.
    context.setFieldManager(URLEncoder.encode(options.manager(), UTF_8));
    if (patch.type() == Patch.Type.APPLY) {
      context.setForce(force);
    }
    context.setDryRun(dryRun());
    return context;
  }

  private <T extends HasMetadata> ObjectCopy<T> send(
      ObjectRef ref, T like, Patch patch, @Nullable Copy current, PatchContext context) {
    String json = Json.write(patch.body(ref, current));
    // The server stops reading a larger body, and the client may then time out without seeing the
    // 413.
    if (json.getBytes(UTF_8).length > MAX_BODY_BYTES) {
      throw new KubernetesClientException(
          new StatusBuilder()
              .withCode(413)
              .withReason("RequestEntityTooLarge")
              .withMessage("Request entity too large: limit is " + MAX_BODY_BYTES)
              .build());
    }
    Function<KubernetesClient, ObjectCopy<T>> request =
        through -> {
          Resource<T> resource = resource(through, ref, like);
          return new ObjectCopy<>(
              patch.subresource().isEmpty()
                  ? resource.patch(context, json)
                  : resource.subresource(patch.subresource()).patch(context, json),
              models);
        };
    // fabric8 retries every 500 for 19 seconds, but 500 is also the answer to an apply whose body
    // is invalid. So it may retry only after the first answer has shown that the failure is
    // transient.
    try {
      return request.apply(withoutRetries);
    } catch (KubernetesClientException first) {
      if (!new Refusal(first).isTransient() || Thread.currentThread().isInterrupted()) {
        throw first;
      }
      try {
        return request.apply(client);
      } catch (KubernetesClientException again) {
        again.addSuppressed(first);
        throw again;
      }
    }
  }

  private static <T extends HasMetadata> Resource<T> resource(
      KubernetesClient through, ObjectRef ref, T like) {
    Names.requireAddressable(ref);
    NamespaceableResource<T> resource = through.resource(like);
    return ref.namespace().isEmpty() || ref.namespace().equals(like.getMetadata().getNamespace())
        ? resource
        : resource.inNamespace(ref.namespace());
  }
}
