package dev.hygiene.core.internal.format;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * All inputs of one restart hash, and how they compare with what a cluster has stored. Immutable.
 */
public final class RestartInputs {
  private static final int PART_DIGITS = 8;

  private final Map<String, Input> inputs;
  private final Digester digester;
  private final Baseline current;
  private final String annotation;
  private final String value;
  private final boolean paused;

  /**
   * What the ConfigMaps and Secrets of a workload that has no baseline held when its pods started.
   */
  public interface Evidence {
    /** Knows nothing, so every input is taken as unchanged. */
    Evidence NONE = source -> null;

    /** What the object held, or null if nothing is known. */
    @Nullable Earlier of(Source source);
  }

  /**
   * A ConfigMap or Secret before this operator rewrote it.
   *
   * @param files as {@link Source#files} gives them; null if the object did not exist
   * @param foreign the keys that other writers added, which an input need not have
   */
  public record Earlier(@Nullable Map<String, Object> files, Set<String> foreign) {}

  /**
   * How these inputs compare with the stored ones.
   *
   * @param reasons why pods should restart
   * @param unrolled the annotation to store for as long as they have not; null for none
   */
  public record Assessment(List<String> reasons, @Nullable String unrolled) {}

  /** Combines the inputs. */
  public RestartInputs(
      Map<String, Input> inputs, Set<String> introduced, Digester digester, boolean paused) {
    this.inputs = new TreeMap<>(inputs);
    this.digester = digester;
    this.paused = paused;
    Map<String, Object> digests = new TreeMap<>();
    Map<String, Object> parts = new TreeMap<>();
    inputs.forEach(
        (name, input) -> {
          digests.put(name, digester.conceal(input.digest));
          if (!input.parts.isEmpty()) {
            Map<String, Object> shortened = new TreeMap<>();
            input.parts.forEach(
                (path, digest) ->
                    shortened.put(path, digester.conceal(digest).substring(0, PART_DIGITS)));
            parts.put(name, shortened);
          }
        });
    this.current = new Baseline(digests, parts, List.copyOf(new TreeSet<>(introduced)));
    this.annotation = current.format();
    this.value = valueOf(digests);
  }

  /** The value of the restart-hash annotation. */
  public String value() {
    return value;
  }

  /** The value of the restart-inputs annotation. */
  public String annotation() {
    return annotation;
  }

  /** Whether the user has paused restarts. */
  public boolean paused() {
    return paused;
  }

  /**
   * Whether a stored restart-inputs annotation, or the lack of one, leaves the baseline to
   * evidence.
   */
  public static boolean isAdoption(@Nullable String stored, @Nullable String hash) {
    return RestartFormat.isNewer(stored)
        || (stored == null && (hash == null || RestartFormat.isNewer(hash)));
  }

  /**
   * Compares with what a workload or pod has stored.
   *
   * @param stored its restart-inputs annotation
   * @param hash the restart-hash annotation of its pods
   */
  public Assessment assess(@Nullable String stored, @Nullable String hash, Evidence evidence) {
    if (annotation.equals(stored)) {
      return new Assessment(List.of(), annotation);
    }
    Baseline before =
        isAdoption(stored, hash)
            ? reconstruct(evidence)
            : Baseline.parse(requireNonNullElse(stored, ""));
    if (before != null) {
      List<String> reasons = reasons(before);
      return new Assessment(reasons, reasons.isEmpty() ? annotation : before.format());
    }
    if (hash != null && matches(hash)) {
      return new Assessment(List.of(), annotation);
    }
    String reason =
        stored == null
            ? "the restart hash changed"
            : "the annotation " + RestartFormat.INPUTS + " is malformed";
    return new Assessment(List.of(reason), stored);
  }

  private boolean matches(String hash) {
    Map<String, Object> earlier = new TreeMap<>(current.inputs());
    current.introduced().forEach(earlier::remove);
    return hash.startsWith(value) || hash.startsWith(valueOf(earlier));
  }

  private Baseline reconstruct(Evidence evidence) {
    Map<String, Object> digests = new TreeMap<>(current.inputs());
    inputs.forEach(
        (name, input) -> {
          Source source = input.source;
          Earlier earlier =
              source == null || current.introduced().contains(name) ? null : evidence.of(source);
          if (source == null || earlier == null) {
            return;
          }
          if (earlier.files() == null) {
            digests.remove(name);
          } else {
            Map<String, Object> files = new HashMap<>(earlier.files());
            files
                .keySet()
                .removeIf(key -> earlier.foreign().contains(key) && !input.fileNames.contains(key));
            digests.put(name, digester.conceal(Input.ofFiles(source, files).digest));
          }
        });
    return new Baseline(digests, current.parts(), current.introduced());
  }

  private List<String> reasons(Baseline before) {
    List<String> reasons = new ArrayList<>();
    for (String name : Trees.keys(current.inputs(), before.inputs())) {
      Input input = inputs.get(name);
      Object old = before.inputs().get(name);
      boolean free = current.introduced().contains(name) && !before.introduced().contains(name);
      if (input == null || old == null) {
        if (!free) {
          reasons.add(
              input == null
                  ? "input " + Text.value(name) + " was removed"
                  : input.label + " was added");
        }
      } else if (!old.equals(current.inputs().get(name))
          && !old.equals(Digester.PLAIN.conceal(input.digest))) {
        reasons.add(input.label + " changed" + changedParts(name, before));
      }
    }
    return reasons;
  }

  private String changedParts(String name, Baseline before) {
    Map<String, Object> old = Trees.map(before.parts().get(name));
    Map<String, Object> now = Trees.map(current.parts().get(name));
    List<String> paths =
        Trees.keys(now, old).stream()
            .filter(path -> !Objects.equals(old.get(path), now.get(path)))
            .toList();
    return old.isEmpty() || paths.isEmpty() ? "" : " at " + Text.list(paths, ", ");
  }

  private static String valueOf(Map<String, Object> digests) {
    return RestartFormat.PREFIX + Digester.PLAIN.digest(digests);
  }
}
