package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Moves entries of managedFields to another API version.
 *
 * <p>At every apply, the server converts the object to the version of each entry. So if an entry
 * still says {@code v1alpha1} after the CRD has dropped that version, every apply to the object
 * fails, whoever sends it.
 */
public final class EntryVersions {
  /**
   * The suffix that the JOSDK adapter adds to the manager's name when the SDK writes its finalizer.
   */
  private static final String FINALIZER_MANAGER = "-finalizer";

  private static final Path METADATA = Path.of("metadata");
  private static final Pattern VERSION =
      Pattern.compile(".*/v(\\d{1,9})(?:(alpha|beta)(\\d{1,9}))?");

  private EntryVersions() {}

  /**
   * Whether the entry records the manager's patches of metadata, in an older API version. The entry
   * of its applies needs no moving, since each apply renews it. Entries move only to newer
   * versions, so that two controllers do not undo each other's moves.
   */
  public static boolean isOursAndOlder(ManagedEntry entry, String manager, String apiVersion) {
    return !entry.apiVersion().equals(apiVersion)
        && entry.manager().equals(entry.isApply() ? manager + FINALIZER_MANAGER : manager)
        && Arrays.compare(rank(entry.apiVersion()), rank(apiVersion)) < 0
        && entry.paths().stream().allMatch(METADATA::covers);
  }

  /** The object's entries, with the chosen ones moved to the object's own API version. */
  public static List<ManagedEntry> move(Copy object, Predicate<ManagedEntry> chosen) {
    // The server keeps only one entry for a writer and a version.
    Map<List<String>, ManagedEntry> entries = new LinkedHashMap<>();
    for (ManagedEntry stored : object.managedFields()) {
      ManagedEntry entry =
          chosen.test(stored) ? stored.withApiVersion(object.apiVersion()) : stored;
      entries.merge(
          List.of(entry.manager(), entry.operation(), entry.subresource(), entry.apiVersion()),
          entry,
          (one, other) ->
              other.owning(Stream.concat(one.paths().stream(), other.paths().stream()).toList()));
    }
    return List.copyOf(entries.values());
  }

  /** Orders versions as they are released: v1alpha1, v1beta1, v1, v2alpha1. */
  private static int[] rank(String apiVersion) {
    Matcher version = VERSION.matcher(apiVersion);
    if (!version.matches()) {
      return new int[0];
    }
    int major = Integer.parseInt(version.group(1));
    return version.group(2) == null
        ? new int[] {major, 2}
        : new int[] {
          major, version.group(2).equals("beta") ? 1 : 0, Integer.parseInt(version.group(3))
        };
  }
}
