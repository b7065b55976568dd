package dev.hygiene.fabric8.internal.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.stored.Inventory;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.hash.RestartTrees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calls and settings of one system outside the cluster.
 *
 * @param maxAge after how long a record is put again; null for never
 * @param secret keys the digests of all values; empty if the author has given no key
 */
public record Provider(
    String name,
    BiConsumer<String, Object> put,
    Consumer<String> remove,
    @Nullable Duration maxAge,
    String secret) {
  /**
   * An object's annotations may have 256 KiB in all, and the old records are listed beside the new
   * ones for a moment.
   */
  private static final int MAX_CHARACTERS = 100 * 1024;

  /** What an item of the inventory takes besides the system's name and the key. */
  private static final int CHARACTERS_EACH = 56;

  /**
   * The digest of each value, by its key.
   *
   * @throws IllegalArgumentException if the records cannot be noted on an owner, or a digest would
   *     give a password away
   */
  public Map<String, String> digestsOf(ObjectRef owner, Map<String, Object> records) {
    Map<String, String> digests = new HashMap<>();
    long size = 0;
    for (var record : records.entrySet()) {
      String key = record.getKey();
      if (key == null || key.isEmpty() || record.getValue() == null) {
        throw new IllegalArgumentException(
            "%s: the record %s of %s has no key or no value. Leave it out."
                .formatted(owner, Text.value(key), name));
      }
      size += CHARACTERS_EACH + name.length() + OwnerRecord.encode(key).length();
      if (size > MAX_CHARACTERS) {
        throw new IllegalArgumentException(
            "%s: its %d records of %s would take more than 100 KiB of its annotations. Split them among several owners."
                .formatted(owner, records.size(), name));
      }
      try {
        digests.put(key, digestOf(key, record.getValue()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "%s: the record %s of %s: %s".formatted(owner, Text.value(key), name, e.getMessage()),
            e);
      }
    }
    return digests;
  }

  private String digestOf(String key, Object value) {
    Set<String> secretUids = new TreeSet<>();
    Object tree =
        RestartTrees.withEveryProperty(
            value,
            (model, ofModel) ->
                model instanceof HasMetadata object
                    ? contentOf(object, ofModel, secretUids)
                    : ofModel);
    String hmacKey = secret.isEmpty() ? String.join(",", secretUids) : secret;
    if (hmacKey.isEmpty() && Masks.of(List.of()).hideAnyOf(Map.of("record", tree))) {
      throw new IllegalArgumentException(
          "its value seems to hold a credential, which anyone who reads the owner could guess from its digest. Put the stored Secret into the value in place of its content, or call ExternalSystem.key.");
    }
    return Inventory.digestOf(name, key, tree, hmacKey.getBytes(UTF_8));
  }

  /** An object without its metadata and status, which change without a change of meaning. */
  private Object contentOf(HasMetadata object, Object tree, Set<String> secretUids) {
    if (SecretData.isSecret(object.getApiVersion(), object.getKind()) && secret.isEmpty()) {
      String uid = object.getMetadata() == null ? null : object.getMetadata().getUid();
      if (uid == null) {
        throw new IllegalArgumentException(
            "it holds a Secret without a uid to key its digest. Pass the Secret as it is stored, or call ExternalSystem.key.");
      }
      secretUids.add(uid);
    }
    Trees.map(tree).remove("status");
    Trees.map(Trees.get(tree, "metadata")).keySet().retainAll(Set.of("name", "namespace"));
    return tree;
  }

  @Override
  public String toString() {
    return name;
  }
}
