package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.FieldOptions;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.fabric8.internal.external.RecordList;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the caller's objects into {@link Child}ren, and rejects any that cannot belong to the
 * owner. It writes nothing.
 *
 * <p>Finding a child's namespace, owner reference and inputs takes its whole tree, which an idle
 * pass should not build. So the result is cached in the {@link ChildSet}, as a {@link Derived} for
 * each {@link Item}. For example, if a pass lists the same Service as the last pass and a
 * Deployment with a new image, both are fingerprinted, and only the Deployment is analysed again.
 * Entries that a pass does not use are dropped.
 */
record ChildFactory(Wiring wiring, Intents intents, Target owner, ChildSet set) {
  /**
   * The cache key for one item of the list.
   *
   * @param spared whether it holds data and {@code alsoPrune} does not allow deleting it
   */
  record Item(
      ObjectRef owner,
      ObjectRef name,
      Class<?> type,
      Fingerprint content,
      Membership.Cleanup cleanup,
      boolean shared,
      boolean spared) {}

  /**
   * The cached value for an {@link Item}. See {@link Child} for the components.
   *
   * @param named null if the caller's object already has the right namespace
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
    boolean gated = false;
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
              owner.ref(),
              name,
              object.getClass(),
              snapshot.fingerprint(),
              entry.cleanup(),
              entry.shared(),
              DataGuard.ofKind(wiring.settings(), name.apiKind(), object) != null);
      Derived known = set.derived.get(item);
      Endpoints.Endpoint endpoint = known == null ? wiring.server().endpoints().of(object) : null;
      Derived child = known == null ? derive(item, object, snapshot, endpoint) : known;
      // While the server does not serve a kind yet, its scope is only a guess.
      if (known != null || endpoint != null) {
        derived.put(item, child);
      }
      if (!seen.add(child.target().ref().key())) {
        throw new IllegalArgumentException(
            child.target().ref() + " is listed twice. Remove one, or change its .metadata.name.");
      }
      Desired desired =
          intents.desired(child.target(), snapshot, object, null).as(child.membership());
      gated |= !entry.gate().equals(Gate.OPEN);
      children.add(
          new Child(
              object,
              requireNonNullElse(child.named(), object),
              entry.generated() ? desired.with(FieldOptions::asGenerated) : desired,
              child.inputs(),
              child.reads(),
              wiring.settings().recreated().test(object),
              entry.gate(),
              entry.rule()));
    }
    set.derived = derived;
    set.retain(seen);
    return gated ? Gates.of(owner.ref(), children).children() : children;
  }

  List<ListedRecords> recordsOf(List<RecordList> lists, List<Child> children) {
    Map<String, ListedRecords> bySystem = new LinkedHashMap<>();
    for (RecordList list : lists) {
      String system = list.provider().name();
      if (!wiring.settings().providers().containsKey(system)) {
        throw new IllegalArgumentException(
            "%s: the builder was not given %s, so its records could not be removed once the owner is deleted. Call externalSystem."
                .formatted(owner.ref(), system));
      }
      Gate gate = Gates.of(owner.ref(), children).resolve("each record of " + system, list.gate());
      if (bySystem.put(system, ListedRecords.of(list, owner.ref(), set.labels.set(), gate))
          != null) {
        throw new IllegalArgumentException(
            "%s: the records of %s are listed twice. Give them in one map."
                .formatted(owner.ref(), system));
      }
    }
    return List.copyOf(bySystem.values());
  }

  private Derived derive(
      Item item, HasMetadata object, Snapshot snapshot, Endpoints.@Nullable Endpoint endpoint) {
    ObjectRef ref =
        resolveNamespace(object, endpoint, item.cleanup() == Membership.Cleanup.GARBAGE_COLLECTOR);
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
        Child.readsOf(inputs, ref.namespace()));
  }

  /**
   * The child's name with the namespace that it belongs in. A child with an owner reference must be
   * in a namespaced owner's namespace: the garbage collector looks for the owner there, and deletes
   * the child if it finds none.
   *
   * @param referenced whether the child gets an owner reference
   */
  private ObjectRef resolveNamespace(
      HasMetadata object, Endpoints.@Nullable Endpoint endpoint, boolean referenced) {
    ObjectRef given = Names.of(object);
    String ownerNamespace = owner.ref().namespace();
    if (endpoint != null && !endpoint.namespaced()) {
      if (referenced && !ownerNamespace.isEmpty()) {
        throw refusal(
            given,
            "its kind has no .metadata.namespace, and the owner has one. Add it with ChildOption.cleanedUpByFinalizer().");
      }
      return given.in("");
    }
    ObjectRef ref = given.orIn(ownerNamespace);
    if (endpoint != null && ref.namespace().isEmpty()) {
      throw refusal(ref, ".metadata.namespace is missing, and the owner has none to give. Set it.");
    }
    if (referenced && !ownerNamespace.isEmpty() && !ownerNamespace.equals(ref.namespace())) {
      throw refusal(
          ref,
          ".metadata.namespace is not the owner's. Leave it out, or add it with ChildOption.cleanedUpByFinalizer().");
    }
    return ref;
  }

  /**
   * The child's reference to the owner. If the caller's object has one already, its
   * blockOwnerDeletion is kept.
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
