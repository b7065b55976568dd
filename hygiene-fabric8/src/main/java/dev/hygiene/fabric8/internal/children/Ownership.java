package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.rollout.PodTemplates;
import dev.hygiene.core.internal.rollout.References;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.write.Endpoints;
import dev.hygiene.fabric8.internal.write.Intents;
import dev.hygiene.fabric8.internal.write.Wiring;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes children of an author's objects, and refuses those that cannot have the owner. It writes
 * nothing.
 */
record Ownership(Wiring wiring, Intents intents, Target owner) {
  List<Child> childrenOf(List<HasMetadata> listed) {
    if (owner.uid().isEmpty()) {
      throw new IllegalArgumentException(
          owner.ref()
              + ": .metadata.uid is missing, so it can own nothing. Pass the owner as the server or an informer gave it.");
    }
    Set<Fingerprint> seen = new HashSet<>();
    List<Child> children = new ArrayList<>();
    for (HasMetadata object : listed) {
      if (object == null) {
        throw new IllegalArgumentException(
            "%s: child %d of %d is null. Leave it out of the list."
                .formatted(owner.ref(), children.size() + 1, listed.size()));
      }
      ObjectRef ref = place(object);
      Names.requireAddressable(ref);
      if (ref.key().equals(owner.ref().key())) {
        throw refusal(ref, ".metadata.name is that of the owner itself. Give it another name.");
      }
      if (!seen.add(ref.key())) {
        throw new IllegalArgumentException(
            ref + " is listed twice. Remove one, or change its .metadata.name.");
      }
      children.add(child(object, ref));
    }
    return children;
  }

  private Child child(HasMetadata object, ObjectRef ref) {
    Desired desired = intents.child(object, ref, owners(object, ref));
    return new Child(
        object,
        ref.equals(Names.of(object)) ? object : wiring.models().named(ref, object.getClass()),
        desired,
        PodTemplates.hasPods(desired.tree()) ? References.of(desired.tree()) : null,
        wiring.settings().recreated().test(object));
  }

  /**
   * The garbage collector looks for an owner in the child's namespace, and deletes a child whose
   * owner is not there.
   */
  private ObjectRef place(HasMetadata object) {
    ObjectRef given = Names.of(object);
    String home = owner.ref().namespace();
    Endpoints.Endpoint endpoint = wiring.endpoints().of(object);
    if (endpoint != null && !endpoint.namespaced()) {
      if (!home.isEmpty()) {
        throw refusal(
            given,
            "its kind has no .metadata.namespace, and the owner has one. Use apply for it, and a finalizer to delete it.");
      }
      return given.in("");
    }
    ObjectRef ref = given.orIn(home);
    if (endpoint != null && ref.namespace().isEmpty()) {
      throw refusal(ref, ".metadata.namespace is missing, and the owner has none to give. Set it.");
    }
    if (!home.isEmpty() && !home.equals(ref.namespace())) {
      throw refusal(
          ref,
          ".metadata.namespace is not the owner's. Leave it out, or use apply for it and a finalizer to delete it.");
    }
    return ref;
  }

  /** The author's references, with ours in place of any to the owner. */
  private List<Object> owners(HasMetadata object, ObjectRef ref) {
    Map<String, Object> ours =
        new TreeMap<>(
            Map.of(
                "apiVersion",
                owner.ref().apiVersion(),
                "kind",
                owner.ref().kind(),
                "name",
                owner.ref().name(),
                "uid",
                owner.uid(),
                "controller",
                true,
                "blockOwnerDeletion",
                true));
    List<Object> owners = new ArrayList<>(List.of(ours));
    for (OwnerReference given : Models.owners(object)) {
      if (owner.uid().equals(given.getUid())) {
        ours.compute("blockOwnerDeletion", (key, unused) -> given.getBlockOwnerDeletion());
      } else if (Boolean.TRUE.equals(given.getController())) {
        throw refusal(
            ref,
            ".metadata.ownerReferences names another controller, %s %s. Remove that reference."
                .formatted(given.getKind(), given.getName()));
      } else {
        owners.add(wiring.models().tree(given));
      }
    }
    return owners;
  }

  private IllegalArgumentException refusal(ObjectRef child, String why) {
    return new IllegalArgumentException(
        "%s cannot be a child of %s: %s".formatted(child, owner.ref(), why));
  }
}
