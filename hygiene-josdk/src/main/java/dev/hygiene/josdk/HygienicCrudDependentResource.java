package dev.hygiene.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Ignore;
import io.javaoperatorsdk.operator.api.reconciler.dependent.GarbageCollected;
import io.javaoperatorsdk.operator.processing.dependent.Creator;
import io.javaoperatorsdk.operator.processing.dependent.Updater;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code CRUDKubernetesDependentResource}: a {@link HygienicDependentResource} that is
 * created, updated, and garbage collected through an owner reference.
 *
 * @param <R> the dependent's class
 * @param <P> the primary's class
 */
@Ignore
public abstract class HygienicCrudDependentResource<R extends HasMetadata, P extends HasMetadata>
    extends HygienicDependentResource<R, P>
    implements Creator<R, P>, Updater<R, P>, GarbageCollected<P> {
  /** Takes the dependent's class from the subclass's first type argument. */
  protected HygienicCrudDependentResource() {}

  /** For this class of dependent. */
  protected HygienicCrudDependentResource(Class<R> resourceType) {
    super(resourceType);
  }

  /** For this class of dependent, under this name. */
  protected HygienicCrudDependentResource(Class<R> resourceType, @Nullable String name) {
    super(resourceType, name);
  }
}
