package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.send.DataGuard;
import dev.hygiene.fabric8.internal.send.Intents;
import dev.hygiene.fabric8.internal.send.Wiring;
import dev.hygiene.fabric8.internal.server.Endpoints;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes children of an author's objects, and refuses those that cannot have the owner. It writes
 * nothing.
 */
record ChildFactory(Wiring wiring, Intents intents, Target owner, ChildSet set) {
  /**
   * All that decides how an item of the list is tied to its owner, and what its pods read.
   *
   * @param spared whether it holds data that the author has not given up
   */
  record Item(
      ObjectRef name,
      Class<?> type,
      Fingerprint content,
      Membership.Cleanup cleanup,
      boolean shared,
      boolean spared) {}

  /**
   * What follows from an {@link Item}. See {@link Child} for the components.
   *
   * @param named null if the author's object states its namespace
   */
  record Derived(
      Target target,
      @Nullable HasMetadata named,
      Membership membership,
      @Nullable Map<References.Reference, References.Use> inputs,
      List<ObjectRef> reads) {}

  List<Child> childrenOf(List<Entry> listed) {
    Map<Item, Derived> derived = new HashMap<>();
    Set<Fingerprint> seen = new HashSet<>();
    List<Child> children = new ArrayList<>();
    for (Entry entry : listed) {
      HasMetadata object = entry.object();
      if (object == null) {
        throw new IllegalArgumentException(
            "%s: child %d of %d is null. Leave it out of the list."
                .formatted(owner.ref(), children.size() + 1, listed.size()));
      }
      ObjectRef name = Names.of(object);
      Snapshot snapshot = wiring.models().snapshot(name, object);
      Item item =
          new Item(
              name,
              object.getClass(),
              snapshot.fingerprint(),
              entry.cleanup(),
              entry.shared(),
              DataGuard.ofKind(wiring.settings(), name.apiKind(), object) != null);
      Derived known = set.derived.get(item);
      Derived child = known == null ? derive(item, object, snapshot) : known;
      derived.put(item, child);
      if (!seen.add(child.target().ref().key())) {
        throw new IllegalArgumentException(
            child.target().ref() + " is listed twice. Remove one, or change its .metadata.name.");
      }
      children.add(
          new Child(
              object,
              requireNonNullElse(child.named(), object),
              intents.desired(child.target(), snapshot, object, null).as(child.membership()),
              child.inputs(),
              child.reads(),
              wiring.settings().recreated().test(object)));
    }
    set.derived = derived;
    set.migrated.keySet().removeIf(workload -> !seen.contains(workload.key()));
    return children;
  }

  private Derived derive(Item item, HasMetadata object, Snapshot snapshot) {
    ObjectRef ref = place(object, item.cleanup() == Membership.Cleanup.GARBAGE_COLLECTOR);
    Names.requireAddressable(ref);
    if (ref.key().equals(owner.ref().key())) {
      throw refusal(ref, ".metadata.name is that of the owner itself. Give it another name.");
    }
    Map<String, Object> tree = snapshot.tree();
    Map<References.Reference, References.Use> inputs =
        PodTemplates.hasPods(tree) ? References.of(tree) : null;
    return new Derived(
        intents.target(object, ref, ""),
        ref.equals(item.name()) ? null : wiring.models().named(ref, object.getClass()),
        Membership.of(
            set.labels,
            ref,
            reference(object, ref, item.shared()),
            item.cleanup(),
            item.shared(),
            item.spared()),
        inputs,
        inputs == null
            ? List.of()
            : inputs.keySet().stream().map(input -> input.in(ref.namespace())).toList());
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
