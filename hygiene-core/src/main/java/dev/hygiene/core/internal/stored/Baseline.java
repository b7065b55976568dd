package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The content of the restart-inputs annotation, which says what the running pods were started with.
 * docs/internals/restart-format.md specifies it.
 *
 * <ul>
 *   <li>Release 0.1 first stored version 1. Fixtures: {@code 0.1.0/hash-by-hand} and {@code
 *       0.1.0/adopted}.
 *   <li>Release 0.2 added {@code mixed}, and the marks {@code replacing NAME} and {@code
 *       applyChildren}. Fixtures: {@code mixed-mark}, {@code replacing-mark} and {@code children},
 *       of 0.2.0 and 0.3.0.
 *   <li>Release 0.3 first stored version 2, and the {@link BaselineNotes}. Fixtures of version 2:
 *       {@code 0.3.0/hash-by-hand} and {@code 0.3.0/children}.
 * </ul>
 *
 * @param inputs the digest of each input, by name
 * @param parts for each input that is a pod template, a short digest of each of its fields, by path
 * @param introduced the inputs that have already been allowed to appear or disappear once without a
 *     roll, and the marks
 * @param mixed whether some pods may have started with other inputs than these
 */
record Baseline(
    Map<String, Object> inputs, Map<String, Object> parts, List<Object> introduced, boolean mixed) {
  private static final Pattern DIGEST = Pattern.compile("([0-9a-f]{16}\\.)?[0-9a-f]{64}");

  /** Reads an annotation of any version up to this release's; null if it is anything else. */
  static @Nullable Baseline parse(@Nullable String stored) {
    Map<String, Object> json = jsonIn(stored);
    Map<String, Object> inputs = Trees.map(json.get("inputs"));
    boolean valid =
        json.get("inputs") instanceof Map
            && inputs.values().stream()
                .allMatch(digest -> DIGEST.matcher(String.valueOf(digest)).matches());
    return valid
        ? new Baseline(
            inputs,
            Trees.map(json.get("parts")),
            Trees.list(json.get("introduced")),
            Boolean.TRUE.equals(json.get("mixed")))
        : null;
  }

  String format() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("parts", new TreeMap<>(parts));
    json.put("introduced", introduced);
    json.values().removeIf(Trees::isEmpty);
    if (mixed) {
      json.put("mixed", true);
    }
    json.put("inputs", new TreeMap<>(inputs));
    return RestartFormat.prefixFor(inputs) + Json.write(new TreeMap<>(json));
  }

  /** The JSON object that follows the annotation's version prefix; empty if it cannot be read. */
  static Map<String, Object> jsonIn(@Nullable String stored) {
    if (stored == null || RestartFormat.versionOf(stored) == 0 || RestartFormat.isNewer(stored)) {
      return Map.of();
    }
    try {
      return Trees.map(Json.read(stored.substring(stored.indexOf(':') + 1)));
    } catch (IllegalArgumentException malformed) {
      return Map.of();
    }
  }

  Baseline with(Map<String, Object> digests) {
    return new Baseline(digests, parts, introduced, mixed);
  }

  /** The restart hash of these digests, without a counter. */
  static String hashOf(Map<String, Object> digests) {
    return RestartFormat.prefixFor(digests) + Digester.PLAIN.digest(digests);
  }
}
