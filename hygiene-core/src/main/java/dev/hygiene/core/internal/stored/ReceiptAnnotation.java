package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.tree.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The format of a stored receipt, such as {@code v1:pods=DIGEST,rest=DIGEST}.
 * docs/internals/stored-formats.md specifies it.
 *
 * <p>Release 0.2 first stored version 1. Fixtures: {@code stored-receipt}, of 0.2.0 and 0.3.0.
 */
public final class ReceiptAnnotation {
  static final String PREFIX = "hygiene.dev/receipt-";

  private static final String VERSION = "v1:";
  private static final int DIGEST_BYTES = 16;

  /**
   * The fields that define an object's pods, and all others. Each has its own digest, so that an
   * edit outside the pod template does not invalidate the receipt for the template.
   */
  public enum Scope {
    PODS,
    REST;

    private String prefix() {
      return name().toLowerCase(Locale.ROOT) + "=";
    }

    /**
     * The part of a receipt which says that the server made the stored fields out of the desired
     * ones.
     */
    public String part(String uid, @Nullable Object desired, @Nullable Object stored) {
      return prefix() + Encoding.hex(Arrays.asList(uid, desired, stored), DIGEST_BYTES);
    }

    /** This scope's part of a receipt; null if it has none, or is of another version. */
    public @Nullable String partIn(String receipt) {
      String parts = receipt.startsWith(VERSION) ? receipt.substring(VERSION.length()) : "";
      return Stream.of(parts.split(",", -1))
          .filter(part -> part.startsWith(prefix()))
          .findFirst()
          .orElse(null);
    }
  }

  private ReceiptAnnotation() {}

  /** Where this manager keeps its receipt. */
  public static Path pathOf(String manager) {
    return Encoding.annotationOf(PREFIX, manager);
  }

  /** This manager's receipt among an object's annotations; null if there is none. */
  public static @Nullable String in(Map<String, ?> annotations, String manager) {
    // Few objects have a receipt, so the digest of the manager's name is seldom computed.
    for (String key : annotations.keySet()) {
      if (key.startsWith(PREFIX) && key.equals(pathOf(manager).name())) {
        return String.valueOf(annotations.get(key));
      }
    }
    return null;
  }

  /** The receipt with these parts; null for none. */
  public static @Nullable String format(List<String> parts) {
    return parts.isEmpty() ? null : VERSION + String.join(",", parts);
  }
}
