package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the author chose.
 *
 * @param requeue null if the operator has no way to come back to an object later
 */
public record Settings(
    String manager,
    MetadataFilter filter,
    Set<String> predecessors,
    List<LeftToOthers> leftToOthers,
    Masks masks,
    boolean force,
    int maxReceipts,
    List<HygieneListener> listeners,
    @Nullable BiConsumer<HasMetadata, Duration> requeue,
    InstantSource clock) {
  /** A path that is not ours, in the objects that a predicate chooses. */
  public record LeftToOthers(Predicate<HasMetadata> objects, Path path) {}

  Masks masksFor(ObjectRef ref) {
    return masks.forKind(ref.apiVersion(), ref.kind());
  }

  void requeue(HasMetadata object, Duration delay) {
    if (requeue != null) {
      requeue.accept(object, delay);
    }
  }
}
