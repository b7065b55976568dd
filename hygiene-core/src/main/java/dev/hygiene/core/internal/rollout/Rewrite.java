package dev.hygiene.core.internal.rollout;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.format.Source;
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
 * @param overwrote the version that it replaced
 * @param created whether the write created the object
 * @param before the earlier digest of each key that it may have changed, or empty text for a key
 *     that did not exist; null once that has been forgotten
 */
public record Rewrite(
    long number,
    String time,
    long overwrote,
    boolean created,
    @Nullable Map<String, Object> before) {
  private static final List<String> DATA = List.of("data", "binaryData");

  /**
   * The write that mends these differences; null if it leaves the data alone.
   *
   * @param live null if the write creates the object
   */
  static @Nullable Rewrite of(
      long number, String kind, @Nullable Copy live, List<Difference> differences) {
    if (live == null) {
      return new Rewrite(number, "", Copy.NO_VERSION, true, null);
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
    return before.isEmpty() ? null : new Rewrite(number, "", live.version(), false, before);
  }

  /** This write as a later state of the object shows it; null if it has changed nothing. */
  @Nullable Rewrite shownBy(String kind, Copy stored, String manager) {
    String at = created ? stored.creationTimestamp() : Workload.of(stored, manager).appliedAt();
    if (before == null) {
      return new Rewrite(number, at, overwrote, created, null);
    }
    Map<String, Object> files = Source.files(kind, stored.content(false));
    Map<String, Object> changed = new HashMap<>(before);
    changed.entrySet().removeIf(key -> key.getValue().equals(files.getOrDefault(key.getKey(), "")));
    return changed.isEmpty() ? null : new Rewrite(number, at, overwrote, false, changed);
  }

  /**
   * Whether it is known to have replaced data that was already stored at this version of a
   * workload. Versions of two kinds compare where one etcd holds both; elsewhere this may cost a
   * restart.
   */
  boolean replacedDataOlderThan(long version) {
    return !time.isEmpty() && overwrote != Copy.NO_VERSION && overwrote < version;
  }

  /** Whether it may have come after that time. An object is given the doubt of its own second. */
  boolean mayFollow(String other) {
    return time.isEmpty() || time.compareTo(other) >= (created ? 1 : 0);
  }

  Rewrite remembering(@Nullable Map<String, Object> digests) {
    return new Rewrite(number, time, overwrote, created, digests);
  }
}
