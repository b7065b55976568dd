package dev.hygiene.core.internal.stored;

import java.util.Map;
import java.util.function.Predicate;

/**
 * The SHA-256 of each value of one ConfigMap or Secret. All the workloads that read the object
 * share it. Immutable.
 */
public final class DataDigests {
  private final Source source;
  private final Map<String, Object> files;
  private final byte[] ofAll;

  /**
   * Digests an object's data.
   *
   * @param source names the object; its keys are ignored
   * @throws IllegalArgumentException naming the field, if a value should be base64 and is not
   */
  public DataDigests(Source source, Map<String, Object> object) {
    this.source = source;
    this.files = Source.files(source.kind(), object);
    this.ofAll = Input.digestOfFiles(files);
  }

  /** Whether the object has this key. */
  public boolean has(String key) {
    return files.containsKey(key);
  }

  /**
   * The input that consists of the chosen keys.
   *
   * @param format1Keys the keys that format 1 hashed: the chosen ones, and any that a subPath hides
   */
  public Input choose(Predicate<String> keys, Predicate<String> format1Keys) {
    Map<String, Object> chosen = Input.chosen(files, keys);
    return Input.ofFiles(
        source.withKeys(keys),
        chosen,
        digestOf(chosen),
        digestOf(Input.chosen(files, format1Keys)));
  }

  private byte[] digestOf(Map<String, Object> chosen) {
    return chosen.size() == files.size() ? ofAll : Input.digestOfFiles(chosen);
  }
}
