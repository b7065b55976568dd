package dev.hygiene.fabric8.internal.live;

import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One call about one object. {@link LiveObjects#call} creates it.
 *
 * @param key the key for the object's memory and lock
 * @param object the caller's object; replies are parsed into its class
 * @param cached the caller's or an informer's copy of the live object, if there is one
 * @param absentAt if an informer watches the kind and lacks the object, the version that the
 *     informer has reached
 */
public record Call<T extends HasMetadata>(
    Intent intent,
    Fingerprint key,
    T object,
    @Nullable ObjectCopy<T> cached,
    @Nullable Long absentAt) {
  public ObjectRef ref() {
    return intent.target().ref();
  }

  /** A call about the same object and copy, with another intent. */
  public Call<T> with(Intent other) {
    return new Call<>(other, key, object, cached, absentAt);
  }

  @Override
  public String toString() {
    return ref().toString();
  }
}
