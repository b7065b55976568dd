package dev.hygiene.core.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All inputs of one restart hash, and how they compare with what a cluster has stored. Immutable.
 */
public final class RestartInputs {
  private static final int PART_DIGITS = 8;
  private static final Pattern SUFFIX = Pattern.compile("\\.(\\d{1,9})$");

  /** A digest that no input has. */
  private static final String UNKNOWN = "0".repeat(64);

  private static final String MIXED = "some pods may have started while the inputs were different";

  private final Map<String, Input> inputs;
  private final Digester digester;
  private final Baseline current;
  private final String annotation;
  private final String value;
  private final boolean paused;
  private final @Nullable Replaced replaced;

  /** An earlier way to compute the hash, which holds for a baseline that lacks the mark. */
  private record Replaced(String mark, RestartInputs inputs) {}

  /**
   * How these inputs compare with the stored ones.
   *
   * @param reasons why pods should restart
   * @param unrolled the annotation to store for as long as they have not; null for none
   */
  public record Assessment(List<String> reasons, @Nullable String unrolled) {}

  private RestartInputs(
      Map<String, Input> inputs,
      Digester digester,
      Baseline current,
      boolean paused,
      @Nullable Replaced replaced) {
    this.inputs = inputs;
    this.digester = digester;
    this.current = current;
    this.annotation = current.format();
    this.value = valueOf(current.inputs());
    this.paused = paused;
    this.replaced = replaced;
  }

  /** Combines the inputs. */
  public static RestartInputs of(
      Map<String, Input> inputs, Set<String> introduced, Digester digester, boolean paused) {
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
    Baseline current = new Baseline(digests, parts, List.copyOf(new TreeSet<>(introduced)), false);
    return new RestartInputs(new TreeMap<>(inputs), digester, current, paused, null);
  }

  /** These inputs, for which a baseline that was made from the earlier ones is up to date. */
  public RestartInputs replacing(String name, RestartInputs earlier) {
    String mark = "replacing " + name;
    List<Object> marks =
        Stream.concat(current.introduced().stream().map(String::valueOf), Stream.of(mark))
            .sorted()
            .distinct()
            .<Object>map(text -> text)
            .toList();
    Baseline marked = new Baseline(current.inputs(), current.parts(), marks, false);
    return new RestartInputs(inputs, digester, marked, paused, new Replaced(mark, earlier));
  }

  /** These inputs, with the missing ones of these names as a stored annotation has them. */
  public RestartInputs keeping(Set<String> missing, @Nullable String stored) {
    Baseline before = missing.isEmpty() ? null : Baseline.parse(stored);
    if (before == null) {
      return this;
    }
    Map<String, Object> digests = new TreeMap<>(before.inputs());
    digests.keySet().retainAll(missing);
    digests.putAll(current.inputs());
    return new RestartInputs(
        inputs,
        digester,
        new Baseline(digests, current.parts(), current.introduced(), false),
        paused,
        replaced);
  }

  /**
   * A well-formed annotation that was made from other inputs, in the terms of these. One of these
   * counts as changed if the annotation has another digest under its name. So does one that the
   * annotation does not show, if it was written since and may be the cause of a digest that nothing
   * explains.
   *
   * @param files what the sources hold, with the keys that do not count
   */
  public String renaming(
      String stored,
      Map<String, EarlierFiles> files,
      Predicate<String> writtenSince,
      boolean mixed) {
    Baseline before = requireNonNull(Baseline.parse(stored));
    boolean unexplained =
        before.inputs().entrySet().stream()
            .filter(old -> !inputs.containsKey(old.getKey()))
            .anyMatch(
                old ->
                    inputs.keySet().stream()
                        .noneMatch(name -> explains(name, files, old.getValue())));
    Map<String, Object> digests = new TreeMap<>(current.inputs());
    for (String name : inputs.keySet()) {
      Object old = before.inputs().get(name);
      if (old != null && !explains(name, files, old)) {
        digests.put(name, old);
      } else if (unexplained
          && writtenSince.test(name)
          && before.inputs().values().stream().noneMatch(digest -> explains(name, files, digest))) {
        digests.put(name, UNKNOWN);
      }
    }
    return new Baseline(digests, current.parts(), current.introduced(), mixed || before.mixed())
        .format();
  }

