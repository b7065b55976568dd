package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One call of a verb.
 *
 * @param key under which the object is remembered and locked
 * @param object the author's; requests take their class from it
 * @param cached the author's copy of the live object, if there is one
 */
record Call<T extends HasMetadata>(
    Intent intent, Fingerprint key, T object, @Nullable ObjectCopy<T> cached) {
  ObjectRef ref() {
    return intent.target().ref();
  }

  @Override
  public String toString() {
    return ref().toString();
  }
}
