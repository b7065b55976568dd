package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.ObjectNames;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gives the keys of a Secret or ConfigMap new values. An operator may parse them, and so does the
 * server for some types of Secret, so each changes in a way that is likely to keep it valid.
 */
final class Rotation {
  private static final Map<String, String> OPPOSITES = Map.of("true", "false", "false", "true");

  private Rotation() {}

  /** Changes these keys of the manifest, or all of them if none is given. */
  static void rotate(Map<String, Object> manifest, List<String> keys) {
    boolean secret = "Secret".equals(manifest.get("kind"));
    Map<String, Object> plain = Trees.map(manifest.get(secret ? "stringData" : "data"));
    Map<String, Object> encoded = Trees.map(manifest.get(secret ? "data" : "binaryData"));
    Set<String> present = new TreeSet<>(Trees.keys(plain, encoded));
    if (!(secret || "ConfigMap".equals(manifest.get("kind")))
        || present.isEmpty()
        || !present.containsAll(keys)) {
      throw new IllegalArgumentException(
          "%s cannot be rotated. Name a Secret or ConfigMap with data, and keys that it has: %s."
              .formatted(ObjectNames.of(manifest), present));
    }
    for (String key : keys.isEmpty() ? present : keys) {
      if (plain.containsKey(key)) {
        plain.put(key, next(String.valueOf(plain.get(key))));
      } else {
        byte[] bytes = Base64.getMimeDecoder().decode(String.valueOf(encoded.get(key)));
        String rotated = next(new String(bytes, ISO_8859_1));
        encoded.put(key, Base64.getEncoder().encodeToString(rotated.getBytes(ISO_8859_1)));
      }
    }
  }

  /**
   * A certificate, JSON or any other file gains a line break. A number or a password keeps its
   * length, and a hexadecimal key stays hexadecimal, as its last character moves on by one.
   */
  static String next(String value) {
    if (OPPOSITES.containsKey(value)) {
      return OPPOSITES.get(value);
    } else if (!value.matches("[!-~]*[0-9A-Za-z]")) {
      return value + "\n";
    }
    char last = value.charAt(value.length() - 1);
    int wrap = "9fzFZ".indexOf(last);
    return value.substring(0, value.length() - 1)
        + (wrap < 0 ? (char) (last + 1) : "1agAG".charAt(wrap));
  }
}
