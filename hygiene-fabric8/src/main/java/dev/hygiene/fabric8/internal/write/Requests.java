package dev.hygiene.fabric8.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Clients;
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
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every request that the library sends for an object. An observing operator's change nothing. */
final class Requests {
  /** The API server has no setting for this. */
  private static final int MAX_BODY_BYTES = 3 << 20;

  private final KubernetesClient client;
  private final KubernetesClient once;
  private final Models models;
  private final Settings settings;

  private final Endpoints endpoints;

  Requests(Wiring wiring) {
    this.client = wiring.client();
    this.once = Clients.withoutRetries(client);
    this.models = wiring.models();
    this.settings = wiring.settings();
    this.endpoints = wiring.endpoints();
  }

  <T extends HasMetadata> @Nullable ObjectCopy<T> get(Call<T> call) {
    try {
      return get(call.ref(), call.object());
    } catch (KubernetesClientException e) {
      Path field = new Refusal(e).unreadableField().orElseThrow(() -> e);
      throw Refusal.unreadable(call.ref(), settings.options().masksFor(call.intent()).show(field));
    }
  }

  <T extends HasMetadata> @Nullable ObjectCopy<T> get(ObjectRef ref, T object) {
    T live = resource(client, ref, object).get();
    return live == null ? null : new ObjectCopy<>(live, models);
  }

  /** The stored object as a generic one, which has all its fields; null if there is none. */
  @Nullable ObjectCopy<GenericKubernetesResource> getUntyped(ObjectRef ref) {
    return get(ref, generic(ref));
  }

  /**
   * Those of the objects that exist, under the same keys.
   *
   * @param required false to leave out those that the operator may not read
   */
  Map<String, Copy> getAll(Map<String, ObjectRef> refs, boolean required) {
    Map<String, Copy> found = new HashMap<>();
    refs.forEach(
        (key, ref) -> {
          Supplier<Optional<Copy>> read = () -> Optional.ofNullable(get(ref, generic(ref)));
          (required ? read.get() : Permission.orElse(read, Optional::empty))
              .ifPresent(copy -> found.put(key, copy));
        });
    return found;
  }

  /**
   * Sends a patch.
   *
   * @param current the object that its preconditions name; null to create it
   */
  <T extends HasMetadata> ObjectCopy<T> send(Call<T> call, Patch patch, @Nullable Copy current) {
    try {
      return patch(
          call.ref(), call.object(), patch, current, context(patch, settings.options().force()));
    } catch (KubernetesClientException e) {
      Refusal refusal = new Refusal(e);
      if (patch.guarded() && refusal.refusesVersionAtCreation()) {
        return send(call, patch.unguarded(), current);
      }
      // Our patches stand in managedFields apart from our applies, but they are no rival.
      if (refusal.rivals().equals(List.of(settings.options().manager()))) {
        return patch(call.ref(), call.object(), patch, current, context(patch, true));
      }
      throw e;
    }
  }

  /** What the server would store for a patch. */
  <T extends HasMetadata> ObjectCopy<T> dryRun(Call<T> call, Patch patch, Copy current) {
    return dryRun(call.ref(), call.object(), patch, current);
  }

  /**
   * The same as a generic object, whose class makes up no values for the fields that are dropped.
   */
  Copy dryRunUntyped(Call<?> call, Patch patch, Copy current) {
    return dryRun(call.ref(), generic(call.ref()), patch, current);
  }

  /**
   * Deletes the object, if it is still this one at this version. fabric8's own call cannot name a
   * uid.
   */
  void delete(Call<?> call, Copy current, boolean orphan) {
    Object options =
        Map.of(
            "propagationPolicy", orphan ? "Orphan" : "Background",
            "preconditions",
                Map.of("uid", current.uid(), "resourceVersion", current.resourceVersion()),
            "dryRun", settings.observeOnly() ? List.of("All") : List.of());
    // The server reads only the body. The query is for whoever reads a log of requests.
    String query = settings.observeOnly() ? "?dryRun=All" : "";
    client.raw(collectionOf(call) + "/" + call.ref().name() + query, "DELETE", Json.write(options));
  }

  /** A merge patch of another object than the call's own, on no condition but its uid. */
  <T extends HasMetadata> ObjectCopy<T> merge(ObjectCopy<T> current, Object content) {
    Patch patch = new Patch(Patch.Type.MERGE, "", content, false);
    return patch(
        Names.of(current.object()), current.object(), patch, current, context(patch, false));
  }

  /** Creates a successor under the stand-in manager. */
  <T extends HasMetadata> ObjectCopy<T> create(Call<T> call, Map<String, Object> content) {
    return new ObjectCopy<>(models.parseLike(call.object(), post(call, content, "")), models);
  }

