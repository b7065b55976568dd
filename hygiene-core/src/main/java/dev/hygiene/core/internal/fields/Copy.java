package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.Map;

/**
 * A stored object as some caller holds it, so perhaps old or incomplete. It converts only what is
 * asked for. Its trees share parts with the caller's object and must never be edited. Text that the
 * copy lacks is empty.
 */
public interface Copy {
  /** Equals no other version, and cannot be ordered. */
  long NO_VERSION = -1;

  /** The version of the API that the copy is written in. */
  String apiVersion();

  /** Tells this object from earlier and later ones of its name. */
  String uid();

  /** As the server wrote it. */
  String resourceVersion();

  /** The resourceVersion as a number; {@link #NO_VERSION} if it is missing or no number. */
  default long version() {
    return versionOf(resourceVersion());
  }

  /** The same for any resourceVersion. */
  static long versionOf(String resourceVersion) {
    try {
      return resourceVersion.isEmpty() ? NO_VERSION : Long.parseLong(resourceVersion);
    } catch (NumberFormatException opaque) {
      return NO_VERSION;
    }
  }

  /** As the server wrote it, so it sorts as text. */
  String creationTimestamp();

  /** 0 for a kind that has none. */
  long generation();

  /** Whether deletion has begun. */
  boolean isDeleting();

  /** The entries of managedFields. */
  List<ManagedEntry> managedFields();

  /** Labels, annotations, finalizers and owner references. */
  Map<String, Object> metadata();

  /** All that writers can set: no identity, and none of the server's own metadata. */
  Map<String, Object> content(boolean withStatus);

  /**
   * The same. It may share fields with a tree that nobody edits, where they are equal, which saves
   * building and comparing them.
   */
  default Map<String, Object> content(boolean withStatus, Map<String, Object> like) {
    return content(withStatus);
  }

  /**
   * Whether the content has a value at this path of fields. It may answer without converting the
   * object.
   */
  default boolean has(Path path) {
    return path.valueIn(content(false)) != null;
  }
}
