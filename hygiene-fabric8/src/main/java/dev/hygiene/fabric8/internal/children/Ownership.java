package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.DataGuard;
import dev.hygiene.fabric8.internal.send.Intents;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.server.Endpoints;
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
record Ownership(Wiring wiring, Intents intents, Target owner, ChildLabels labels) {
  List<Child> childrenOf(List<Entry> listed) {
    if (owner.uid().isEmpty()) {
      throw new IllegalArgumentException(
          owner.ref()
              + ": .metadata.uid is missing, so it can own nothing. Pass the owner as the server or an informer gave it.");
    }
    Fingerprint ownerKey = owner.ref().key();
    Set<Fingerprint> seen = new HashSet<>();
    List<Child> children = new ArrayList<>();
    for (Entry entry : listed) {
      HasMetadata object = entry.object();
      if (object == null) {
        throw new IllegalArgumentException(
            "%s: child %d of %d is null. Leave it out of the list."
                .formatted(owner.ref(), children.size() + 1, listed.size()));
      }
      ObjectRef ref = place(object, entry.cleanup() == Membership.Cleanup.GARBAGE_COLLECTOR);
      Fingerprint key = ref.key();
      Names.requireAddressable(ref);
      if (key.equals(ownerKey)) {
        throw refusal(ref, ".metadata.name is that of the owner itself. Give it another name.");
      }
      if (!seen.add(key)) {
        throw new IllegalArgumentException(
            ref + " is listed twice. Remove one, or change its .metadata.name.");
      }
      children.add(child(object, ref, key, entry));
    }
    return children;
  }

  private Child child(HasMetadata object, ObjectRef ref, Fingerprint key, Entry entry) {
    boolean spared = DataGuard.ofKind(wiring.settings(), object) != null;
    Desired desired =
        intents.child(
            object,
            new Membership(
                labels,
                ref,
                reference(object, ref, entry.shared()),
                entry.cleanup(),
                entry.shared(),
                spared));
    Map<References.Reference, References.Use> inputs =
        PodTemplates.hasPods(desired.tree()) ? References.of(desired.tree()) : null;
    List<ObjectRef> reads = new ArrayList<>();
    if (inputs != null) {
      inputs.keySet().forEach(input -> reads.add(input.in(ref.namespace())));
    }
    return new Child(
        object,
        ref.equals(Names.of(object)) ? object : wiring.models().named(ref, object.getClass()),
        desired,
        key,
        inputs,
        reads,
        wiring.settings().recreated().test(object));
  }

  /**
   * The garbage collector looks for an owner in the child's namespace, and deletes a child whose
   * owner is not there.
   *
   * @param referenced whether the child gets an owner reference
   */
  private ObjectRef place(HasMetadata object, boolean referenced) {
    ObjectRef given = Names.of(object);
    String home = owner.ref().namespace();
    Endpoints.Endpoint endpoint = wiring.server().endpoints().of(object);
    if (endpoint != null && !endpoint.namespaced()) {
      if (referenced && !home.isEmpty()) {
        throw refusal(
            given,
            "its kind has no .metadata.namespace, and the owner has one. Add it with ChildOption.cleanedUpByFinalizer().");
      }
      return given.in("");
    }
    ObjectRef ref = given.orIn(home);
    if (endpoint != null && ref.namespace().isEmpty()) {
      throw refusal(ref, ".metadata.namespace is missing, and the owner has none to give. Set it.");
    }
    if (referenced && !home.isEmpty() && !home.equals(ref.namespace())) {
      throw refusal(
          ref,
          ".metadata.namespace is not the owner's. Leave it out, or add it with ChildOption.cleanedUpByFinalizer().");
    }
    return ref;
  }

  /**
   * The reference to the owner. If the author has given one too, that says whether it blocks the
   * owner's deletion.
   */
  private Map<String, Object> reference(HasMetadata object, ObjectRef ref, boolean shared) {
    Map<String, Object> ours = new TreeMap<>();
    ours.put("apiVersion", owner.ref().apiVersion());
    ours.put("kind", owner.ref().kind());
    ours.put("name", owner.ref().name());
    ours.put("uid", owner.uid());
    if (!shared) {
      ours.put("controller", true);
      ours.put("blockOwnerDeletion", true);
    }
    for (OwnerReference given : Models.owners(object)) {
      if (owner.uid().equals(given.getUid())) {
        ours.compute(
            "blockOwnerDeletion", (key, unused) -> shared ? null : given.getBlockOwnerDeletion());
      } else if (Boolean.TRUE.equals(given.getController())) {
        throw refusal(
            ref,
            ".metadata.ownerReferences names another controller, %s %s. Remove that reference."
                .formatted(given.getKind(), given.getName()));
      }
    }
    return ours;
  }

  private IllegalArgumentException refusal(ObjectRef child, String why) {
    return new IllegalArgumentException(
        "%s cannot be a child of %s: %s".formatted(child, owner.ref(), why));
  }
}
