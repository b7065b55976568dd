package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.children.ExternalPlanner;
import dev.hygiene.core.internal.children.ExternalPlanner.Call;
import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.plan.MetadataEdit;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.Inventory.Scope;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.internal.external.OtherOwners;
import dev.hygiene.fabric8.internal.external.Provider;
import dev.hygiene.fabric8.internal.send.Intents;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the calls to outside systems that {@link ExternalPlanner} decides.
 *
 * <p>A call and the note of it cannot be one step, so the intent is noted first. For example, the
 * owner's hostname changes from A to B. Both are marked as unknown on the owner. Then B is put and
 * A is removed, and the results are noted. After a crash at any point, the next pass puts what is
 * unknown and wanted, and removes what is unknown and not.
 */
final class ExternalCalls {
  private static final Logger LOG = LoggerFactory.getLogger("dev.hygiene");
  private static final Duration SOON = Duration.ofSeconds(1);

  private final ChildrenRequest request;
  private final OwnerRecords records;
  private final OtherOwners others;
  private final StoredInventory stored;
  private final String finalizer;

  private final List<String> lines = new ArrayList<>();
  private final List<Verdict> verdicts = new ArrayList<>();
  private final List<RuntimeException> errors = new ArrayList<>();

  ExternalCalls(
      ChildrenRequest request, OwnerRecords records, OtherOwners others, String finalizer) {
    this.request = request;
    this.records = records;
    this.others = others;
    this.finalizer = finalizer;
    this.stored = new StoredInventory(request, records);
  }

  /**
   * Brings the records of this set in step with its lists, also in the systems that it no longer
   * lists.
   */
  void run(OwnerCheck owner, Function<Gate, @Nullable String> whyClosed) {
    Map<Scope, ListedRecords> lists = new LinkedHashMap<>();
    request.records().forEach(list -> lists.put(list.planner().scope(), list));
    for (Scope scope : scopesInUse()) {
      Provider provider = request.wiring().settings().providers().get(scope.system());
      if (provider == null) {
        request.warn(unknownSystem(scope));
      } else if (scope.set().equals(request.labels().set())) {
        lists.putIfAbsent(scope, ListedRecords.empty(provider, scope));
      }
    }
    for (ListedRecords list : lists.values()) {
      others.seen(request.target().ref());
      Instant planned = request.now();
      attempt(list, () -> bringInStep(list, owner, whyClosed));
      list.planner()
          .nextRenewal(stored.get(), planned)
          .ifPresent(
              due ->
                  request.requeue(
                      Collections.max(List.of(SOON, Duration.between(request.now(), due)))));
    }
    if (records.hasFinalizer(finalizer)
        && stored.get().entries().isEmpty()
        && errors.isEmpty()
        && owner.confirm() == null) {
      records.confirmed(owner.confirmed());
      removeFinalizerIfDone();
    }
  }

  /** Removes all the records of an owner that is being deleted, and then the finalizer. */
  void removeAll() {
    if (!records.hasFinalizer(finalizer)
        && scopesInUse().isEmpty()
        && request.records().stream().allMatch(list -> list.adopted().isEmpty())) {
      return;
    }
    records.load(Lookup.Need.FRESH);
    if (records.owner() == null || records.isOwnerAlive()) {
      return;
    }
    others.seen(request.target().ref());
    for (ListedRecords list : request.records()) {
      attempt(list, () -> stored.put(list.withoutCalls(stored.get(), request.now())));
    }
    if (records.hasFinalizer(finalizer) && stored.get().scopes().isEmpty()) {
      request.warn(
          "the annotation that names its records in outside systems is gone, so none is removed. Look there for leftovers.");
    }
    for (Scope scope : errors.isEmpty() ? scopesInUse() : Set.<Scope>of()) {
      Provider provider = request.wiring().settings().providers().get(scope.system());
      if (provider == null) {
        errors.add(new IllegalStateException(request + ": " + unknownSystem(scope)));
      } else {
        ListedRecords none = ListedRecords.empty(provider, scope);
        attempt(
            none,
            () ->
                others.locked(
                    provider,
                    true,
                    () ->
                        carryOut(
                            none,
                            stored.get(),
                            none.planner().calls(stored.get(), request.now()))));
      }
    }
    if (errors.isEmpty()) {
      removeFinalizerIfDone();
    }
  }

