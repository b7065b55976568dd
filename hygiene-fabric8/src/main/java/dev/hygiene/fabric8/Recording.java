package dev.hygiene.fabric8;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.recording.ObjectRecorder;
import dev.hygiene.fabric8.internal.recording.OwnerRecorder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.Stream;

/**
 * For unit tests without a server: a {@link Hygiene} that sends nothing, and notes what a
 * reconciler wants.
 *
 * <p>It is no stand-in for the API server. It compares nothing, hashes nothing and calls no
 * {@linkplain ExternalSystem outside system}. Each child counts as newly created, and as ready
 * unless it waits or is {@linkplain #assumeNotReady assumed not to be}. Safe across threads.
 */
public final class Recording {
  private final ObjectRecorder objects = new ObjectRecorder();
  private final OwnerRecorder owners = new OwnerRecorder(objects);
  private final Hygiene hygiene;

  /** A recording whose {@link Hygiene#filter} is the default one. */
  public Recording() {
    this(MetadataFilter.gitOps());
  }

  /** A recording with the operator's own {@link Hygiene#filter}. */
  public Recording(MetadataFilter filter) {
    hygiene = new Hygiene(objects, owners, filter, false);
  }

  /** What to give the reconciler. */
  public Hygiene hygiene() {
    return hygiene;
  }

  /**
   * From now on this child counts as not ready, so that {@link ChildrenResult#ready} is false and
   * those {@linkplain ChildOption#after after it} wait.
   */
  public Recording assumeNotReady(Class<? extends HasMetadata> type, String name) {
    owners.assumeNotReady(HasMetadata.getKind(type), name);
    return this;
  }

  /**
   * The objects that are wanted, as the reconciler built them: the last list of each set of
   * children, and then the last version of each object that was applied on its own.
   */
  public List<HasMetadata> children() {
    return Stream.concat(listed().map(ApplyResult::resource), objects.applied().stream()).toList();
  }

  /**
   * The one of the {@link #children} with this class and name.
   *
   * @throws NoSuchElementException naming the others, if there is none
   */
  public <T extends HasMetadata> T child(Class<T> type, String name) {
    return children().stream()
        .filter(child -> type.isInstance(child) && name.equals(child.getMetadata().getName()))
        .map(type::cast)
        .findFirst()
        .orElseThrow(
            () ->
                new NoSuchElementException(
                    "No %s named %s is wanted, only %s."
                        .formatted(
                            type.getSimpleName(),
                            name,
                            children().stream().map(Names::of).toList())));
  }

  /** Those of the {@link #children} that are held, or that come after one that is not ready. */
  public List<HasMetadata> waiting() {
    return listed()
        .filter(result -> result.outcome() == Outcome.HELD_BACK)
        .map(ApplyResult::resource)
        .toList();
  }

  /** The records that are wanted in an outside system, by key. */
  @SuppressWarnings("unchecked") // Only this system's records() gives it values, and takes a V.
  public <V> Map<String, V> records(ExternalSystem<V> system) {
    Map<String, Object> wanted = new HashMap<>();
    owners.lists().stream()
        .flatMap(list -> list.records().stream())
        .filter(records -> records.provider().name().equals(system.provider().name()))
        .forEach(records -> wanted.putAll(records.wanted()));
    return (Map<String, V>) wanted;
  }

  /** The resource with the status, finalizers, labels and annotations that it was given. */
  public <T extends HasMetadata> T edited(T resource) {
    return objects.edited(resource);
  }

  /** The objects that were passed to {@link Hygiene#delete}. */
  public List<HasMetadata> deleted() {
    return objects.deleted();
  }

  private Stream<ApplyResult<HasMetadata>> listed() {
    return owners.lists().stream().flatMap(list -> list.applied().stream());
  }
}
