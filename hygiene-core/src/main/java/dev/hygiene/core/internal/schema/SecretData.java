package dev.hygiene.core.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A Secret's write-only {@code stringData}, which the server stores as {@code data}. */
public final class SecretData {
  private static final String STRING_DATA = "stringData";

  private SecretData() {}

  /** Whether objects of this kind are Secrets. */
  public static boolean isSecret(@Nullable Object apiVersion, @Nullable Object kind) {
    return "Secret".equals(kind) && "v1".equals(apiVersion);
  }

  /**
   * Moves stringData into data, in place. If we sent it as stringData, we would not own the key in
   * data, and the server would never remove it.
   */
  public static void fold(Map<String, Object> secret) {
    if (!secret.containsKey(STRING_DATA)) {
      return;
    }
    Map<String, Object> texts = Trees.map(secret.get(STRING_DATA));
    // Whatever is not text stays where it is, for the server to refuse.
    if (texts.values().stream().allMatch(text -> text == null || text instanceof String)) {
      texts.forEach(
          (key, text) ->
              Trees.open(secret, "data")
                  .put(
                      key,
                      Base64.getEncoder()
                          .encodeToString(Objects.toString(text, "").getBytes(UTF_8))));
      secret.computeIfPresent(STRING_DATA, (name, value) -> value instanceof Map ? null : value);
      secret.remove(STRING_DATA, null);
    }
  }

  /** The path or pattern with a leading {@code stringData} replaced by {@code data}. */
  public static Path fold(Path path) {
    if (path.size() <= 1) {
      return path.name().equals(STRING_DATA) ? Path.of("data") : path;
    }
    return fold(path.parent()).child(path.steps().get(path.size() - 1));
  }

  /** The entry with every key that it owns in stringData moved to data. */
  public static ManagedEntry fold(ManagedEntry entry) {
    if (entry.fields() == null || entry.fields().field(STRING_DATA) == null) {
      return entry;
    }
    return entry.owning(
        entry.paths().stream()
            .filter(path -> !path.equals(Path.of(STRING_DATA)))
            .map(SecretData::fold)
            .toList());
  }
}
