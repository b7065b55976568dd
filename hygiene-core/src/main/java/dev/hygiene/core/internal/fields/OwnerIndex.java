package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the entries that own a path, in time that does not grow with the object. */
public final class OwnerIndex {

  private final Map<Path, List<ManagedEntry>> atOrBeneath = new HashMap<>();
  private final Map<Path, List<ManagedEntry>> leaves = new HashMap<>();

  private OwnerIndex() {}

  /** Indexes the entries; throws {@link IllegalArgumentException} if one is malformed. */
  public static OwnerIndex of(List<ManagedEntry> entries) {
    OwnerIndex index = new OwnerIndex();
    entries.forEach(index::add);
    return index;
  }

  /** Like {@link #of}, but returns an empty index if an entry is malformed. */
  public static OwnerIndex ofReadable(List<ManagedEntry> entries) {
    try {
      return of(entries);
    } catch (IllegalArgumentException malformed) {
      return new OwnerIndex();
    }
  }

  private void add(ManagedEntry entry) {
    Set<Path> inner = new HashSet<>();
    List<Path> paths = entry.paths();
    for (Path path : paths) {
      Path above = path.parent();
      while (inner.add(above)) {
        add(atOrBeneath, above, entry);
        above = above.parent();
      }
    }
    for (Path path : paths) {
      if (!inner.contains(path)) {
        add(atOrBeneath, path, entry);
        add(leaves, path, entry);
      }
    }
  }

  /** The entries that own the path, something beneath it, or an atomic value that it is part of. */
  public List<ManagedEntry> owners(Path path) {
    Path at = path;
    while (!atOrBeneath.containsKey(at) && at.size() > 0) {
      at = at.parent();
    }
    List<ManagedEntry> owners = atOrBeneath.getOrDefault(at, List.of());
    boolean atomic = leaves.getOrDefault(at, List.of()).size() == owners.size();
    return at.size() == path.size() || atomic ? owners : List.of();
  }

  /** The manager that wrote the path last, or null if it has no owner. */
  public @Nullable String lastWriter(Path path) {
    return latest(owners(path));
  }

  private static @Nullable String latest(List<ManagedEntry> candidates) {
    // Times have one-second precision. In a tie, the entry that is listed last wins; the server
    // lists
    // updates after applies.
    return candidates.stream()
        .reduce((a, b) -> a.time().compareTo(b.time()) > 0 ? a : b)
        .map(ManagedEntry::manager)
        .orElse(null);
  }

  private static void add(Map<Path, List<ManagedEntry>> index, Path path, ManagedEntry entry) {
    index.computeIfAbsent(path, unused -> new ArrayList<>(1)).add(entry);
  }
}
