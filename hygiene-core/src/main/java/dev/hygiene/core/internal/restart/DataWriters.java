package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The managedFields entries that own some chosen keys of a ConfigMap or Secret. An entry has one
 * timestamp for all its fields, so a key may have changed before that time, but not after it.
 */
record DataWriters(Copy object, Predicate<String> keys, List<ManagedEntry> entries) {
  private static final List<String> DATA = List.of("data", "binaryData", "stringData");

  static DataWriters of(Copy object, Predicate<String> keys) {
    return new DataWriters(
        object,
        keys,
        object.managedFields().stream().filter(entry -> keysOf(entry).anyMatch(keys)).toList());
  }

  /** The ConfigMap or Secret keys that an entry owns. */
  static Stream<String> keysOf(ManagedEntry entry) {
    return entry.paths().stream()
        .filter(path -> path.size() == 2 && DATA.contains(path.parent().name()))
        .map(Path::name);
  }

  DataWriters only(Predicate<ManagedEntry> chosen) {
    return new DataWriters(object, keys, entries.stream().filter(chosen).toList());
  }

  long created() {
    return WriteTime.secondOf(object.creationTimestamp());
  }

  /**
   * The newest timestamp of these entries, in epoch seconds, or else the object's creation time.
   */
  long last() {
    return seconds().reduce(created(), Math::max);
  }

  /**
   * The oldest timestamp of these entries that is after this second, or else {@link #last}. It has
   * no version: the object's may be that of a later removal, which leaves no timestamp.
   */
  WriteTime firstAfter(long second) {
    return new WriteTime(seconds().filter(time -> time > second).min().orElseGet(this::last), 0);
  }

  /**
   * When the keys got their live values. Null if no manager owns any, as after their removal, or if
   * a timestamp may be that of a later write to another field. That of the given manager is always
   * believed, since its writes are known from elsewhere.
   */
  @Nullable WriteTime certainTime(String manager) {
    boolean ambiguous =
        entries.stream()
            .anyMatch(entry -> !entry.manager().equals(manager) && entry.paths().size() > 1);
    return entries.isEmpty() || ambiguous ? null : firstAfter(0);
  }

  /**
   * When someone else changed the keys after a workload's last apply. Timestamps are believed even
   * where {@link #certainTime} would not: nearly every writer owns several fields, and the doubt
   * would roll the pods for each edit that is taken back during a pause.
   *
   * @param applied the second of that apply
   * @param unchanged a time at which the keys had not changed yet, as far as is known
   */
  WriteTime likelyTime(long applied, WriteTime unchanged, Predicate<String> isOurs) {
    WriteTime stamped = firstAfter(applied);
    // If no other manager owns a key, the change was a removal, which leaves no timestamp.
    boolean removal = entries.stream().map(ManagedEntry::manager).allMatch(isOurs);
    return removal && unchanged.isAfter(stamped) ? unchanged : stamped;
  }

  private LongStream seconds() {
    return entries.stream().mapToLong(entry -> WriteTime.secondOf(entry.time()));
  }
}
