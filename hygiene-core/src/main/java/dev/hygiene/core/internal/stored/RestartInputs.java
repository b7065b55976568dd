package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.FingerprintBuilder;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.RestartDecision;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All inputs of one restart hash, and how they compare with a stored baseline. Immutable.
 *
 * <p>{@link #annotation} is the baseline for pods that start now, and {@link #value} is the hash
 * for their template. {@link #assess} compares digests one input at a time, and accepts the forms
 * that earlier releases and {@linkplain #replacing replaced hashes} stored, so an upgrade rolls
 * nothing.
 *
 * <p>For example, a stored baseline has a digest for {@code config}. That ConfigMap has since
 * changed, and a new version of the operator has added the input {@code licence} and declared it as
 * introduced. The assessment has one reason, for the ConfigMap. If the roll must wait, the baseline
 * to store meanwhile keeps the old digest of {@code config}, so the roll stays due, and gains that
 * of {@code licence}, so a change to it is noticed from now on.
 */
public final class RestartInputs {
  private static final int PART_DIGITS = 8;
  private static final Pattern SUFFIX = Pattern.compile("\\.(\\d{1,9})$");

  /** Stored for an input whose earlier value is not known. It matches nothing, so the pods roll. */
  private static final String UNKNOWN = "0".repeat(64);

  /**
   * Marks a baseline whose digests cover the text of raw values. Format 1's digest, which is the
   * same for every text, is accepted only without it. Otherwise an edit could pass for an upgrade:
   * a raw value that equals its default is left out, and format 1 takes every other text for that
   * default too.
   */
  private static final String RAW_TEXT = "with raw text";

  private static final String MIXED = "some pods may have started while the inputs were different";

  private final Map<String, Input> inputs;
  private final Map<String, Source> sources = new TreeMap<>();
  private final DigestKeys keys;

  /** What the baseline lists as {@code introduced}: names of inputs, and marks. */
  private final Set<String> marks;

  /** The inputs that lack a required key. They get no digest, since no pod can start with them. */
  private final Set<String> unusable;

  private final Map<String, String> lacking;
  private final boolean paused;
  private final List<Replaced> replaced;

  // An idle pass needs only the fingerprint, so the rest is computed on first use. Threads that
  // race compute equal, immutable values.
  private @Nullable Fingerprint fingerprint;
  private @Nullable Baseline current;
  private @Nullable String annotation;

  /** An earlier way to compute the hash. It is accepted until the stored baseline has the mark. */
  private record Replaced(String mark, RestartInputs inputs) {}

  /**
   * How these inputs compare with the stored ones.
   *
   * @param reasons why pods should restart
   * @param baselineUntilRoll the annotation to store until they restart; null for none
   * @param changed the names of the inputs that differ
   * @param mixed whether some pods may have read other inputs than the annotation says
   */
  public record Assessment(
      List<String> reasons,
      @Nullable String baselineUntilRoll,
      Set<String> changed,
      boolean mixed) {}

  private RestartInputs(
      Map<String, Input> inputs,
      DigestKeys keys,
      Set<String> marks,
      Set<String> unusable,
      Map<String, String> lacking,
      boolean paused,
      List<Replaced> replaced) {
    this.inputs = inputs;
    this.keys = keys;
    this.marks = marks;
    this.unusable = unusable;
    this.lacking = lacking;
    this.paused = paused;
    this.replaced = replaced;
    inputs.forEach((name, input) -> sources.compute(name, (unused, none) -> input.source));
  }

  /**
   * Combines the inputs.
   *
   * @param lacking by an input's name, a description of the required object or key that is missing
   */
  public static RestartInputs of(
      Map<String, Input> inputs,
      Set<String> introduced,
      DigestKeys keys,
      Map<String, String> lacking,
      boolean paused) {
    Map<String, String> missing = new TreeMap<>(lacking);
    Set<String> marks = new TreeSet<>(introduced);
    if (inputs.values().stream().anyMatch(input -> input.withoutRawText != null)) {
      marks.add(RAW_TEXT);
    }
    return new RestartInputs(
        new TreeMap<>(inputs), keys, marks, missing.keySet(), missing, paused, List.of());
  }

  /**
   * Equal for two hashes that store the same baseline and wait for the same missing objects. It
   * ignores the pause and the replaced hashes.
   */
  public Fingerprint fingerprint() {
    Fingerprint known = fingerprint;
    if (known == null) {
      FingerprintBuilder builder = FingerprintBuilder.begin();
      inputs.forEach(
          (name, input) ->
              builder
                  .add(name)
                  .addTree(input.digest)
                  .add(input.source == null ? "" : input.source.uid()));
      for (Set<String> names : List.of(marks, unusable, lacking.keySet())) {
        builder.addTree(names.size());
        names.forEach(builder::add);
      }
      known = builder.addTree(keys.author().keyBytes()).build();
      fingerprint = known;
    }
    return known;
  }

  /** The baseline of pods that start with these inputs. */
  private Baseline current() {
    Baseline known = current;
    if (known == null) {
      Map<String, Object> digests = new TreeMap<>();
      Map<String, Object> parts = new TreeMap<>();
      inputs.forEach(
          (name, input) -> {
            if (!unusable.contains(name)) {
              digests.put(name, keys.toStored(input, input.digest));
            }
            if (!input.parts.isEmpty()) {
              parts.put(name, partsOf(input));
            }
          });
      known = new Baseline(digests, parts, List.copyOf(marks), false);
      current = known;
    }
    return known;
  }

  private Map<String, Object> partsOf(Input template) {
    Map<String, Object> parts = new TreeMap<>();
    template.parts.forEach(
        (path, digest) ->
            parts.put(path, keys.author().toStored(digest).substring(0, PART_DIGITS)));
    return parts;
  }

  /**
   * These inputs, where each Secret that was given without its uid has its digest keyed by that
   * uid.
   *
   * @param uidOf finds a Secret's uid; empty if it cannot
   */
  public RestartInputs keyedBy(Function<Source, String> uidOf) {
    Map<String, Input> found = new HashMap<>();
    sources()
        .forEach(
            (name, source) -> {
              String uid =
                  source.isSecret() && source.uid().isEmpty() && !keys.author().hasKey()
                      ? uidOf.apply(source)
                      : "";
              if (!uid.isEmpty()) {
                found.put(name, requireNonNull(inputs.get(name)).withUid(uid));
              }
            });
    return found.isEmpty() ? this : with(found);
  }

  /** These inputs, with those replaced that the operator's filter gives another digest. */
  public RestartInputs filtered(Map<String, Input> changed) {
    return changed.isEmpty() ? this : with(changed);
  }

  private RestartInputs with(Map<String, Input> changed) {
    Map<String, Input> all = new TreeMap<>(inputs);
    all.putAll(changed);
    return new RestartInputs(all, keys, marks, unusable, lacking, paused, replaced);
  }

  private Set<String> marksAnd(String mark) {
    Set<String> all = new TreeSet<>(marks);
    all.add(mark);
    return all;
  }

  /** These inputs, which also accept, once, a baseline that is up to date by the earlier ones. */
  public RestartInputs replacing(String name, RestartInputs earlier) {
    String mark = "replacing " + name;
    List<Replaced> all = new ArrayList<>(replaced);
    all.add(new Replaced(mark, earlier));
    return new RestartInputs(inputs, keys, marksAnd(mark), unusable, lacking, paused, all);
  }

  /**
   * These inputs, where a required object that is missing keeps its digest from the baseline. Its
   * absence is no reason to roll, since new pods could not start.
   */
  private RestartInputs withMissingFrom(Baseline before) {
    if (lacking.isEmpty()) {
      return this;
    }
    Map<String, Object> digests = new TreeMap<>(before.inputs());
    digests.keySet().retainAll(lacking.keySet());
    // An object that exists but lacks a required key has changed, and must show a pending roll.
    digests.replaceAll(
        (name, old) ->
            inputs.containsKey(name)
                ? keys.toStored(
                    requireNonNull(inputs.get(name)), requireNonNull(inputs.get(name)).digest)
                : old);
    digests.putAll(current().inputs());
    RestartInputs kept =
        new RestartInputs(inputs, keys, marks, Set.of(), Map.of(), paused, replaced);
    kept.current = current().with(digests);
    return kept;
  }

  /**
   * A well-formed baseline, corrected by what the containers' start times have shown.
   *
   * @param read the inputs whose present value every container has read
   * @param outdated the inputs of which some container has read an earlier value
   */
  public String corrected(String stored, Set<String> read, Set<String> outdated) {
    Baseline before = requireNonNull(Baseline.parse(stored));
    Map<String, Object> digests = new TreeMap<>(before.inputs());
    read.forEach(name -> digests.compute(name, (unused, old) -> current().inputs().get(name)));
    outdated.forEach(name -> digests.put(name, UNKNOWN));
    return before.with(digests).format();
  }

  /**
   * Converts a well-formed baseline that was made from differently named inputs to the names of
   * these. An input counts as up to date, with two exceptions that leave its roll due. The old
   * baseline has a digest under the same name that does not match it. Or the old baseline has a
   * digest that matches no present input, and this input matches no old digest and has been written
   * since.
   *
   * @param files what the ConfigMaps and Secrets hold, including the keys that are not hashed
   */
  public String convert(
      String stored,
      Map<String, EarlierFiles> files,
      Predicate<String> writtenSince,
      boolean mixed) {
    Baseline before = requireNonNull(Baseline.parse(stored));
    BiPredicate<String, Object> matches =
        (name, digest) -> matchesAnyForm(name, files, digest, before);
    boolean anyUnmatched =
        before.inputs().entrySet().stream()
            .filter(old -> !inputs.containsKey(old.getKey()))
            .anyMatch(
                old ->
                    inputs.keySet().stream().noneMatch(name -> matches.test(name, old.getValue())));
    Map<String, Object> digests = new TreeMap<>(withMissingFrom(before).current().inputs());
    for (String name : inputs.keySet()) {
      Object old = before.inputs().get(name);
      if (old != null && !matches.test(name, old)) {
        digests.put(name, old);
      } else if (anyUnmatched
          && writtenSince.test(name)
          && before.inputs().values().stream().noneMatch(digest -> matches.test(name, digest))) {
        digests.put(name, UNKNOWN);
      }
    }
    return new Baseline(digests, current().parts(), current().introduced(), mixed || before.mixed())
        .format();
  }

  /**
   * Whether an old digest matches the input in any form in which it may have been hashed: the
   * chosen keys or the whole object, each with or without the keys that other writers own.
   */
  private boolean matchesAnyForm(
      String name, Map<String, EarlierFiles> files, Object digest, Baseline before) {
    Input input = requireNonNull(inputs.get(name));
    if (!(files.get(name) instanceof EarlierFiles.Known known)) {
      return formsIn(before, input).anyMatch(form -> isDigestOf(form, digest));
    }
    return isDigestOf(input, digest)
        || Stream.of(input.files, known.files())
            .anyMatch(
                all -> {
                  Map<String, Object> ours = new HashMap<>(all);
                  ours.keySet().removeAll(known.foreign());
                  return keys.matches(digest, Input.digestOfFiles(all))
                      || keys.matches(digest, Input.digestOfFiles(ours));
                });
  }

  /** The value of the restart-hash annotation. */
  public String value() {
    return Baseline.hashOf(current().inputs());
  }

  /** The value as format 1 computed it. */
  public String format1Value() {
    return Baseline.hashOf(format1Digests());
  }

  private Map<String, Object> format1Digests() {
    Map<String, Object> digests = new TreeMap<>();
    inputs.forEach(
        (name, input) -> {
          byte[] digest = requireNonNullElse(input.withoutRawText, input).format1Digest;
          digests.put(name, keys.author().toStored(digest));
        });
    return digests;
  }

  /**
   * The next restart-hash annotation for a template that now has this one. The counter at its end
   * never falls, so no later template equals an earlier one whose pods may have read other inputs.
   *
   * @param raiseCounter whether the template must differ from all earlier ones
   */
  public String valueAfter(@Nullable String hash, boolean raiseCounter) {
    Matcher suffix = SUFFIX.matcher(requireNonNullElse(hash, ""));
    int number = (suffix.find() ? Integer.parseInt(suffix.group(1)) : 0) + (raiseCounter ? 1 : 0);
    return number == 0 ? value() : value() + "." + number;
  }

  /** The names of all inputs that exist. */
  public Set<String> names() {
    return inputs.keySet();
  }

  /** By an input's name, a description of the required object or key that is missing. */
  public Map<String, String> lacking() {
    return lacking;
  }

  /**
   * These inputs, except that a roll does not wait for the missing ones that the predicate accepts.
   */
  public RestartInputs notWaitingFor(Predicate<String> chosen) {
    if (lacking.isEmpty()) {
      return this;
    }
    Map<String, String> rest = new TreeMap<>(lacking);
    rest.keySet().removeIf(chosen);
    return new RestartInputs(inputs, keys, marks, unusable, rest, paused, replaced);
  }

  /**
   * Whether the input's stored digest is keyed by the uid of an earlier Secret that we have never
   * seen, so that it cannot be compared.
   */
  public boolean hasUnknownKey(String name, @Nullable String stored) {
    Baseline before = Baseline.parse(stored);
    return before != null && keys.lacksKeyOf(before.inputs().get(name));
  }

  /** Whether the input's digest in a stored baseline is that of these earlier values. */
  public boolean baselineHas(String name, @Nullable EarlierFiles files, @Nullable String stored) {
    Baseline before = Baseline.parse(stored);
    Object old = before == null ? null : before.inputs().get(name);
    return files instanceof EarlierFiles.Known known
        ? old != null && keys.matches(old, digestOf(requireNonNull(inputs.get(name)), known))
        : old == null;
  }

  /** Whether a ConfigMap or Secret with these values would have the input's digest. */
  public boolean matchesFiles(String name, EarlierFiles.Known files) {
    Input input = requireNonNull(inputs.get(name));
    return Arrays.equals(input.digest, digestOf(input, files));
  }

  /** The ConfigMaps and Secrets among the inputs, by the input's name. */
  public Map<String, Source> sources() {
    return Collections.unmodifiableMap(sources);
  }

  /** The names of those {@link #sources} that a stored annotation has a digest for. */
  public Set<String> sourcesIn(@Nullable String stored) {
    Baseline before = annotation().equals(stored) ? current() : Baseline.parse(stored);
    Set<String> names = new TreeSet<>(sources.keySet());
    names.retainAll(before == null ? Set.of() : before.inputs().keySet());
    return names;
  }

  /**
   * The hashed keys of a ConfigMap or Secret. If it was given as desired, keys that other writers
   * have added are not among them.
   */
  public Set<String> keysOf(String name) {
    return requireNonNull(inputs.get(name)).files.keySet();
  }

  /**
   * Whether a ConfigMap or Secret has these digests, ignoring keys that are not hashed. Empty text
   * stands for a key that does not exist.
   */
  public boolean hasFiles(String name, Map<String, Object> digests) {
    Input input = requireNonNull(inputs.get(name));
    return digests.entrySet().stream()
        .filter(file -> requireNonNull(input.source).keys().test(file.getKey()))
        .allMatch(file -> file.getValue().equals(input.files.getOrDefault(file.getKey(), "")));
  }

  /** The value of the restart-inputs annotation. */
  public String annotation() {
    String known = annotation;
    if (known == null) {
      known = current().format();
      annotation = known;
    }
    return known;
  }

  /** Why a roll must wait, for a pause or for a missing object or key; empty if it need not. */
  public String waitReason() {
    if (paused) {
      return RestartDecision.PAUSED;
    }
    return lacking.isEmpty()
        ? ""
        : "new pods could not start without " + Text.list(lacking.values(), ", ");
  }

  /**
   * Compares with what a workload or pod has stored.
   *
   * @param stored its restart-inputs annotation
   * @param hash the restart-hash annotation of its pods
   * @param retiredKeys the {@link RetiredTemplateKeys} of its pods, which a stored digest may
   *     include
   * @param earlier for an adoption, what the ConfigMaps and Secrets held when the pods started. One
   *     that is left out counts as unchanged
   */
  public Assessment assess(
      @Nullable String stored,
      @Nullable String hash,
      Map<String, Map<String, Object>> retiredKeys,
      Map<String, EarlierFiles> earlier) {
    if (annotation().equals(stored)) {
      return upToDate();
    }
    Baseline before =
        StoredBaseline.isAdoption(stored, hash) ? reconstruct(earlier) : Baseline.parse(stored);
    if (before != null) {
      return withMissingFrom(before).assess(before, retiredKeys);
    }
    if (hash != null && matches(hash)) {
      return upToDate();
    }
    String reason =
        stored == null
            ? "the restart hash changed"
            : "the annotation " + RestartFormat.INPUTS + " is malformed";
    return new Assessment(List.of(reason), stored, Set.of(), false);
  }

  private Assessment assess(Baseline before, Map<String, Map<String, Object>> retiredKeys) {
    Map<String, String> reasons = reasons(before, retiredKeys);
    Assessment assessment =
        reasons.isEmpty()
            ? upToDate()
            : new Assessment(
                List.copyOf(reasons.values()),
                withIntroduced(before).format(),
                reasons.keySet(),
                false);
    return before.mixed() ? mixed(assessment) : assessment;
  }

  /** The assessment where all pods have read these inputs. */
  public Assessment upToDate() {
    return new Assessment(List.of(), annotation(), Set.of(), false);
  }

  /**
   * The given assessment, marked to say that some pods may have read other inputs than the
   * baseline.
   */
  public Assessment mixed(Assessment assessment) {
    Baseline before = requireNonNullElse(Baseline.parse(assessment.baselineUntilRoll()), current());
    return new Assessment(
        assessment.reasons().isEmpty() ? List.of(MIXED) : assessment.reasons(),
        new Baseline(before.inputs(), before.parts(), before.introduced(), true).format(),
        assessment.changed(),
        true);
  }

  /**
   * The baseline with newly introduced inputs added, or removed if they are retired. This is stored
   * even while a roll waits, since a later change to such an input would otherwise be excused too.
   * For the same reason, a digest that lacks the text of raw values is replaced.
   */
  private Baseline withIntroduced(Baseline before) {
    Map<String, Object> digests = new TreeMap<>(before.inputs());
    inputs.forEach(
        (name, input) -> {
          Object old = digests.get(name);
          if (input.withoutRawText != null
              && old != null
              && formsIn(before, input).anyMatch(form -> isDigestOf(form, old))) {
            digests.put(name, keys.toStored(input, input.digest));
          }
        });
    Set<Object> used = new TreeSet<>(Comparator.comparing(String::valueOf));
    used.addAll(before.introduced());
    for (Object mark : current().introduced()) {
      if (used.add(mark)) {
        digests.compute(
            mark.toString(),
            (name, old) ->
                old != null && inputs.containsKey(name) ? old : current().inputs().get(name));
      }
    }
    return new Baseline(digests, before.parts(), List.copyOf(used), before.mixed());
  }

  /**
   * Whether a template's hash is that of these inputs, for a workload without a readable baseline.
   */
  private boolean matches(String hash) {
    for (Map<String, Object> digests : List.of(current().inputs(), format1Digests())) {
      Map<String, Object> earlier = new TreeMap<>(digests);
      current().introduced().forEach(earlier::remove);
      if (hash.startsWith(Baseline.hashOf(digests)) || hash.startsWith(Baseline.hashOf(earlier))) {
        return true;
      }
    }
    return replaced.stream().anyMatch(earlier -> earlier.inputs().matches(hash));
  }

  /** The baseline that an adopted workload would have had, given what its inputs held earlier. */
  private Baseline reconstruct(Map<String, EarlierFiles> earlier) {
    Map<String, Object> digests = new TreeMap<>(current().inputs());
    earlier.forEach(
        (name, files) -> {
          if (!current().introduced().contains(name)) {
            digests.compute(
                name, (unused, now) -> storedDigestOf(requireNonNull(inputs.get(name)), files));
          }
        });
    return new Baseline(digests, current().parts(), current().introduced(), false);
  }

  private @Nullable String storedDigestOf(Input input, EarlierFiles earlier) {
    if (earlier instanceof EarlierFiles.Known known) {
      return keys.toStored(input, digestOf(input, known));
    }
    return earlier instanceof EarlierFiles.Absent ? null : UNKNOWN;
  }

  private static byte[] digestOf(Input input, EarlierFiles.Known known) {
    Map<String, Object> files =
        new HashMap<>(Input.chosen(known.files(), requireNonNull(input.source).keys()));
    files.keySet().removeIf(key -> known.foreign().contains(key) && !input.files.containsKey(key));
    return Input.digestOfFiles(files);
  }

  /** Why each input that differs does so, by its name. */
  private Map<String, String> reasons(
      Baseline before, Map<String, Map<String, Object>> retiredKeys) {
    for (Replaced earlier : replaced) {
      if (!before.introduced().contains(earlier.mark())
          && earlier.inputs().reasons(before, retiredKeys).isEmpty()) {
        return Map.of();
      }
    }
    Map<String, String> reasons = new LinkedHashMap<>();
    for (String name : Trees.keys(current().inputs(), before.inputs())) {
      Input input = inputs.get(name);
      Object old = before.inputs().get(name);
      if (Objects.equals(old, current().inputs().get(name))) {
        continue;
      }
      if (input == null || old == null) {
        if (!current().introduced().contains(name) || before.introduced().contains(name)) {
          reasons.put(
              name,
              input == null
                  ? "input " + Text.value(name) + " was removed"
                  : input.label + " was added");
        }
      } else if (keys.lacksKeyOf(old)) {
        reasons.put(name, input.label + " was replaced");
      } else if (formsIn(before, input)
          .noneMatch(
              form -> isDigestOf(form, old) || keys.matches(old, form.digestWith(retiredKeys)))) {
        reasons.put(name, input.label + " changed" + changedParts(name, before));
      }
    }
    return reasons;
  }

  /** The forms of an input whose digest this baseline may hold. */
  private static Stream<Input> formsIn(Baseline before, Input input) {
    return input.withoutRawText == null || before.introduced().contains(RAW_TEXT)
        ? Stream.of(input)
        : Stream.of(input, input.withoutRawText);
  }

  private boolean isDigestOf(Input input, Object stored) {
    return keys.matches(stored, input.digest) || keys.matches(stored, input.format1Digest);
  }

  private String changedParts(String name, Baseline before) {
    Map<String, Object> old = Trees.map(before.parts().get(name));
    Map<String, Object> now = Trees.map(current().parts().get(name));
    List<String> paths =
        Trees.keys(now, old).stream()
            .filter(path -> !Objects.equals(old.get(path), now.get(path)))
            .toList();
    return old.isEmpty() || paths.isEmpty() ? "" : " at " + Text.list(paths, ", ");
  }
}
