package dev.hygiene.fabric8;

import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.fabric8.internal.children.Entry;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets how one of the {@link Children} is tied to its owner. By default a child gets a controller
 * reference to the owner.
 */
public final class ChildOption {
  private static final ChildOption RETAINED = new ChildOption("retained");
  private static final ChildOption SHARED = new ChildOption("shared");
  private static final ChildOption BY_FINALIZER = new ChildOption("cleanedUpByFinalizer");

  private final String name;

  private ChildOption(String name) {
    this.name = name;
  }

  /**
   * The child outlives its owner: it has no owner reference, and is never pruned. It may be in any
   * namespace. A reference that it already has to this owner is removed.
   */
  public static ChildOption retained() {
    return RETAINED;
  }

  /**
   * Several owners may list the child, each with the same content. It gets a non-controller owner
   * reference to each, and is deleted when the last of them drops it or is deleted.
   */
  public static ChildOption shared() {
    return SHARED;
  }

  /**
   * For a child that is cluster-scoped or in another namespace, where Kubernetes allows no owner
   * reference to a namespaced owner. The owner gets a finalizer, and the child is deleted by {@link
   * Hygiene#cleanUpChildren}. It can be combined with {@link #shared}.
   */
  public static ChildOption cleanedUpByFinalizer() {
    return BY_FINALIZER;
  }

  static Entry entry(@Nullable HasMetadata child, List<ChildOption> options) {
    if (child != null
        && options.contains(RETAINED)
        && (options.contains(SHARED) || options.contains(BY_FINALIZER))) {
      throw new IllegalArgumentException(
          "%s has the options %s. A retained child is never deleted, so give it no other."
              .formatted(Names.of(child), options));
    }
    Membership.Cleanup cleanup =
        options.contains(BY_FINALIZER)
            ? Membership.Cleanup.FINALIZER
            : Membership.Cleanup.GARBAGE_COLLECTOR;
    return new Entry(
        child,
        options.contains(RETAINED) ? Membership.Cleanup.NOTHING : cleanup,
        options.contains(SHARED));
  }

  @Override
  public String toString() {
    return name + "()";
  }
}
