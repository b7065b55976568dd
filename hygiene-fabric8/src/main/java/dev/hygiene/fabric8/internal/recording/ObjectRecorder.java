package dev.hygiene.fabric8.internal.recording;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.merge.SharedConditions;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.StatusClasses;
import dev.hygiene.fabric8.internal.send.ApplyResults;
import dev.hygiene.fabric8.internal.send.ObjectCalls;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notes the calls about single objects. It compares nothing and stores no object: each apply is
 * answered as a creation, and each edit with an edited copy. Safe across threads.
 */
public final class ObjectRecorder implements ObjectCalls {
  private static final String CONDITIONS = "conditions";

  private final Map<ObjectRef, HasMetadata> applied = new LinkedHashMap<>();
  private final Map<ObjectRef, HasMetadata> edited = new HashMap<>();
  private final List<HasMetadata> deleted = new ArrayList<>();

  /** The last version of each object that was applied. */
  public synchronized List<HasMetadata> applied() {
    return List.copyOf(applied.values());
  }

  public synchronized List<HasMetadata> deleted() {
    return List.copyOf(deleted);
  }

  /** The resource with all edits so far. */
  public synchronized <T extends HasMetadata> T edited(T resource) {
    return Models.DEFAULT.like(resource, edited.getOrDefault(Names.of(resource), resource));
  }

  @Override
  public Drift drift(
      HasMetadata object, @Nullable HasMetadata stored, @Nullable RestartInputs inputs) {
    throw new IllegalStateException(
        Names.of(object)
            + ": a Recording compares nothing. To test drift, build a Hygiene on a client of hygiene-test's @EnableControlPlane.");
  }

  @Override
  public synchronized <T extends HasMetadata> ApplyResult<T> apply(
      T object, @Nullable T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner) {
    applied.put(Names.of(object), object);
    return ApplyResults.of(object, Outcome.CREATED, "");
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      T object, T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner) {
    return Optional.empty();
  }

  @Override
  public <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(
      T object, @Nullable RestartInputs inputs) {
    return Optional.of(apply(object, null, inputs, null));
  }

  @Override
  public <T extends HasMetadata> ApplyResult<T> applyStatus(T resource, Object status) {
    StatusClasses.requireStatus(Names.of(resource), status);
    T copy =
        edit(
            resource,
            tree ->
                tree.put(
                    "status",
                    status instanceof Condition one
                        ? with(one, Trees.map(tree.get("status")), resource.getClass())
                        : status));
    return ApplyResults.of(copy, Outcome.UPDATED, "");
  }

  /** The status with this condition in place of the one of its type. */
  private static Map<String, Object> with(
      Condition condition, Map<String, Object> status, Class<?> resource) {
    Map<String, Object> given = StatusClasses.statusWith(condition, resource, Instant.now());
    Map<Object, Object> byType = new LinkedHashMap<>();
    Stream.of(status, given)
        .flatMap(each -> Trees.list(each.get(CONDITIONS)).stream())
        .forEach(each -> byType.put(String.valueOf(SharedConditions.typeOf(each)), each));
    Map<String, Object> merged = new LinkedHashMap<>(status);
    merged.putAll(given);
    merged.put(CONDITIONS, List.copyOf(byType.values()));
    return merged;
  }

  @Override
  public <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs) {
    return workload;
  }

  @Override
  public <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer) {
    return Optional.of(resource)
        .filter(alive -> !alive.isMarkedForDeletion())
        .map(alive -> setFinalizer(alive, finalizer, true));
  }

  @Override
  public <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer) {
    return Optional.of(setFinalizer(resource, finalizer, false))
        .filter(copy -> !copy.isMarkedForDeletion() || !copy.getFinalizers().isEmpty());
  }

  private <T extends HasMetadata> T setFinalizer(T resource, String finalizer, boolean wanted) {
    return edit(
        resource,
        tree -> {
          Map<String, Object> metadata = Trees.map(tree.get("metadata"));
          List<Object> finalizers = new ArrayList<>(Trees.list(metadata.get("finalizers")));
          finalizers.remove(finalizer);
          if (wanted) {
            finalizers.add(finalizer);
          }
          metadata.put("finalizers", finalizers);
        });
  }

  @Override
  public <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted) {
    return Optional.of(
        edit(
            resource,
            tree -> {
              Map<String, Object> metadata = Trees.map(tree.get("metadata"));
              Map<String, Object> keys = new LinkedHashMap<>(Trees.map(metadata.get(map)));
              wanted.forEach((key, value) -> keys.compute(key, (unused, old) -> value));
              metadata.put(map, keys);
            }));
  }

  @Override
  public <T extends HasMetadata> Optional<T> latest(T copy, Lookup.Need need) {
    return Optional.of(edited(copy));
  }

  @Override
  public synchronized boolean delete(HasMetadata object) {
    return deleted.add(object);
  }

  @Override
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    return false;
  }

  @Override
  public void forget(HasMetadata object) {}

  @SuppressWarnings("unchecked") // The copy has the class of the resource.
  private synchronized <T extends HasMetadata> T edit(
      T resource, Consumer<Map<String, Object>> change) {
    Map<String, Object> tree = Models.DEFAULT.tree(edited(resource));
    change.accept(tree);
    T copy = (T) Models.DEFAULT.convert(tree, resource.getClass());
    edited.put(Names.of(resource), copy);
    return copy;
  }
}
