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
 * Moves entries of managedFields to another version of the API. The server converts an object to
 * the version of each entry at every apply. Once a CRD has lost one of those versions, every apply
 * to the object fails, whoever sends it.
 */
public final class EntryVersions {
  /** What the adapter for JOSDK adds to the manager's name for the SDK's finalizer write. */
  private static final String FINALIZER_MANAGER = "-finalizer";

  private static final Path METADATA = Path.of("metadata");
  private static final Pattern VERSION =
      Pattern.compile(".*/v(\\d{1,9})(?:(alpha|beta)(\\d{1,9}))?");

  private EntryVersions() {}

  /**
   * Whether this is an entry for the manager's patches of metadata, in an older version. An apply
   * renews its own entry. Moving only forward keeps two controllers from undoing each other.
   */
  public static boolean isOursAndOlder(ManagedEntry entry, String manager, String apiVersion) {
    return !entry.apiVersion().equals(apiVersion)
        && entry.manager().equals(entry.isApply() ? manager + FINALIZER_MANAGER : manager)
        && Arrays.compare(rank(entry.apiVersion()), rank(apiVersion)) < 0
        && entry.paths().stream().allMatch(METADATA::covers);
  }

  /** The object's entries, with the chosen ones in its present version. */
  public static List<ManagedEntry> move(Copy object, Predicate<ManagedEntry> chosen) {
    // The server keeps only one entry for a writer and a version.
    Map<List<String>, ManagedEntry> entries = new LinkedHashMap<>();
    for (ManagedEntry stored : object.managedFields()) {
      ManagedEntry entry = chosen.test(stored) ? stored.in(object.apiVersion()) : stored;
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
