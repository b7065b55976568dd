package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.ExternalPlanner;
import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.Inventory.Scope;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.external.Provider;
import dev.hygiene.fabric8.internal.external.RecordList;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One {@link RecordList}, checked and digested.
 *
 * @param values the wanted values, by key
 * @param adopted the digests of the records that an earlier version of the operator has made, by
 *     key
 */
record ListedRecords(
    Provider provider,
    ExternalPlanner planner,
    Map<String, Object> values,
    Map<String, String> adopted,
    boolean abandoned,
    Gate gate) {
  static ListedRecords of(RecordList list, ObjectRef owner, String set, Gate gate) {
    Provider provider = list.provider();
    return new ListedRecords(
        provider,
        new ExternalPlanner(
            new Scope(set, provider.name()),
            provider.digestsOf(owner, list.wanted()),
            provider.maxAge()),
        list.wanted(),
        provider.digestsOf(owner, list.adopted()),
        list.abandoned(),
        gate);
  }

  /** The list for a scope in which nothing is wanted any more. */
  static ListedRecords empty(Provider provider, Scope scope) {
    return new ListedRecords(
        provider, new ExternalPlanner(scope, Map.of(), null), Map.of(), Map.of(), false, Gate.OPEN);
  }

  /**
   * The inventory after the changes that take no call: with the adopted records, or without the
   * abandoned ones.
   */
  Inventory withoutCalls(Inventory inventory, Instant now) {
    Scope scope = planner.scope();
    Map<Inventory.Id, Inventory.@Nullable Entry> changes = new HashMap<>();
    if (abandoned) {
      inventory.entries().keySet().stream()
          .filter(id -> id.scope().equals(scope))
          .forEach(id -> changes.put(id, null));
    } else if (!inventory.scopes().contains(scope)) {
      adopted.forEach(
          (key, digest) ->
              changes.put(
                  new Inventory.Id(scope, key), new Inventory.Entry(digest, now.getEpochSecond())));
    }
    return inventory.with(changes);
  }

  // The values may be secrets.
  @Override
  public String toString() {
    return "The list of records for " + provider.name();
  }
}
