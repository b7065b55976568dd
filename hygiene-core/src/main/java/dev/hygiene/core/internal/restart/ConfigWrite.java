package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.stored.WriteTime;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One of our writes to the data of a ConfigMap or Secret.
 *
 * @param number counts this operator's writes
 * @param time the server's, in whole seconds; empty while no reply has told it
 * @param version that of the reply; 0 if it is not known
 * @param since when the values that it replaced were written; null if managedFields did not tell
 * @param created whether the write created the object
 * @param before the earlier digest of each key that it may have changed, or empty text for a key
 *     that did not exist; null once that has been forgotten
 */
public record ConfigWrite(
    long number,
    String time,
    long version,
    @Nullable WriteTime since,
    boolean created,
    @Nullable Map<String, Object> before) {
  private static final List<String> DATA = List.of("data", "binaryData");

  /**
   * The write that mends these differences; null if it leaves the data alone.
   *
   * @param live null if the write creates the object
   */
  static @Nullable ConfigWrite of(
      long number, String kind, @Nullable Copy live, List<Difference> differences) {
    if (live == null) {
      return new ConfigWrite(number, "", 0, null, true, null);
    }
    Map<String, Object> files = Source.files(kind, live.content(false));
    Set<String> keys = new HashSet<>();
    for (Difference difference : differences) {
      Path path = difference.path();
      if (!difference.kind().altersValue() || !DATA.contains(path.prefix(1).name())) {
        continue;
      }
      keys.addAll(
          path.size() > 1
              ? Set.of(path.prefix(2).name())
              : Trees.keys(Trees.map(difference.live()), Trees.map(difference.desired())));
    }
    Map<String, Object> before = new HashMap<>();
    keys.forEach(key -> before.put(key, files.getOrDefault(key, "")));
    return before.isEmpty()
        ? null
        : new ConfigWrite(number, "", 0, since(live, keys), false, before);
  }

  /** A key that someone has removed has no entry that tells when. */
  private static @Nullable WriteTime since(Copy live, Set<String> keys) {
    DataWriters writers = DataWriters.of(live, keys::contains);
    return writers.entries().isEmpty() ? null : writers.firstAfter(0);
  }

  /** This write as a later state of the object shows it; null if it has changed nothing. */
  @Nullable ConfigWrite shownBy(String kind, Copy stored, String manager) {
    String at = created ? stored.creationTimestamp() : Workload.of(stored, manager).appliedAt();
    if (before == null) {
      return new ConfigWrite(number, at, stored.version(), since, created, null);
    }
    Map<String, Object> files = Source.files(kind, stored.content(false));
    Map<String, Object> changed = new HashMap<>(before);
    changed.entrySet().removeIf(key -> key.getValue().equals(files.getOrDefault(key.getKey(), "")));
    return changed.isEmpty()
        ? null
        : new ConfigWrite(number, at, stored.version(), since, false, changed);
  }

  /** When it was stored; null while no reply has told. */
  @Nullable WriteTime landed() {
    return time.isEmpty() ? null : new WriteTime(WriteTime.secondOf(time), version);
  }

  /** Whether it may have come after that time. An object is given the doubt of its own second. */
  boolean mayFollow(String other) {
    return time.isEmpty() || time.compareTo(other) >= (created ? 1 : 0);
  }

  ConfigWrite remembering(@Nullable Map<String, Object> digests) {
    return new ConfigWrite(number, time, version, since, created, digests);
  }
}
