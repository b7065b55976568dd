package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.internal.stored.EarlierFiles;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a workload's inputs have changed, and through whom. Our own writes are remembered, and
 * others' show in managedFields. Where a time is in doubt it gives the earlier one, which may cost
 * a roll and misses none.
 */
final class InputChanges {
  private final RestartInputs inputs;
  private final Workload workload;
  private final RestartChecker.Facts facts;
  private final PodEvidence testimony;

  /** The rewrites that running pods may predate, and that the baseline does not account for. */
  private final Predicate<ConfigWrite> unseen;

  InputChanges(
      RestartInputs inputs, Workload workload, RestartChecker.Facts facts, PodEvidence testimony) {
    this.inputs = inputs;
    this.workload = workload;
    this.facts = facts;
    this.testimony = testimony;
    LastSeenWorkload last = facts.last();
    LastSeenWorkload seen = last.matching(workload);
    LastSeenWorkload known =
        seen == null && workload.isAdoption() && last.annotations() != 0 ? last : seen;
    this.unseen =
        known == null
            ? rewrite ->
                rewrite.mayFollow(
                    workload.isAdoption() || workload.appliedAt().isEmpty()
                        ? workload.copy().creationTimestamp()
                        : workload.appliedAt())
            : rewrite -> rewrite.number() > known.rewrite();
  }

  /** What each ConfigMap and Secret held before the writes of ours that the pods may predate. */
  Map<String, EarlierFiles> beforeRewrites() {
    return facts.history().before(unseen, inputs, facts.isOurs());
  }

  /** Whether the input is a ConfigMap or Secret that we have not written since the last call. */
  boolean isByOthers(String name) {
    return inputs.sources().containsKey(name)
        && facts.history().rewritesOf(name, unseen).findAny().isEmpty();
  }

  /** When an input that differs from the baseline began to. */
  WriteTime firstOf(String name) {
    DataWriters writers = testimony.writersOf(name);
    ConfigWrite first = facts.history().rewritesOf(name, unseen).findFirst().orElse(null);
    if (first == null) {
      return writers == null
          ? lastSeen()
          : writers.firstAfter(WriteTime.secondOf(workload.appliedAt()));
    }
    WriteTime landed = first.landed();
    return landed != null && inputs.held(name, beforeRewrites().get(name), workload.baseline())
        ? landed
        : replacedSince(first);
  }

  /**
   * The times from which a ConfigMap or Secret held something else than it does now, as far as our
   * own writes show.
   */
  Stream<WriteTime> departures(String name) {
    return facts
        .history()
        .rewritesOf(name, unseen)
        .filter(rewrite -> !rewrite.created())
        .flatMap(rewrite -> Stream.ofNullable(departure(name, rewrite)));
  }

  /** The keys that another program wrote last. A person with kubectl is no program. */
  List<String> keysOfPrograms(String name) {
    DataWriters writers = testimony.writersOf(name);
    if (writers == null) {
      return List.of();
    }
    return writers.entries().stream()
        .filter(
            entry ->
                !facts.isOurs().test(entry.manager()) && !entry.manager().startsWith("kubectl"))
        .filter(entry -> WriteTime.secondOf(entry.time()) >= writers.last())
        .flatMap(DataWriters::keysOf)
        .filter(writers.keys())
        .sorted()
        .map(key -> "the key " + Text.value(key) + " of " + inputs.sources().get(name))
        .toList();
  }

  /**
   * A write has either replaced another value, or left the present one. Null if it changed no key
   * that counts.
   */
  private @Nullable WriteTime departure(String name, ConfigWrite rewrite) {
    Map<String, Object> before = rewrite.before();
    if (before == null || !inputs.hasFiles(name, before)) {
      return replacedSince(rewrite);
    }
    return before.keySet().stream().anyMatch(requireNonNull(inputs.sources().get(name)).keys())
        ? rewrite.landed()
        : null;
  }

  private WriteTime replacedSince(ConfigWrite rewrite) {
    return requireNonNullElseGet(rewrite.since(), this::lastSeen);
  }

  /**
   * For a change that has left no time behind, the last moment at which it is known not to have
   * been made.
   */
  private WriteTime lastSeen() {
    WriteTime applied = new WriteTime(WriteTime.secondOf(workload.appliedAt()), 0);
    return applied.isAfter(facts.last().seen()) ? applied : facts.last().seen();
  }
}
