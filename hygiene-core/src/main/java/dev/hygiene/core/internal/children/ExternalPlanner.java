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
  /** Why a call is made. */
  public enum Reason {
    NEW("it is new"),
    CHANGED("its value has changed"),
    UNKNOWN("its value is not known"),
    EXPIRED("it has reached its maximum age"),
    DROPPED("it is no longer wanted");

    private final String text;

    Reason(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /**
   * One call to make.
   *
   * @param digest that of the value to put; null to remove the record
   */
  public record Call(Inventory.Id id, @Nullable String digest, Reason reason) {
    public boolean removes() {
      return digest == null;
    }

    /**
     * Whether it only repeats the value that the record has, so that neither a gate nor a crash
     * matters.
     */
    public boolean renews() {
      return reason == Reason.EXPIRED;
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
          Reason reason = whyPut(inventory.entries().get(id), digest, now);
          if (reason != null) {
            calls.add(new Call(id, digest, reason));
          }
        });
    for (Inventory.Id id : inventory.entries().keySet()) {
      if (id.scope().equals(scope) && !wanted.containsKey(id.key())) {
        calls.add(new Call(id, null, Reason.DROPPED));
      }
    }
    calls.sort(Comparator.comparing(Call::removes).thenComparing(call -> call.id().key()));
    return calls;
  }

  /**
   * When the next record reaches its maximum age; empty if none will.
   *
   * @param planned when the last calls were planned. A record that was due by then has been tried
   */
  public Optional<Instant> nextRenewal(Inventory inventory, Instant planned) {
    return maxAge == null
        ? Optional.empty()
        : inventory.entries().entrySet().stream()
            .filter(record -> record.getKey().scope().equals(scope))
            .map(record -> Instant.ofEpochSecond(record.getValue().time()).plus(maxAge))
            .filter(planned::isBefore)
            .min(Comparator.naturalOrder());
  }

  private @Nullable Reason whyPut(Inventory.@Nullable Entry entry, String digest, Instant now) {
    if (entry == null) {
      return Reason.NEW;
    }
    if (entry.equals(Inventory.Entry.UNKNOWN)) {
      return Reason.UNKNOWN;
    }
    if (!entry.digest().equals(digest)) {
      return Reason.CHANGED;
    }
    return maxAge == null || now.isBefore(Instant.ofEpochSecond(entry.time()).plus(maxAge))
        ? null
        : Reason.EXPIRED;
  }
}
