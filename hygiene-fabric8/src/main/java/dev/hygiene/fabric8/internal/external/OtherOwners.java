package dev.hygiene.fabric8.internal.external;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Finds the other owners that want a record, so that it is not removed under them. Safe across
 * threads.
 *
 * <p>For example, a user renames a resource: the new one puts its hostname, and then the old one is
 * deleted. If the old one removed the hostname, the new one would never put it again. So before a
 * removal the owners of that kind are listed, and no record of that system is put or removed by
 * another thread until the removal is noted.
 */
public final class OtherOwners {
  /** Another owner's inventory, and the annotation that holds it. */
  public record Holder(ObjectRef owner, OwnerRecord annotation, Inventory inventory) {}

  private final ApiServer server;

  private final String manager;
  private final Map<String, ReadWriteLock> locks = new ConcurrentHashMap<>();
  private final Set<String> namespaces = ConcurrentHashMap.newKeySet();

  public OtherOwners(ApiServer server, String manager) {
    this.server = server;

    this.manager = manager;
  }

  /** Notes that the operator works in this owner's namespace. */
  public void seen(ObjectRef owner) {
    namespaces.add(owner.namespace());
  }

  /**
   * Runs the calls of one owner. Those of several owners run side by side, unless they remove
   * records.
   */
  public void locked(Provider system, boolean removes, Runnable calls) {
    ReadWriteLock both =
        locks.computeIfAbsent(system.name(), unused -> new ReentrantReadWriteLock());
    Lock lock = removes ? both.writeLock() : both.readLock();
    lock.lock();
    try {
      calls.run();
    } finally {
      lock.unlock();
    }
  }

  /**
   * The other owners of this kind that have records. An operator that may not list all namespaces
   * looks in those where it has worked.
   */
  public List<Holder> of(HasMetadata owner) {
    return Permission.orElse(
        () -> list(owner, ""),
        () ->
            namespaces.stream()
                .flatMap(namespace -> listIfAllowed(owner, namespace).stream())
                .toList());
  }

  /** The operator may have lost its rights in a namespace, but must have them in the owner's. */
  private List<Holder> listIfAllowed(HasMetadata owner, String namespace) {
    return namespace.equals(owner.getMetadata().getNamespace())
        ? list(owner, namespace)
        : Permission.orElse(() -> list(owner, namespace), List::of);
  }

  private List<Holder> list(HasMetadata owner, String namespace) {
    List<Holder> holders = new ArrayList<>();
    server
        .metadata()
        .list(
            requireNonNull(server.endpoints().of(owner)),
            namespace,
            "",
            item -> {
              Map<String, Object> annotations = Trees.map(item.metadata().get("annotations"));
              String prefix = Inventory.prefixOf(manager, item.uid());
              String key = prefix + Inventory.numberIn(annotations.keySet(), prefix);
              if (annotations.containsKey(key)
                  && !item.uid().equals(owner.getMetadata().getUid())) {
                holders.add(
                    new Holder(
                        item.ref(),
                        new OwnerRecord(key),
                        Inventory.parse(OwnerRecord.parse(annotations.get(key)))));
              }
            });
    return holders;
  }
}
