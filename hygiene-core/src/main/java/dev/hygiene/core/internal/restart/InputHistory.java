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
 * What is known about earlier values of a workload's ConfigMaps and Secrets. Both maps are keyed by
 * the input's name.
 *
 * @param latest the number of this operator's last {@link ConfigWrite} of any object
 * @param writes our writes to each object, oldest first
 * @param stored the objects that exist, as the server has them now; null until they have been read
 */
public record InputHistory(
    long latest, Map<String, List<ConfigWrite>> writes, @Nullable Map<String, Copy> stored) {

  /** This history, with the objects that were read. */
  public InputHistory withStored(Map<String, Copy> objects) {
    return new InputHistory(latest, writes, objects);
  }

  /** The highest number among these writes. */
  long lastNumber() {
    long last = 0;
    for (List<ConfigWrite> ofInput : writes.values()) {
      last = ofInput.isEmpty() ? last : Math.max(last, ofInput.get(ofInput.size() - 1).number());
    }
    return last;
  }

  /**
   * What each object held before the chosen writes, found by undoing them on the stored object. An
   * object about which nothing is known is left out.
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
              earlier.put(name, undo(writesOf(name, chosen).toList(), kind, object, isOurs));
            });
    // In a preview, an object that we would have created is not among the stored ones.
    writes.keySet().stream()
        .filter(name -> writesOf(name, chosen).findFirst().filter(ConfigWrite::created).isPresent())
        .forEach(name -> earlier.put(name, new EarlierFiles.Absent()));
    return earlier;
  }

  private static EarlierFiles undo(
      List<ConfigWrite> writes, String kind, Copy object, Predicate<String> isOurs) {
    Map<String, Object> files = Source.files(kind, object.content(false));
    Set<String> foreign = new HashSet<>(files.keySet());
    object.managedFields().stream()
        .filter(entry -> isOurs.test(entry.manager()))
        .flatMap(DataWriters::keysOf)
        .forEach(foreign::remove);
    for (int i = writes.size() - 1; i >= 0; i--) {
      Map<String, Object> before = writes.get(i).created() ? Map.of() : writes.get(i).before();
      if (before == null) {
        return new EarlierFiles.Unknown();
      }
      files.putAll(before);
    }
    files.values().removeIf(""::equals);
    return new EarlierFiles.Known(files, foreign);
  }

  Stream<ConfigWrite> writesOf(String name, Predicate<ConfigWrite> chosen) {
    return writes.getOrDefault(name, List.of()).stream().filter(chosen);
  }

  @Override
  public String toString() {
    return "InputHistory";
  }
}