  /**
   * Validates an object with a dry-run create. The server checks the name last, so AlreadyExists
   * means that it is valid.
   */
  void proveCreation(Call<?> call, Map<String, Object> content) {
    try {
      post(call, content, "&dryRun=All");
    } catch (KubernetesClientException e) {
      if (e.getStatus() == null || !"AlreadyExists".equals(e.getStatus().getReason())) {
        throw e;
      }
    }
  }

  /**
   * What the server would store for a new object with this content, under a name of its choosing.
   */
  Copy dryRunTwin(Call<?> call, Map<String, Object> content) {
    Map<String, Object> twin =
        Trees.withMetadata(
            Trees.map(new Patch(Patch.Type.APPLY, "", content, false).body(call.ref(), null)),
            metadata -> metadata.put("generateName", metadata.remove("name")));
    return new ObjectCopy<>(
        models.parseLike(
            call.object(),
            client.raw(collectionOf(call) + "?dryRun=All", "POST", Json.write(twin))),
        models);
  }

  private String post(Call<?> call, Map<String, Object> content, String query) {
    Object body = new Patch(Patch.Type.APPLY, "", content, false).body(call.ref(), null);
    return client.raw(
        collectionOf(call) + "?fieldValidation=Strict&fieldManager=" + RecreatePlan.MANAGER + query,
        "POST",
        Json.write(body));
  }

  private String collectionOf(Call<?> call) {
    Endpoints.Endpoint endpoint = endpoints.of(call.object());
    if (endpoint == null) {
      throw notServed(call);
    }
    return endpoint.path(
        call.ref().orIn(requireNonNullElse(client.getNamespace(), "")).namespace());
  }

  private static KubernetesClientException notServed(Call<?> call) {
    return new KubernetesClientException(
        call.ref()
            + ": the server no longer has its namespace, or its kind in "
            + call.ref().apiVersion()
            + ". Restore that.");
  }

  private <T extends HasMetadata> ObjectCopy<T> dryRun(
      ObjectRef ref, T object, Patch patch, Copy current) {
    PatchContext context = context(patch, true);
    context.setDryRun(List.of("All"));
    return patch(ref, object, patch, current, context);
  }

  private PatchContext context(Patch patch, boolean force) {
    PatchContext context =
        PatchContext.of(
            switch (patch.type()) {
              case APPLY -> PatchType.SERVER_SIDE_APPLY;
              case MERGE -> PatchType.JSON_MERGE;
              case JSON -> PatchType.JSON;
            });
    // fabric8 puts the name into the URL as it is.
    context.setFieldManager(URLEncoder.encode(settings.options().manager(), UTF_8));
    if (patch.type() == Patch.Type.APPLY) {
      context.setForce(force);
    }
    if (settings.observeOnly()) {
      context.setDryRun(List.of("All"));
    }
    return context;
  }

  // The client retries every 500, and that is what an apply answers to a body that can never be
  // stored. So it gets to retry only once the first answer has shown that waiting may help.
  private <T extends HasMetadata> ObjectCopy<T> patch(
      ObjectRef ref, T object, Patch patch, @Nullable Copy current, PatchContext context) {
    String json = Json.write(patch.body(ref, current));
    // The server stops reading such a body, and the client may then time out and never see the 413.
    if (json.getBytes(UTF_8).length > MAX_BODY_BYTES) {
      throw new KubernetesClientException(
          new StatusBuilder()
              .withCode(413)
              .withReason("RequestEntityTooLarge")
              .withMessage("Request entity too large: limit is " + MAX_BODY_BYTES)
              .build());
    }
    try {
      return patch(resource(once, ref, object), patch.subresource(), context, json);
    } catch (KubernetesClientException e) {
      if (!new Refusal(e).isPassing() || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      try {
        return patch(resource(client, ref, object), patch.subresource(), context, json);
      } catch (KubernetesClientException again) {
        again.addSuppressed(e);
        throw again;
      }
    }
  }

  private <T extends HasMetadata> ObjectCopy<T> patch(
      Resource<T> resource, String subresource, PatchContext context, String json) {
    return new ObjectCopy<>(
        subresource.isEmpty()
            ? resource.patch(context, json)
            : resource.subresource(subresource).patch(context, json),
        models);
  }

  private static <T extends HasMetadata> Resource<T> resource(
      KubernetesClient through, ObjectRef ref, T object) {
    Names.requireAddressable(ref);
    NamespaceableResource<T> resource = through.resource(object);
    return ref.namespace().isEmpty() || ref.namespace().equals(object.getMetadata().getNamespace())
        ? resource
        : resource.inNamespace(ref.namespace());
  }

  private GenericKubernetesResource generic(ObjectRef ref) {
    return models.named(ref, GenericKubernetesResource.class);
  }
}
