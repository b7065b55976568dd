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
 * @param number its position among all such writes of this operator process
 * @param time when the server stored it, in whole seconds; empty until a reply has shown that
 * @param version the resourceVersion of the reply; 0 if it is not known
 * @param since when the values that it replaced had been written; null if managedFields did not say
 * @param created whether the write created the object
 * @param before for each key that it may have changed, the digest of the earlier value, or empty
 *     text if the key did not exist; null if the write created the object, or the digests were
 *     evicted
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
   * Describes the write that fixes these differences; null if it changes no data.
   *
   * @param live null if the write creates the object
   */
  static @Nullable ConfigWrite of(
      long number, String kind, @Nullable Copy live, List<Difference> differences, String manager) {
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
    if (before.isEmpty()) {
      return null;
    }
    WriteTime since = DataWriters.of(live, keys::contains).certainTime(manager);
    return new ConfigWrite(number, "", 0, since, false, before);
  }

  /**
   * This write, with the time and version of the object as the server has since returned it. Null
   * if the object shows that the write changed nothing.
   */
  @Nullable ConfigWrite confirmedBy(String kind, Copy stored, String manager) {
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

  /** Null until a reply has shown that the write was stored. */
  @Nullable WriteTime storedAt() {
    return time.isEmpty() ? null : new WriteTime(WriteTime.secondOf(time), version);
  }

  /**
   * Whether this write may have come after the timestamp. Timestamps have one-second precision. An
   * update in the same second counts as later; a creation does not.
   */
  boolean mayBeAfter(String other) {
    return time.isEmpty() || time.compareTo(other) >= (created ? 1 : 0);
  }

  ConfigWrite withBefore(@Nullable Map<String, Object> digests) {
    return new ConfigWrite(number, time, version, since, created, digests);
  }
}
