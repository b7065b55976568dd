package dev.hygiene.fabric8.watch;

import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Passes only the updates that should trigger a reconcile. It drops resyncs and changes to stamps,
 * to managedFields and, unless asked, to status. It passes every update of an object whose deletion
 * has begun, and every update that it cannot read. Immutable.
 */
public final class UpdateFilter {
  private final MetadataFilter filter;
  private final boolean withStatus;

  private UpdateFilter(MetadataFilter filter, boolean withStatus) {
    this.filter = filter;
    this.withStatus = withStatus;
  }

  /** A filter that knows the stamps of {@link MetadataFilter#gitOps}. */
  public static UpdateFilter create() {
    return create(MetadataFilter.gitOps());
  }

  /** A filter that knows these stamps. */
  public static UpdateFilter create(MetadataFilter filter) {
    return new UpdateFilter(filter, false);
  }

  /** A copy of this filter that also passes changes to status. */
  public UpdateFilter includingStatus() {
    return new UpdateFilter(filter, true);
  }

  /** Whether the update is worth a reconcile. */
  public boolean isMeaningful(HasMetadata before, HasMetadata after) {
    try {
      return after.isMarkedForDeletion()
          || !Objects.equals(before.getMetadata().getUid(), after.getMetadata().getUid())
          || !Objects.equals(canonicalForm(before), canonicalForm(after))
          || changedUnknownField(before, after)
          || changedStrippedField(before, after);
    } catch (RuntimeException unreadable) {
      return true;
    }
  }

  /** A handler that passes on every add and delete, and the meaningful updates. */
  public <T extends HasMetadata> ResourceEventHandler<T> wrap(ResourceEventHandler<T> handler) {
    return new ResourceEventHandler<>() {
      @Override
      public void onAdd(T object) {
        handler.onAdd(object);
      }

      @Override
      public void onUpdate(T before, T after) {
        if (isMeaningful(before, after)) {
          handler.onUpdate(before, after);
        }
      }

      @Override
      public void onDelete(T object, boolean finalStateUnknown) {
        handler.onDelete(object, finalStateUnknown);
      }
    };
  }

  /**
   * Whether the generation rose because of a field that the object's Java class lacks. Built-in
   * kinds are excluded, because annotations raise a Deployment's generation too. So is a change of
   * status, which raises the generation if the CRD has no status subresource.
   */
  private static boolean changedUnknownField(HasMetadata before, HasMetadata after) {
    if (Objects.equals(before.getMetadata().getGeneration(), after.getMetadata().getGeneration())
        || ModelShapes.isBuiltIn(
            after instanceof GenericKubernetesResource
                ? Models.DEFAULT.classOf(after)
                : after.getClass())) {
      return false;
    }
    return Objects.equals(
        Models.DEFAULT.liveTree(before, true).get("status"),
        Models.DEFAULT.liveTree(after, true).get("status"));
  }

  /**
   * Whether the version changed but the two copies look the same, because the informer stores only
   * some fields. A missing creationTimestamp is the sign of such an informer.
   */
  private static boolean changedStrippedField(HasMetadata before, HasMetadata after) {
    return after.getMetadata().getCreationTimestamp() == null
        && !Objects.equals(
            before.getMetadata().getResourceVersion(), after.getMetadata().getResourceVersion())
        && Models.DEFAULT.liveTree(before, true).equals(Models.DEFAULT.liveTree(after, true))
        && Models.entries(before).equals(Models.entries(after));
  }

  private @Nullable Object canonicalForm(HasMetadata object) {
    Map<String, Object> tree = Models.DEFAULT.liveTree(object, withStatus);
    Stamps stamps = Stamps.in(tree, filter, Models.shapeOf(Models.DEFAULT.classOf(object)));
    Object canonicalForm = new Canonical(stamps).of(Path.ROOT, tree, Shape.UNKNOWN);
    Trees.map(canonicalForm).remove("metadata", Map.of());
    return canonicalForm;
  }
}
