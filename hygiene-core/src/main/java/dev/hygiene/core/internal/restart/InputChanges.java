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
 * Works out when a workload's inputs changed, and who changed them. Our own writes come from {@link
 * ConfigWrites}, and others' from the timestamps in managedFields. Where a time is uncertain, the
 * earlier one is given, which may cause a needless roll but not a missed one.
 *
 * <p>For example, the baseline says that a ConfigMap holds A. At 10:00 someone edits it to B, and
 * at 10:05 we repair it. It matches the baseline again, but our write remembers that it replaced a
 * value from 10:00. {@link #timesOfOtherValues} gives that time, and {@link RestartChecker} looks
 * for a container that has started since.
 */
final class InputChanges {
  private final RestartInputs inputs;
  private final Workload workload;
  private final RestartChecker.Facts facts;
  private final PodEvidence evidence;

  /**
   * Accepts our writes that the workload's baseline does not account for. If the previous call saw
   * the same baseline, their numbers tell which those are; otherwise their timestamps do.
   */
  private final Predicate<ConfigWrite> isNew;

  InputChanges(
      RestartInputs inputs, Workload workload, RestartChecker.Facts facts, PodEvidence evidence) {
    this.inputs = inputs;
    this.workload = workload;
    this.facts = facts;
    this.evidence = evidence;
    LastSeenWorkload last = facts.last();
    LastSeenWorkload seen = last.matching(workload);
    LastSeenWorkload known =
        seen == null && workload.isAdoption() && last.annotations() != 0 ? last : seen;
    this.isNew =
        known == null
            ? write ->
                write.mayBeAfter(
                    workload.isAdoption() || workload.appliedAt().isEmpty()
                        ? workload.copy().creationTimestamp()
                        : workload.appliedAt())
            : write -> write.number() > known.lastConfigWrite();
  }

  /**
   * What each ConfigMap and Secret held before our writes that the baseline does not account for.
   */
  Map<String, EarlierFiles> beforeOurWrites() {
    return facts.history().before(isNew, inputs, facts.isOurs());
  }

  /** Whether the input is a ConfigMap or Secret that we have not written since the last call. */
  boolean isChangedByOthers(String name) {
    return inputs.sources().containsKey(name)
        && facts.history().writesOf(name, isNew).findAny().isEmpty();
  }

  /** When an input began to differ from the baseline. */
  WriteTime changedSince(String name) {
    DataWriters writers = evidence.writersOf(name);
    ConfigWrite first = facts.history().writesOf(name, isNew).findFirst().orElse(null);
    if (first == null) {
      return writers == null
          ? lastKnownUnchanged()
          : writers.likelyTime(
              WriteTime.secondOf(workload.appliedAt()), facts.last().seen(), facts.isOurs());
    }
    WriteTime storedAt = first.storedAt();
    return storedAt != null
            && inputs.baselineHas(name, beforeOurWrites().get(name), workload.baseline())
        ? storedAt
        : timeOfReplacedValue(first);
  }

  /**
   * The times at which a ConfigMap or Secret got a value other than its present one, as far as our
   * own writes show.
   */
  Stream<WriteTime> timesOfOtherValues(String name) {
    return facts
        .history()
        .writesOf(name, isNew)
        .filter(write -> !write.created())
        .flatMap(write -> Stream.ofNullable(timeOfOtherValue(name, write)));
  }

  /**
   * Names, for a message, the input's keys that another program has written last. Edits with
   * kubectl are left out, since a person made them.
   */
  List<String> keysWrittenByOtherPrograms(String name) {
    DataWriters writers = evidence.writersOf(name);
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
   * If the write replaced a value other than the present one, the time of that value. If it
   * replaced the present value, the time of the write itself. Null if it changed no key that is
   * hashed.
   */
  private @Nullable WriteTime timeOfOtherValue(String name, ConfigWrite write) {
    Map<String, Object> before = write.before();
    if (before == null || !inputs.hasFiles(name, before)) {
      return timeOfReplacedValue(write);
    }
    return before.keySet().stream().anyMatch(requireNonNull(inputs.sources().get(name)).keys())
        ? write.storedAt()
        : null;
  }

  private WriteTime timeOfReplacedValue(ConfigWrite write) {
    return requireNonNullElseGet(write.since(), this::lastKnownUnchanged);
  }

  /**
   * Stands in for the time of a change that has no timestamp. It is the later of our last apply and
   * the time at which the workload's last known version was first seen.
   */
  private WriteTime lastKnownUnchanged() {
    WriteTime applied = new WriteTime(WriteTime.secondOf(workload.appliedAt()), 0);
    return applied.isAfter(facts.last().seen()) ? applied : facts.last().seen();
  }
}
