package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adapts a fabric8 object to the planner's {@link Copy}. It caches what it derives, so use it for
 * one call, on one thread.
 */
public final class ObjectCopy<T extends HasMetadata> implements Copy {
  private final T object;
  private final Models models;

  private @Nullable List<ManagedEntry> managedFields;
  private @Nullable Map<String, Object> metadata;
  private @Nullable Map<String, Object> withStatus;
  private @Nullable Map<String, Object> withoutStatus;

  /** The object must have metadata. */
  public ObjectCopy(T object, Models models) {
    this.object = object;
    this.models = models;
  }

  public T object() {
    return object;
  }

  @Override
  public String apiVersion() {
    return object.getApiVersion();
  }

  @Override
  public String uid() {
    return requireNonNullElse(object.getMetadata().getUid(), "");
  }

  @Override
  public String resourceVersion() {
    return requireNonNullElse(object.getMetadata().getResourceVersion(), "");
  }

  @Override
  public String creationTimestamp() {
    return requireNonNullElse(object.getMetadata().getCreationTimestamp(), "");
  }

  @Override
  public long generation() {
    return requireNonNullElse(object.getMetadata().getGeneration(), 0L);
  }

  @Override
  public boolean isDeleting() {
    return object.isMarkedForDeletion();
  }

  @Override
  public List<ManagedEntry> managedFields() {
    if (managedFields == null) {
      managedFields = Models.entries(object);
    }
    return managedFields;
  }

  @Override
  public Map<String, Object> metadata() {
    if (metadata == null) {
      metadata =
          withoutStatus == null
              ? models.metadata(object.getMetadata())
              : Trees.map(withoutStatus.get("metadata"));
    }
    return metadata;
  }

  @Override
  public Map<String, Object> content(boolean status) {
    return content(status, Map.of());
  }

  @Override
  public Map<String, Object> content(boolean status, Map<String, Object> like) {
    if (status) {
      withStatus = withStatus == null ? models.liveTree(object, true, like) : withStatus;
      return withStatus;
    }
    withoutStatus = withoutStatus == null ? models.liveTree(object, false, like) : withoutStatus;
    return withoutStatus;
  }

  @Override
  public @Nullable Object peek(Path path) {
    Object value = GeneratedModels.valueAt(object, path);
    return value == null ? Copy.super.peek(path) : value;
  }
}
