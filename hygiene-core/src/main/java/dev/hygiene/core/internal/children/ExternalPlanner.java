package dev.hygiene.core.internal.children;

import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.Inventory.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which calls bring the records in an outside system in step with those that are wanted. It
 * is pure.
 *
 * @param wanted the digest of each record's value, by its key
 * @param maxAge after how long a record is put again; null for never
 */
public record ExternalPlanner(Scope scope, Map<String, String> wanted, @Nullable Duration maxAge) {
  private static final String RENEWAL = "it has reached its maximum age";

  /**
   * One call to make.
   *
   * @param digest that of the value to put; null to remove the record
   */
  public record Call(Inventory.Id id, @Nullable String digest, String reason) {
    public boolean removes() {
      return digest == null;
    }

    /** Whether a crash during the call could leave the record other than the inventory says. */
    public boolean changesRecord() {
      return !reason.equals(RENEWAL);
    }
  }

  /**
   * The calls to make, in order. Removals come last, so that a renamed record's successor exists
   * before it goes.
   */
  public List<Call> calls(Inventory inventory, Instant now) {
    List<Call> calls = new ArrayList<>();
    wanted.forEach(
        (key, digest) -> {
          Inventory.Id id = new Inventory.Id(scope, key);
          String reason = whyPut(inventory.entries().get(id), digest, now);
          if (reason != null) {
            calls.add(new Call(id, digest, reason));
          }
        });
    for (Inventory.Id id : inventory.entries().keySet()) {
      if (id.scope().equals(scope) && !wanted.containsKey(id.key())) {
        calls.add(new Call(id, null, "it is no longer wanted"));
      }
    }
    calls.sort(Comparator.comparing(Call::removes).thenComparing(call -> call.id().key()));
    return calls;
  }

  /** How long it is until the next record must be renewed; empty if none must. */
  public Optional<Duration> untilRenewal(Inventory inventory, Instant now) {
    return maxAge == null
        ? Optional.empty()
        : inventory.entries().entrySet().stream()
            .filter(record -> record.getKey().scope().equals(scope))
            .map(
                record ->
                    Duration.between(
                        now, Instant.ofEpochSecond(record.getValue().time()).plus(maxAge)))
            .filter(delay -> delay.compareTo(Duration.ZERO) > 0)
            .min(Comparator.naturalOrder());
  }

  private @Nullable String whyPut(Inventory.@Nullable Entry entry, String digest, Instant now) {
    if (entry == null) {
      return "it is new";
    }
    if (entry.equals(Inventory.Entry.UNKNOWN)) {
      return "its value is not known";
    }
    if (!entry.digest().equals(digest)) {
      return "its value has changed";
    }
    return maxAge == null || now.isBefore(Instant.ofEpochSecond(entry.time()).plus(maxAge))
        ? null
        : RENEWAL;
  }
}