  /** A line for each call that was made. */
  List<String> lines() {
    return lines;
  }

  /** A verdict for each record, or list of them, that is not as it is wanted. */
  List<Verdict> verdicts() {
    return verdicts;
  }

  List<RuntimeException> errors() {
    return errors;
  }

  private void bringInStep(
      ListedRecords list, OwnerCheck owner, Function<Gate, @Nullable String> whyClosed) {
    Inventory inventory = list.withoutCalls(stored.get(), request.now());
    List<Call> due = list.planner().calls(inventory, request.now());
    boolean ownerIsUpToDate =
        stored.isStored(inventory)
            && (inventory.entries().isEmpty() || records.hasFinalizer(finalizer));
    if (due.isEmpty() && ownerIsUpToDate) {
      return;
    }
    String closed = whyClosed.apply(list.gate());
    boolean removes = closed == null && due.stream().anyMatch(Call::removes);
    Predicate<Call> allowed =
        call -> call.renews() || (closed == null && (removes || !call.removes()));
    if (!ownerIsUpToDate || due.stream().anyMatch(allowed)) {
      others.locked(list.provider(), removes, () -> confirmAndCarryOut(list, allowed, owner));
    }
    if (owner.objection() != null || !due.stream().allMatch(allowed)) {
      verdicts.add(
          Verdict.State.WAITING.of(
              list, "waits: " + (closed == null ? owner.reason() : closed) + "."));
    } else if (errors.isEmpty()
        && closed == null
        && !list.planner().calls(stored.get(), request.now()).isEmpty()) {
      // The cached owner did not show a record that is to be removed, so this pass lacked the lock
      // for that.
      requeueSoon(request.owner());
    }
  }

  /**
   * A call cannot be taken back, so it is planned again from the owner as the server has it. The
   * owner is read under the system's lock, because another owner's hand-over may have just changed
   * its inventory.
   *
   * @param allowed the calls that the gate and the lock allow
   */
  private void confirmAndCarryOut(ListedRecords list, Predicate<Call> allowed, OwnerCheck owner) {
    if (owner.confirm() != null) {
      return;
    }
    records.confirmed(owner.confirmed());
    Inventory inventory = list.withoutCalls(stored.get(), request.now());
    List<Call> calls =
        list.planner().calls(inventory, request.now()).stream().filter(allowed).toList();
    if (!calls.isEmpty() || !inventory.entries().isEmpty()) {
      records.addFinalizer(finalizer);
    }
    // The server refuses a new finalizer once deletion has begun, and then nothing would remove a
    // record.
    if (records.isOwnerAlive()) {
      carryOut(list, inventory, calls);
    }
  }

  /** The caller holds the system's lock. */
  private void carryOut(ListedRecords list, Inventory inventory, List<Call> calls) {
    List<OtherOwners.Holder> holders =
        calls.stream().anyMatch(Call::removes) ? others.of(request.owner()) : List.of();
    Map<Inventory.Id, Inventory.@Nullable Entry> changes = new HashMap<>();
    calls.stream()
        .filter(call -> !call.renews())
        .forEach(call -> changes.put(call.id(), Inventory.Entry.UNKNOWN));
    stored.put(inventory.with(changes));
    boolean putFailed = false;
    for (Call call : calls) {
      if (call.removes() && putFailed) {
        // The record that could not be put may be this one's successor.
        break;
      }
      if (call.removes() && handOver(call.id(), inventory, holders, changes)) {
        changes.put(call.id(), null);
        report(call, "kept: another list still wants it");
      } else if (call(list, call)) {
        changes.put(
            call.id(),
            call.digest() == null
                ? null
                : new Inventory.Entry(call.digest(), request.now().getEpochSecond()));
        report(call, (call.removes() ? "removed: " : "put: ") + call.reason());
      } else {
        putFailed |= !call.removes();
      }
    }
    if (!request.wiring().server().isDryRun()) {
      stored.put(inventory.with(changes));
    }
  }

