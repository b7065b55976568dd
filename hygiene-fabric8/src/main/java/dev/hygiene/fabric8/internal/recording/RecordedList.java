package dev.hygiene.fabric8.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.core.internal.ready.Verdict;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.children.ChildList;
import dev.hygiene.fabric8.internal.children.Entry;
import dev.hygiene.fabric8.internal.children.Results;
import dev.hygiene.fabric8.internal.external.RecordList;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.send.ApplyResults;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One recorded call of {@code applyChildren}. Each child is taken to be new, and to be ready at
 * once unless its gate is closed or the test has said otherwise.
 */
public final class RecordedList {
  private final HasMetadata owner;
  private final ChildList list;
  private final Predicate<ObjectRef> notReady;
  private final Map<ObjectRef, Entry> entries = new LinkedHashMap<>();

  RecordedList(HasMetadata owner, ChildList list, Predicate<ObjectRef> notReady) {
    this.owner = owner;
    this.list = list;
    this.notReady = notReady;
    Map<ObjectRef, List<ObjectRef>> predecessors = new LinkedHashMap<>();
    for (Entry entry : list.entries()) {
      ObjectRef ref = placed(Names.of(objectOf(entry)));
      if (entries.put(ref, entry) != null) {
        throw refusal(ref + " is listed twice. Remove one.");
      }
      predecessors.put(ref, entry.gate().awaited().stream().map(this::placed).toList());
    }
    List<ObjectRef> cycle = Gate.cycleIn(predecessors);
    if (!cycle.isEmpty()) {
      throw refusal("its children wait for each other: " + cycle + ". Remove one after().");
    }
  }

  public List<ApplyResult<HasMetadata>> applied() {
    return entries.values().stream().map(this::resultOf).toList();
  }

  public List<RecordList> records() {
    return list.records();
  }

  Results results() {
    List<Verdict> verdicts = new ArrayList<>();
    entries.keySet().forEach(child -> verdicts.add(verdictOf(child)));
    for (RecordList records : list.records()) {
      String reason = whyClosed(records.gate());
      if (reason != null) {
        verdicts.add(
            Verdict.State.WAITING.of("The records of " + records, "wait: " + reason + "."));
      }
    }
    ReadyCondition ready =
        ReadyCondition.of(
            Verdict.ofAll(verdicts), new ObjectCopy<>(owner, Models.DEFAULT), null, Instant.now());
    return new Results(applied(), List.of(), List.of(), () -> ready, null);
  }

  private ApplyResult<HasMetadata> resultOf(Entry child) {
    String reason = whyClosed(child.gate());
    return reason == null
        ? ApplyResults.of(objectOf(child), Outcome.CREATED, "")
        : ApplyResults.of(objectOf(child), Outcome.HELD_BACK, reason);
  }

  private Verdict verdictOf(ObjectRef child) {
    Entry entry = entries.get(child);
    if (entry == null) {
      throw refusal(child + " is awaited, and not listed. Add it to the same Children.");
    }
    String reason = whyClosed(entry.gate());
    if (reason != null) {
      return Verdict.State.WAITING.of(child, "waits: " + reason + ".");
    }
    return notReady.test(child)
        ? Verdict.State.PROGRESSING.of(child, "is not ready.")
        : Verdict.READY;
  }

  private @Nullable String whyClosed(Gate gate) {
    return gate.whyClosed(() -> false, other -> verdictOf(placed(other)).isReady());
  }

  private ObjectRef placed(ObjectRef child) {
    return child.orIn(Names.of(owner).namespace());
  }

  private HasMetadata objectOf(Entry entry) {
    if (entry.object() == null) {
      throw refusal("a child is null. Leave it out of the list.");
    }
    return requireNonNull(entry.object());
  }

  private IllegalArgumentException refusal(String problem) {
    return new IllegalArgumentException(Names.of(owner) + ": " + problem);
  }
}
