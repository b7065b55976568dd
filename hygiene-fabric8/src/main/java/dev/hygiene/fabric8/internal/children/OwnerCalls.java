package dev.hygiene.fabric8.internal.children;

import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the public API that are about an owner's children. {@link ChildrenReconciler}
 * carries them out and describes each. In a unit test they are only recorded.
 */
public interface OwnerCalls {
  Results apply(HasMetadata owner, ChildList list, RestartHasher hasher);

  DependentCalls dependents(HasMetadata owner);

  void cleanUp(HasMetadata owner);

  Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after);

  void wakeThrough(Consumer<OwnerName> wake);

  void forget(HasMetadata owner);
}
