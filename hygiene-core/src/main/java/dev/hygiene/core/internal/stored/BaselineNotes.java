package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a baseline says besides the digests, so that it outlives the operator.
 * docs/restart-format.md specifies it. A note that cannot be read is absent.
 *
 * @param hash the restart hash that the template is known to have, with empty text for none; null
 *     where managedFields tell who wrote it
 * @param oldPods whether pods of an earlier template may be left, in a kind that never replaces
 *     them
 */
public record BaselineNotes(
    @Nullable String hash, @Nullable Wait waiting, @Nullable Streak streak, boolean oldPods) {
  /** Those of most baselines. */
  public static final BaselineNotes NONE = new BaselineNotes(null, null, null, false);

  private static final String KEY = "notes";

  /**
   * The inputs differ from the baseline, and the roll waits.
   *
   * @param since for each input, when it began to differ
   * @param inputs a short digest of the inputs as they were last seen
   * @param at the second by which those were stored
   * @param template a short digest of the pod template when the wait began; the replicas and the
   *     generation are of that time too
   */
  public record Wait(
      Map<String, WriteTime> since,
      String inputs,
      long at,
      String template,
      long replicas,
      long generation) {}

  /**
   * Rolls in quick succession that others' edits of the same inputs have caused.
   *
   * @param cause a short digest of those inputs' names
   * @param at the second of the last roll
   */
  public record Streak(String cause, long rolls, long at) {}

  /** Those in a restart-inputs annotation. */
  public static BaselineNotes in(@Nullable String stored) {
    Map<String, Object> notes = Trees.map(jsonWithNotes(stored).get(KEY));
    if (notes.isEmpty()) {
      return NONE;
    }
    Object wait = notes.get("wait");
    Object streak = notes.get("streak");
    Map<String, WriteTime> since = new TreeMap<>();
    Trees.map(Trees.get(wait, "since"))
        .forEach(
            (name, moment) ->
                since.put(
                    name, new WriteTime(number(moment, "second"), number(moment, "version"))));
    return new BaselineNotes(
        notes.get("hash") instanceof String hash ? hash : null,
        wait == null
            ? null
            : new Wait(
                since,
                text(wait, "inputs"),
                number(wait, "at"),
                text(wait, "template"),
                number(wait, "replicas"),
                number(wait, "generation")),
        streak == null
            ? null
            : new Streak(text(streak, "cause"), number(streak, "rolls"), number(streak, "at")),
        Boolean.TRUE.equals(notes.get("oldPods")));
  }

  /** The annotation without its notes. */
  public static @Nullable String strip(@Nullable String stored) {
    Map<String, Object> json = jsonWithNotes(stored);
    return json.containsKey(KEY) ? format(requireNonNull(stored), json, Map.of()) : stored;
  }

  /** The annotation with these notes. One that is absent or malformed stays as it is. */
  public @Nullable String addTo(@Nullable String baseline) {
    if (equals(NONE) || baseline == null || Baseline.parse(baseline) == null) {
      return baseline;
    }
    Map<String, Object> notes = new TreeMap<>();
    if (hash != null) {
      notes.put("hash", hash);
    }
    if (waiting != null) {
      Map<String, Object> since = new TreeMap<>();
      waiting.since.forEach(
          (name, moment) ->
              since.put(
                  name,
                  new TreeMap<>(Map.of("second", moment.second(), "version", moment.version()))));
      notes.put(
          "wait",
          new TreeMap<>(
              Map.of(
                  "since",
                  since,
                  "inputs",
                  waiting.inputs,
                  "at",
                  waiting.at,
                  "template",
                  waiting.template,
                  "replicas",
                  waiting.replicas,
                  "generation",
                  waiting.generation)));
    }
    if (streak != null) {
      notes.put(
          "streak",
          new TreeMap<>(Map.of("cause", streak.cause, "rolls", streak.rolls, "at", streak.at)));
    }
    if (oldPods) {
      notes.put("oldPods", true);
    }
    return format(baseline, Baseline.jsonIn(baseline), notes);
  }

  private static Map<String, Object> jsonWithNotes(@Nullable String stored) {
    return stored != null && stored.contains("\"" + KEY + "\":{")
        ? Baseline.jsonIn(stored)
        : Map.of();
  }

  private static String format(
      String baseline, Map<String, Object> json, Map<String, Object> notes) {
    Map<String, Object> all = new TreeMap<>(json);
    all.compute(KEY, (key, old) -> notes.isEmpty() ? null : notes);
    return baseline.substring(0, baseline.indexOf(':') + 1) + Json.write(all);
  }

  private static long number(@Nullable Object note, String field) {
    return Trees.get(note, field) instanceof Number number ? number.longValue() : 0;
  }

  private static String text(Object note, String field) {
    return Objects.toString(Trees.get(note, field), "");
  }
}