  /** Whether the digest is that of the input, or of all of its object, or of our keys in either. */
  private boolean explains(String name, Map<String, EarlierFiles> files, Object digest) {
    Input input = requireNonNull(inputs.get(name));
    if (!(files.get(name) instanceof EarlierFiles.Known known)) {
      return isDigest(digest, input.digest);
    }
    return Stream.of(input.files, known.files())
        .anyMatch(
            all -> {
              Map<String, Object> ours = new HashMap<>(all);
              ours.keySet().removeAll(known.foreign());
              return isDigest(digest, Input.digestOfFiles(all))
                  || isDigest(digest, Input.digestOfFiles(ours));
            });
  }

  /** The introduced names in a stored annotation. */
  public static List<Object> introducedIn(@Nullable String stored) {
    Baseline before = Baseline.parse(stored);
    return before == null ? List.of() : before.introduced();
  }

  /** The value of the restart-hash annotation. */
  public String value() {
    return value;
  }

  /**
   * The restart-hash annotation for a template that has this one, and is about to change. A suffix
   * makes it differ where the inputs alone do not. It also rises after a mixed baseline, and never
   * falls, so that no later template takes the doubtful pods for its own.
   *
   * @param assessment that of the workload
   */
  public String valueAfter(@Nullable String hash, Assessment assessment) {
    String stored = requireNonNullElse(hash, "");
    Matcher suffix = SUFFIX.matcher(stored);
    Baseline before = Baseline.parse(assessment.unrolled());
    boolean rises =
        !assessment.reasons().isEmpty()
            && (stored.startsWith(value) || (before != null && before.mixed()));
    int number = (suffix.find() ? Integer.parseInt(suffix.group(1)) : 0) + (rises ? 1 : 0);
    return number == 0 ? value : value + "." + number;
  }

  /** The ConfigMaps and Secrets among the inputs, by the input's name. */
  public Map<String, Source> sources() {
    Map<String, Source> sources = new TreeMap<>();
    inputs.forEach(
        (name, input) -> {
          if (input.source != null) {
            sources.put(name, input.source);
          }
        });
    return sources;
  }

  /** The names of those {@link #sources} that a stored annotation has a digest for. */
  public Set<String> sourcesIn(@Nullable String stored) {
    Baseline before = annotation.equals(stored) ? current : Baseline.parse(stored);
    Set<String> names = sources().keySet();
    names.retainAll(before == null ? Set.of() : before.inputs().keySet());
    return names;
  }

