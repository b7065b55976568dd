package dev.hygiene.fabric8.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Clients;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every request that the library sends for an object. The object given only names it and its class.
 */
final class Requests {
  private final KubernetesClient client;
  private final KubernetesClient once;
  private final Settings settings;

  Requests(KubernetesClient client, Settings settings) {
    this.client = client;
    this.once = Clients.withoutRetries(client);
    this.settings = settings;
  }

  <T extends HasMetadata> @Nullable T get(T object) {
    return client.resource(object).get();
  }

  /**
   * A server-side apply.
   *
   * @param preconditions the uid and resourceVersion that the object must have, if any
   */
  <T extends HasMetadata> T apply(
      T object,
      Intent intent,
      Map<String, Object> content,
      Map<String, String> preconditions,
      boolean dryRun) {
    Map<String, Object> body = intent.ref.identify(content);
    Trees.open(body, "metadata").putAll(preconditions);
    PatchContext context = context(PatchType.SERVER_SIDE_APPLY, dryRun);
    context.setForce(settings.force() || dryRun);
    try {
      return patch(object, intent.subresource, context, body);
    } catch (KubernetesClientException e) {
      // Our patches stand in managedFields apart from our applies, but they are no rival.
      if (!new Refusal(e).rivals().equals(List.of(settings.manager()))) {
        throw e;
      }
      context.setForce(true);
      return patch(object, intent.subresource, context, body);
    }
  }

  /**
   * An apply that fails if the object has appeared since we looked. The server ignores a
   * resourceVersion in an apply that creates, and refuses a wrong one in an apply that updates.
   */
  <T extends HasMetadata> T create(T object, Intent intent, Map<String, Object> content) {
    try {
      return apply(object, intent, content, Map.of("resourceVersion", "1"), false);
    } catch (KubernetesClientException e) {
      if (!new Refusal(e).refusesVersionAtCreation()) {
        throw e;
      }
      return apply(object, intent, content, Map.of(), false);
    }
  }

  /** A merge patch of metadata, for this very object and no later one of its name. */
  <T extends HasMetadata> T patchMetadata(T live, Map<String, @Nullable Object> metadata) {
    Map<String, @Nullable Object> guarded = new LinkedHashMap<>(metadata);
    guarded.put("uid", live.getMetadata().getUid());
    return patch(live, "", context(PatchType.JSON_MERGE, false), Map.of("metadata", guarded));
  }

  /** Replaces values by JSON Pointer, unless the object has moved on from this version. */
  <T extends HasMetadata> T replace(
      T object, String subresource, String version, Map<String, Object> values) {
    Map<String, Object> guarded = new LinkedHashMap<>(values);
    guarded.put("/metadata/resourceVersion", version);
    List<Map<String, Object>> operations =
        guarded.entrySet().stream()
            .map(
                value -> Map.of("op", "replace", "path", value.getKey(), "value", value.getValue()))
            .toList();
    return patch(object, subresource, context(PatchType.JSON, false), operations);
  }

  /**
   * What the server would keep of a status. Unlike an apply, a merge patch drops undeclared fields.
   */
  Map<String, Object> storable(HasMetadata live, Map<String, Object> body) {
    // A typed reply would make up values for the very fields that were dropped.
    GenericKubernetesResource generic = new GenericKubernetesResource();
    generic.setApiVersion(live.getApiVersion());
    generic.setKind(live.getKind());
    generic.setMetadata(live.getMetadata());
    return patch(generic, Intent.STATUS, context(PatchType.JSON_MERGE, true), body)
        .getAdditionalProperties();
  }

  private PatchContext context(PatchType type, boolean dryRun) {
    PatchContext context = PatchContext.of(type);
    // fabric8 puts the name into the URL as it is.
    context.setFieldManager(URLEncoder.encode(settings.manager(), UTF_8));
    if (dryRun) {
      context.setDryRun(List.of("All"));
    }
    return context;
  }

  // The client retries every 500, and that is what an apply answers to a body that can never be
  // stored.
  private <T extends HasMetadata> T patch(
      T object, String subresource, PatchContext context, Object body) {
    String json = Json.write(body);
    try {
      return patch(once.resource(object), subresource, context, json);
    } catch (KubernetesClientException e) {
      if (!new Refusal(e).isPassing() || Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return patch(client.resource(object), subresource, context, json);
    }
  }

  private static <T> T patch(
      Resource<T> resource, String subresource, PatchContext context, String json) {
    return subresource.isEmpty()
        ? resource.patch(context, json)
        : resource.subresource(subresource).patch(context, json);
  }
}
