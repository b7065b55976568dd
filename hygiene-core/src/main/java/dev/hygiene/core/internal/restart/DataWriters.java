package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The entries of managedFields that own chosen keys of a ConfigMap or Secret. An entry has one time
 * for all its fields, so that is the latest at which those keys can have changed.
 */
record DataWriters(Copy object, Predicate<String> keys, List<ManagedEntry> entries) {
  private static final List<String> DATA = List.of("data", "binaryData", "stringData");

  static DataWriters of(Copy object, Predicate<String> keys) {
    return new DataWriters(
        object,
        keys,
        object.managedFields().stream().filter(entry -> keysOf(entry).anyMatch(keys)).toList());
  }

  /** The keys of the data that an entry owns. */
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

  /** The second of their last write, or of the object's creation. */
  long last() {
    return seconds(entries).reduce(created(), Math::max);
  }

  /** The first of their writes after this second, or else their last. */
  WriteTime firstAfter(long second) {
    long first = seconds(entries).filter(time -> time > second).min().orElseGet(this::last);
    // The object's version is that of this write only if no other entry is as new.
    boolean newest = seconds(object.managedFields()).filter(time -> time >= first).count() == 1;
    return new WriteTime(first, newest ? Math.max(0, object.version()) : 0);
  }

  private static LongStream seconds(List<ManagedEntry> some) {
    return some.stream().mapToLong(entry -> WriteTime.secondOf(entry.time()));
  }
}
