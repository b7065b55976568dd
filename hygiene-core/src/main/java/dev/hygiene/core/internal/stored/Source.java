package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Sha256;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The ConfigMap or Secret that an input was read from.
 *
 * @param object its name, with an empty namespace if it is in the workload's
 * @param uid empty if the caller gave the object as desired, and not as stored
 * @param keys which of its keys are hashed
 */
public record Source(ObjectRef object, String uid, Predicate<String> keys) {
  /** ConfigMap or Secret. */
  public String kind() {
    return object.kind();
  }

  /** Empty if the caller's object has no name. */
  public String name() {
    return object.name();
  }

  public boolean isSecret() {
    return kind().equals("Secret");
  }

  Source withKeys(Predicate<String> chosen) {
    return new Source(object, uid, chosen);
  }

  Source withUid(String found) {
    return new Source(object, found, keys);
  }

  @Override
  public String toString() {
    return kind() + " " + name();
  }

  /** The object, for a workload in this namespace. */
  public ObjectRef ref(String workloadNamespace) {
    return object.orIn(workloadNamespace);
  }

  /**
   * The SHA-256 of each value of a ConfigMap or Secret, by key. The bytes are hashed, so it makes
   * no difference whether a value is given as text or as base64. This package calls such a map
   * "files".
   *
   * @throws IllegalArgumentException naming the field, if a value should be base64 and is not
   */
  public static Map<String, Object> files(Object kind, Map<String, Object> object) {
    boolean secret = kind.equals("Secret");
    Map<String, Object> files = new HashMap<>();
    read(object, secret ? "data" : "binaryData", true, files);
    read(object, secret ? "stringData" : "data", false, files);
    return files;
  }

  // The base64 decoder's own message shows a character of the secret, so it is not passed on.
  @SuppressWarnings("UnusedException")
  private static void read(
      Map<String, Object> object, String field, boolean base64, Map<String, Object> files) {
    for (var entry : Trees.map(object.get(field)).entrySet()) {
      String text = Objects.toString(entry.getValue(), "");
      try {
        files.put(entry.getKey(), base64 ? Sha256.ofBase64(text) : Sha256.ofText(text));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            Path.of(field, entry.getKey()) + " is not base64. Encode it, or give it as text.");
      }
    }
  }
}
