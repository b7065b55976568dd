package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a stored object, which may be outdated or incomplete. It converts only the parts that
 * are asked for. Its trees share parts with the caller's object and must never be edited. A string
 * that the copy lacks is returned as empty.
 */
public interface Copy {
  /**
   * Stands for a resourceVersion that is missing or not a number. It matches no version, and is
   * neither older nor newer than any.
   */
  long NO_VERSION = -1;

  String apiVersion();

  String uid();

  String resourceVersion();

  /** The resourceVersion as a number, or {@link #NO_VERSION}. */
  default long version() {
    return versionOf(resourceVersion());
  }

  /** Parses a resourceVersion, or returns {@link #NO_VERSION}. */
  static long versionOf(String resourceVersion) {
    try {
      return resourceVersion.isEmpty() ? NO_VERSION : Long.parseLong(resourceVersion);
    } catch (NumberFormatException opaque) {
      return NO_VERSION;
    }
  }

  /** In the server's RFC 3339 form, so timestamps can be compared as strings. */
  String creationTimestamp();

  /** The generation, or 0 for a kind that has none. */
  long generation();

  /** Whether it has a deletionTimestamp. */
  boolean isDeleting();

  List<ManagedEntry> managedFields();

  /** Labels, annotations, finalizers and owner references. */
  Map<String, Object> metadata();

  /**
   * Everything that writers can set. That excludes apiVersion, kind, name, namespace, and the
   * metadata that the server maintains.
   */
  Map<String, Object> content(boolean withStatus);

  /**
   * Like {@link #content(boolean)}, but it may reuse the subtrees of {@code like} that are equal,
   * which saves building and comparing them. Nobody may edit {@code like} afterwards.
   */
  default Map<String, Object> content(boolean withStatus, Map<String, Object> like) {
    return content(withStatus);
  }

  /**
   * The value at a path of fields, status included; null if there is none. It may answer without
   * converting the object, so only a scalar is sure to be as in {@link #content}.
   */
  default @Nullable Object peek(Path path) {
    return path.valueIn(content(true));
  }
}