  /** Whether a source has these digests, with empty text for none, in the keys that count. */
  public boolean hasFiles(String name, Map<String, Object> digests) {
    Input input = requireNonNull(inputs.get(name));
    return digests.entrySet().stream()
        .filter(file -> requireNonNull(input.source).keys().test(file.getKey()))
        .allMatch(file -> file.getValue().equals(input.files.getOrDefault(file.getKey(), "")));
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

  /** Whether a stored restart-inputs annotation can be read. */
  public static boolean isWellFormed(@Nullable String stored) {
    return Baseline.parse(stored) != null;
  }

  /**
   * Compares with what a workload or pod has stored.
   *
   * @param stored its restart-inputs annotation
   * @param hash the restart-hash annotation of its pods
   * @param leftovers labels and annotations of its pods that templates no longer inherit
   * @param earlier for an adoption, what the sources held; one that is left out counts as unchanged
   */
  public Assessment assess(
      @Nullable String stored,
      @Nullable String hash,
      Map<String, Map<String, Object>> leftovers,
      Map<String, EarlierFiles> earlier) {
    if (annotation.equals(stored)) {
      return new Assessment(List.of(), annotation);
    }
    Baseline before = isAdoption(stored, hash) ? reconstruct(earlier) : Baseline.parse(stored);
    if (before != null) {
      List<String> reasons = reasons(before, leftovers);
      Assessment assessment =
          new Assessment(reasons, reasons.isEmpty() ? annotation : excusing(before).format());
      return before.mixed() ? mixed(assessment) : assessment;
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

  /** The assessment, where some pods may have read other inputs than the baseline says. */
  public Assessment mixed(Assessment assessment) {
    Baseline before = requireNonNullElse(Baseline.parse(assessment.unrolled()), current);
    return new Assessment(
        assessment.reasons().isEmpty() ? List.of(MIXED) : assessment.reasons(),
        new Baseline(before.inputs(), before.parts(), before.introduced(), true).format());
  }

  /**
   * The baseline with the introduced inputs let in or out. That cannot wait for a roll, or a change
   * to such an input would be excused too.
   */
  private Baseline excusing(Baseline before) {
    Map<String, Object> digests = new TreeMap<>(before.inputs());
    Set<Object> used = new TreeSet<>(Comparator.comparing(String::valueOf));
    used.addAll(before.introduced());
    for (Object mark : current.introduced()) {
      if (used.add(mark)) {
        digests.compute(
            mark.toString(),
            (name, old) ->
                old != null && inputs.containsKey(name) ? old : current.inputs().get(name));
      }
    }
    return new Baseline(digests, before.parts(), List.copyOf(used), before.mixed());
  }

  private boolean matches(String hash) {
    Map<String, Object> earlier = new TreeMap<>(current.inputs());
    current.introduced().forEach(earlier::remove);
    return hash.startsWith(value)
        || hash.startsWith(valueOf(earlier))
        || (replaced != null && replaced.inputs().matches(hash));
  }

  private Baseline reconstruct(Map<String, EarlierFiles> earlier) {
    Map<String, Object> digests = new TreeMap<>(current.inputs());
    earlier.forEach(
        (name, files) -> {
          if (!current.introduced().contains(name)) {
            digests.compute(
                name, (unused, now) -> digestOf(requireNonNull(inputs.get(name)), files));
          }
        });
    return new Baseline(digests, current.parts(), current.introduced(), false);
  }

  private @Nullable String digestOf(Input input, EarlierFiles earlier) {
    if (!(earlier instanceof EarlierFiles.Known known)) {
      return earlier instanceof EarlierFiles.Absent ? null : UNKNOWN;
    }
    Map<String, Object> files = new HashMap<>(known.files());
    files.keySet().removeIf(key -> known.foreign().contains(key) && !input.files.containsKey(key));
    return digester.conceal(Input.ofFiles(requireNonNull(input.source), files).digest);
  }

  private List<String> reasons(Baseline before, Map<String, Map<String, Object>> leftovers) {
    if (replaced != null
        && !before.introduced().contains(replaced.mark())
        && replaced.inputs().reasons(before, leftovers).isEmpty()) {
      return List.of();
    }
    List<String> reasons = new ArrayList<>();
    for (String name : Trees.keys(current.inputs(), before.inputs())) {
      Input input = inputs.get(name);
      Object old = before.inputs().get(name);
      boolean free = current.introduced().contains(name) && !before.introduced().contains(name);
      if (input == null || old == null) {
        if (!free && !Objects.equals(old, current.inputs().get(name))) {
          reasons.add(
              input == null
                  ? "input " + Text.value(name) + " was removed"
                  : input.label + " was added");
        }
      } else if (!isDigest(old, input.digest) && !isDigest(old, input.digestWith(leftovers))) {
        reasons.add(input.label + " changed" + changedParts(name, before));
      }
    }
    return reasons;
  }

  private boolean isDigest(Object stored, byte[] digest) {
    return stored.equals(digester.conceal(digest)) || stored.equals(Digester.PLAIN.conceal(digest));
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
