package dev.hygiene.fabric8.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.plan.Owner;
import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of an object in a Secret from just before its deletion until its replacement exists.
 * The replacement inherits values from it, which a crash or a failed create would otherwise lose.
 */
record SavedCopies(ApiServer server, Models models, String manager) {
  private static final String KEY = "object";

  /** Stores the copy, replacing any earlier one. */
  void save(ObjectRef ref, ObjectCopy<?> old) {
    // Give the Secret the object's owners, so that it is garbage collected if a crash leaves it
    // behind.
    List<Map<String, String>> owners =
        Owner.in(old.content(false)).stream()
            .map(
                owner ->
                    Map.of(
                        "apiVersion",
                        owner.apiVersion(),
                        "kind",
                        owner.kind(),
                        "name",
                        owner.name(),
                        "uid",
                        owner.uid()))
            .toList();
    drop(ref);
    ObjectRef secret = secretFor(ref);
    server.create(
        secret,
        models.named(secret),
        Map.of(
            "metadata",
            Map.of("ownerReferences", owners),
            "stringData",
            Map.of(KEY, models.json(old.object()))));
  }

  /** The saved copy of an object; null if there is none. */
  @Nullable ObjectCopy<GenericKubernetesResource> find(ObjectRef ref) {
    return get(ref)
        .map(secret -> Base64.getDecoder().decode(secret.object().getData().getOrDefault(KEY, "")))
        .map(
            json ->
                new ObjectCopy<>(
                    models.parseLike(new GenericKubernetesResource(), new String(json, UTF_8)),
                    models))
        .orElse(null);
  }

  void drop(ObjectRef ref) {
    get(ref).ifPresent(server::deleteAnyVersion);
  }

  /** A 403 counts as no Secret, because an operator that may not read Secrets cannot use one. */
  private Optional<ObjectCopy<Secret>> get(ObjectRef ref) {
    ObjectRef secret = secretFor(ref);
    return Permission.orElse(
        () -> Optional.ofNullable(server.get(secret, models.named(secret, Secret.class))),
        Optional::empty);
  }

  private ObjectRef secretFor(ObjectRef ref) {
    String name =
        RecreatePlan.MANAGER
            + "-"
            + Encoding.hex(List.of(manager, ref.apiKind().withGroup(), ref.name()), 8);
    return new ObjectRef("v1", "Secret", ref.namespace(), name)
        .orIn(server.defaultNamespace())
        .orIn("default");
  }
}
