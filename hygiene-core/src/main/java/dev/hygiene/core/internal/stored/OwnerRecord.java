package dev.hygiene.core.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Path;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * An annotation on an owner that holds a set of items, as {@code v1:} and the sorted items
 * separated by commas. docs/internals/stored-formats.md specifies the records. A GitOps tool may
 * remove one or restore an old value, so each is only a hint.
 *
 * <p>Release 0.2 first stored version 1 of the record of kinds. Fixtures: {@code children}, of
 * 0.2.0 and 0.3.0. Release 0.3 added the record of Jobs. Fixture: {@code 0.3.0/finished-job}.
 */
public record OwnerRecord(String key) {
  static final String KINDS = "hygiene.dev/children-";
  static final String JOBS = "hygiene.dev/jobs-";
  static final String CONDITIONS = "hygiene.dev/conditions-";
  private static final String FORMAT = "v1:";

  /** The manager names that the server gives to fields whose real writer it does not know. */
  private static final Set<String> ANONYMOUS = Set.of("before-first-apply", "ancient-changes");

  /** The record of the {@link Location}s in which a manager has children. */
  public static OwnerRecord ofKinds(String manager) {
    return new OwnerRecord(Encoding.annotationOf(KINDS, manager).name());
  }

  /** The record of the {@link JobRun}s in one set of children. */
  public static OwnerRecord ofJobs(ChildLabels labels) {
    return new OwnerRecord(
        labels.managerKey().replace(ChildLabels.PREFIX, JOBS) + "-" + labels.set());
  }

  /** The record of the {@link ConditionTypes} in a list that a manager shares with others. */
  public static OwnerRecord ofConditions(String manager) {
    return new OwnerRecord(Encoding.annotationOf(CONDITIONS, manager).name());
  }

  /** A user's text as part of an item. It is encoded as in a URL, so it holds no separator. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  /**
   * The text that {@link #encode} was given. A part that a user has garbled is returned as it is.
   */
  public static String decode(String part) {
    try {
      return URLDecoder.decode(part, UTF_8);
    } catch (IllegalArgumentException garbled) {
      return part;
    }
  }

  /** The items in an annotation's value; none if it is of another format. */
  public static Set<String> parse(@Nullable Object stored) {
    return stored instanceof String text && text.startsWith(FORMAT)
        ? new TreeSet<>(List.of(text.substring(FORMAT.length()).split(",", -1)))
        : new TreeSet<>();
  }

  /** The value for these items; null for none. */
  public static @Nullable String format(Set<String> items) {
    return items.isEmpty() ? null : FORMAT + String.join(",", new TreeSet<>(items));
  }

  /**
   * Another field manager that owns this annotation; null if there is none. That happens when an
   * export of the owner is committed to Git. The GitOps tool would undo each of our updates, so we
   * send none.
   */
  public @Nullable String otherWriter(Copy owner, String manager) {
    Path path = Path.of("metadata", "annotations", key);
    return owner.managedFields().stream()
        .filter(entry -> !entry.manager().equals(manager) && !ANONYMOUS.contains(entry.manager()))
        .filter(entry -> entry.owns(path))
        .map(ManagedEntry::manager)
        .findFirst()
        .orElse(null);
  }
}
