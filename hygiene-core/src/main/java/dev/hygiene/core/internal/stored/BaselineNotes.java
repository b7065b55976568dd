package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * State that is stored in the baseline beside the digests, so that it survives a restart of the
 * operator. docs/internals/restart-format.md specifies it. A note that cannot be read counts as
 * absent.
 *
 * <p>Release 0.3 first stored notes. The fixtures {@code 0.3.0/paused-roll} and {@code
 * 0.3.0/mixed-mark} pin {@code wait}; none pins the other notes.
 *
 * @param hash the restart hash that the template should have, or empty text for none, so that a
 *     rollback is noticed; null where managedFields are enough for that
 * @param oldPods whether pods of an earlier template may be left, in a kind that never replaces
 *     them
 */
public record BaselineNotes(
    @Nullable String hash, @Nullable Wait waiting, @Nullable Streak streak, boolean oldPods) {
  public static final BaselineNotes NONE = new BaselineNotes(null, null, null, false);

  private static final String KEY = "notes";

  /**
   * Recorded while a roll waits.
   *
   * @param since for each input, when it began to differ from the baseline
   * @param inputs a short digest of the inputs as they were last seen
   * @param at an epoch second by which the server had stored those inputs
   * @param template a short digest of the pod template when the wait began. {@code replicas} and
   *     {@code generation} are from that time too
   */
  public record Wait(
      Map<String, WriteTime> since,
      String inputs,
      long at,
      String template,
      long replicas,
      long generation) {}

  /**
   * Counts rolls in quick succession that others have caused by editing the same inputs.
   *
   * @param cause a short digest of those inputs' names
   * @param at the epoch second of the last roll
   */
  public record Streak(String cause, long rolls, long at) {}

  /** Reads the notes of a restart-inputs annotation. */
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
            (name, time) ->
                since.put(name, new WriteTime(number(time, "second"), number(time, "version"))));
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

  /** The baseline with these notes added. A missing or malformed baseline is returned as it is. */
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
          (name, time) ->
              since.put(
                  name, new TreeMap<>(Map.of("second", time.second(), "version", time.version()))));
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
