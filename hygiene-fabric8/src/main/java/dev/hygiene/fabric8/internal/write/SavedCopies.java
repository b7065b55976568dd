package dev.hygiene.fabric8.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.plan.RecreatePlan;
import dev.hygiene.core.internal.stored.Encoding;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of an object in a Secret from just before its deletion until its successor exists.
 * The successor inherits values from it, which a crash or a failed create would otherwise lose.
 */
record SavedCopies(KubernetesClient client, Models models, String manager) {
  private static final String KEY = "object";

  /** Stores the copy, in place of any earlier one. */
  void save(ObjectRef ref, ObjectCopy<?> old) {
    // With the same owners, a copy that is left behind goes when they do.
    List<OwnerReference> owners =
        Models.owners(old.object()).stream()
            .map(
                owner ->
                    new OwnerReference(
                        owner.getApiVersion(),
                        null,
                        null,
                        owner.getKind(),
                        owner.getName(),
                        owner.getUid()))
            .toList();
    Secret secret =
        new SecretBuilder()
            .withNewMetadata()
            .withName(nameOf(ref))
            .withOwnerReferences(owners)
            .endMetadata()
            .addToData(
                KEY, Base64.getEncoder().encodeToString(models.json(old.object()).getBytes(UTF_8)))
            .build();
    drop(ref);
    secrets(ref).resource(secret).create();
  }

  /** Null if there is none. An operator that may not read Secrets cannot have saved one. */
  @Nullable ObjectCopy<GenericKubernetesResource> find(ObjectRef ref) {
    Secret secret =
        Permission.<@Nullable Secret>orElse(
            () -> secrets(ref).withName(nameOf(ref)).get(), () -> null);
    if (secret == null) {
      return null;
    }
    String json =
        new String(Base64.getDecoder().decode(secret.getData().getOrDefault(KEY, "")), UTF_8);
    return new ObjectCopy<>(models.parseLike(new GenericKubernetesResource(), json), models);
  }

  void drop(ObjectRef ref) {
    if (find(ref) != null) {
      secrets(ref).withName(nameOf(ref)).delete();
    }
  }

  private NonNamespaceOperation<Secret, SecretList, Resource<Secret>> secrets(ObjectRef ref) {
    return client
        .secrets()
        .inNamespace(ref.orIn(requireNonNullElse(client.getNamespace(), "default")).namespace());
  }

  private String nameOf(ObjectRef ref) {
    return RecreatePlan.MANAGER
        + "-"
        + Encoding.hex(List.of(manager, ref.apiKind().withGroup(), ref.name()), 8);
  }
}
