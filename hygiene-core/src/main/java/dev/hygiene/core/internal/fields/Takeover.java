package dev.hygiene.core.internal.fields;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Edits a copy of managedFields to move fields from other managers' entries into ours.
 *
 * <p>An apply removes a field only if we alone own it. For example, an earlier version of the
 * operator created a ConfigMap with the keys {@code a} and {@code b}, under another manager's name.
 * Applying only {@code a} leaves {@code b} there for good. Once {@code b} has been moved into our
 * entry, the same apply removes it.
 */
public final class Takeover {
  private static final Path METADATA = Path.of("metadata");
  private static final List<Path> NEVER_TAKEN =
      List.of(METADATA.field("finalizers"), METADATA.field("ownerReferences"));

  private final String manager;
  private final String apiVersion;
  private final List<ManagedEntry> entries;
  private final Set<String> predecessors = new TreeSet<>();

  /** Starts from an object's entries. */
  public Takeover(List<ManagedEntry> entries, String manager, String apiVersion) {
    this.entries = new ArrayList<>(entries);
    this.manager = manager;
    this.apiVersion = apiVersion;
  }

  /** The entries after the moves so far. */
  public List<ManagedEntry> entries() {
    return entries;
  }

  /** The owners after the moves so far, as our applies to the subresource see them. */
  public Owners owners(String subresource) {
    return Owners.of(entries, manager, subresource);
  }

  /** The names of the managers from which fields have been moved. */
  public List<String> predecessors() {
    return predecessors.isEmpty() ? List.of() : List.copyOf(predecessors);
  }

  /** The entries of the named managers for one subresource, except that of our own apply. */
  public List<ManagedEntry> entriesOf(Set<String> names, String subresource) {
    return entries.stream()
        .filter(entry -> names.contains(entry.manager()) && entry.subresource().equals(subresource))
        .filter(entry -> !entry.isApplyOf(manager, subresource))
        .toList();
  }

  /**
   * Moves everything that the named managers own in one subresource.
   *
   * <p>This happens once for each object, and needs no marker: an entry is taken over only if we
   * have not applied yet, or if it still shares a field with ours. So a program that later writes
   * its own fields under the same name keeps them.
   *
   * @param stays which paths remain in their entry; finalizers and owner references always do
   */
  public void from(Set<String> names, String subresource, BiPredicate<ManagedEntry, Path> stays) {
    List<ManagedEntry> candidates = entriesOf(names, subresource);
    if (candidates.isEmpty()) {
      return;
    }
    Set<Path> ours = ourPathsAndTheirParents(subresource);
    for (ManagedEntry entry : candidates) {
      Map<Boolean, List<Path>> staying =
          entry.paths().stream()
              .collect(
                  Collectors.partitioningBy(path -> isNeverTaken(path) || stays.test(entry, path)));
      List<Path> moving = requireNonNull(staying.get(false));
      List<Path> left = requireNonNull(staying.get(true));
      if (!moving.isEmpty() && (ours.isEmpty() || moving.stream().anyMatch(ours::contains))) {
        move(entry, moving, left);
      }
    }
  }

  /**
   * Moves some of an entry's paths into ours.
   *
   * @param left the paths that the entry keeps. Paths in neither collection lose this owner
   */
  public void move(ManagedEntry entry, Collection<Path> moving, Collection<Path> left) {
    entries.remove(entry);
    if (!left.isEmpty()) {
      entries.add(entry.owning(left));
    }
    claim(moving, entry.subresource());
    predecessors.add(entry.manager());
  }

  /**
   * Like {@link #move}, and also relabels the rest of the entry with our API version, in which all
   * the paths that are left must be valid. While an entry of another version exists, the server
   * does not remove a field that has a different name in that version.
   */
  public void moveAndConvert(ManagedEntry entry, Collection<Path> moving, Collection<Path> left) {
    boolean versionTaken =
        entries.stream()
            .anyMatch(
                other -> other.apiVersion().equals(apiVersion) && other.isOfSameWriter(entry));
    ManagedEntry converted = versionTaken ? entry : entry.withApiVersion(apiVersion);
    entries.set(entries.indexOf(entry), converted);
    move(converted, moving, left);
  }

  /**
   * Makes us the only owner of these fields and items, so that an apply without them removes them.
   */
  public void takeSoleOwnership(Collection<Path> roots, String subresource) {
    Set<Path> seized = Set.copyOf(roots);
    entries.replaceAll(
        entry -> {
          List<Path> paths = entry.paths();
          List<Path> left = paths.stream().filter(path -> !path.isWithin(seized)).toList();
          return left.size() == paths.size() ? entry : entry.owning(left);
        });
    entries.removeIf(entry -> entry.paths().isEmpty());
    claim(roots, subresource);
  }

  private void claim(Collection<Path> paths, String subresource) {
    ManagedEntry ours =
        ours(subresource)
            .orElse(
                new ManagedEntry(manager, ManagedEntry.APPLY, apiVersion, subresource, "", null));
    entries.remove(ours);
    entries.add(0, ours.owning(Stream.concat(ours.paths().stream(), paths.stream()).toList()));
  }

  private Optional<ManagedEntry> ours(String subresource) {
    return entries.stream().filter(entry -> entry.isApplyOf(manager, subresource)).findFirst();
  }

  /**
   * Parents count as shared too, because an object's creator still owns a map itself after we have
   * taken over every value in it.
   */
  private Set<Path> ourPathsAndTheirParents(String subresource) {
    Set<Path> paths = new HashSet<>();
    for (Path path : ours(subresource).map(ManagedEntry::paths).orElse(List.of())) {
      Path at = path;
      while (paths.add(at) && !METADATA.covers(at)) {
        at = at.parent();
      }
    }
    return paths;
  }

  /**
   * Whether the path is in the finalizers or the owner references, which stay with their manager.
   */
  public static boolean isNeverTaken(Path path) {
    return NEVER_TAKEN.stream().anyMatch(never -> never.covers(path));
  }
}