  /** A preview stores nothing, so its next pass would find the same and ask again. */
  private void requeueSoon(HasMetadata owner) {
    if (!request.wiring().server().isDryRun()) {
      request.requeue(owner, SOON);
    }
  }

  /** Returns whether the call has succeeded. */
  private boolean call(ListedRecords list, Call call) {
    String key = call.id().key();
    try {
      if (request.wiring().server().isDryRun()) {
        return true;
      }
      if (call.removes()) {
        list.provider().remove().accept(key);
      } else {
        list.provider().put().accept(key, requireNonNull(list.values().get(key)));
      }
      return true;
    } catch (RuntimeException e) {
      errors.add(e);
      verdicts.add(ErrorVerdicts.ofCall("The call for " + nameOf(call), e));
      return false;
    }
  }

  /**
   * Whether another set or another owner wants the record too. If it wants another value, the
   * system may hold ours, so its entry is marked as unknown and it is woken.
   *
   * @param changes receives the marks for this owner's other sets
   */
  private boolean handOver(
      Inventory.Id id,
      Inventory inventory,
      List<OtherOwners.Holder> holders,
      Map<Inventory.Id, Inventory.@Nullable Entry> changes) {
    String ours = requireNonNull(inventory.entries().get(id)).digest();
    boolean wanted = inventory.inEverySet(id).size() > 1;
    Map<Inventory.Id, Inventory.@Nullable Entry> inOtherSets =
        inventory.markOtherValuesUnknown(id, ours);
    if (!inOtherSets.isEmpty()) {
      changes.putAll(inOtherSets);
      requeueSoon(request.owner());
    }
    for (OtherOwners.Holder holder : holders) {
      wanted |= !holder.inventory().inEverySet(id).isEmpty();
      Map<Inventory.Id, Inventory.@Nullable Entry> doubts =
          holder.inventory().markOtherValuesUnknown(id, ours);
      if (!doubts.isEmpty()) {
        mark(holder, holder.inventory().with(doubts));
      }
    }
    return wanted;
  }

  private void mark(OtherOwners.Holder holder, Inventory marked) {
    Set<String> dropped = holder.inventory().items();
    Set<String> added = marked.items();
    added.removeAll(holder.inventory().items());
    dropped.removeAll(marked.items());
    request
        .writer()
        .find(
            request.wiring().models().named(holder.owner(), request.owner().getClass()),
            Lookup.Need.FRESH)
        .flatMap(
            other ->
                request
                    .writer()
                    .edit(
                        new MetadataEdit.Items(
                            new Intents(request.wiring()).existing(other),
                            holder.annotation(),
                            added,
                            dropped),
                        other))
        .ifPresent(this::requeueSoon);
  }

  private void report(Call call, String what) {
    String line = nameOf(call) + " " + what;
    lines.add(line);
    LOG.info("{}{}: {}", request.wiring().server().isDryRun() ? "(preview) " : "", request, line);
  }

  private void attempt(ListedRecords list, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      errors.add(e);
      verdicts.add(ErrorVerdicts.of(list + " could not be noted on the owner", e));
    }
  }

  private void removeFinalizerIfDone() {
    if (stored.get().entries().isEmpty()) {
      records.removeFinalizer(finalizer);
    }
  }

  /** The scopes that have records. */
  private Set<Scope> scopesInUse() {
    Inventory inventory = stored.get();
    return inventory.entries().isEmpty()
        ? Set.of()
        : inventory.entries().keySet().stream().map(Inventory.Id::scope).collect(toSet());
  }

  private static String nameOf(Call call) {
    return "the record " + Text.value(call.id().key()) + " of " + call.id().scope().system();
  }

  private static String unknownSystem(Scope scope) {
    return "it has records in %s, which the builder was not given, so they cannot be removed. Give it that externalSystem."
        .formatted(scope.system());
  }
}
