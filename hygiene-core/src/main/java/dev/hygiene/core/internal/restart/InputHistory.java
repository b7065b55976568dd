package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.EarlierFiles;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the past of a workload's ConfigMaps and Secrets, by the name of their input.
 *
 * @param latest the number of this operator's last {@link ConfigWrite} of any object
 * @param rewrites oldest first
 * @param stored those that exist, as the server has them now; null until they have been read
 */
public record InputHistory(
    long latest, Map<String, List<ConfigWrite>> rewrites, @Nullable Map<String, Copy> stored) {

  /** This history, with the objects that were read. */
  public InputHistory withStored(Map<String, Copy> objects) {
    return new InputHistory(latest, rewrites, objects);
  }

  /** The highest number among these writes. */
  long lastNumber() {
    long last = 0;
    for (List<ConfigWrite> writes : rewrites.values()) {
      last = writes.isEmpty() ? last : Math.max(last, writes.get(writes.size() - 1).number());
    }
    return last;
  }

  /**
   * What each object held before the chosen rewrites. One of which nothing is known is left out.
   *
   * @param isOurs whether a field manager is this operator or one that it takes over from
   */
  Map<String, EarlierFiles> before(
      Predicate<ConfigWrite> chosen, RestartInputs inputs, Predicate<String> isOurs) {
    Map<String, EarlierFiles> earlier = new HashMap<>();
    requireNonNullElse(stored, Map.<String, Copy>of())
        .forEach(
            (name, object) -> {
              String kind = requireNonNull(inputs.sources().get(name)).kind();
              earlier.put(name, undo(rewritesOf(name, chosen).toList(), kind, object, isOurs));
            });
    // In a preview, an object that we would have created is not among the stored ones.
    rewrites.keySet().stream()
        .filter(
            name -> rewritesOf(name, chosen).findFirst().filter(ConfigWrite::created).isPresent())
        .forEach(name -> earlier.put(name, new EarlierFiles.Absent()));
    return earlier;
  }

  private static EarlierFiles undo(
      List<ConfigWrite> rewrites, String kind, Copy object, Predicate<String> isOurs) {

    Map<String, Object> files = Source.files(kind, object.content(false));
    Set<String> foreign = new HashSet<>(files.keySet());
    object.managedFields().stream()
        .filter(entry -> isOurs.test(entry.manager()))
        .flatMap(DataWriters::keysOf)
        .forEach(foreign::remove);
    for (int i = rewrites.size() - 1; i >= 0; i--) {
      Map<String, Object> before = rewrites.get(i).created() ? Map.of() : rewrites.get(i).before();
      if (before == null) {
        return new EarlierFiles.Unknown();
      }
      files.putAll(before);
    }
    files.values().removeIf(""::equals);
    return new EarlierFiles.Known(files, foreign);
  }

  Stream<ConfigWrite> rewritesOf(String name, Predicate<ConfigWrite> chosen) {
    return rewrites.getOrDefault(name, List.of()).stream().filter(chosen);
  }

  @Override
  public String toString() {
    return "InputHistory";
  }
}
