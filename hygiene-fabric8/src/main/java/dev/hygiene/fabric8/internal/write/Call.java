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
 * @param cached the author's or a cache's copy of the live object, if there is one
 * @param absentAt if a cache watches its kind and lacks the object, the cache's version
 */
record Call<T extends HasMetadata>(
    Intent intent,
    Fingerprint key,
    T object,
    @Nullable ObjectCopy<T> cached,
    @Nullable Long absentAt) {
  Call(Intent intent, Fingerprint key, T object, @Nullable ObjectCopy<T> cached) {
    this(intent, key, object, cached, null);
  }

  ObjectRef ref() {
    return intent.target().ref();
  }

  @Override
  public String toString() {
    return ref().toString();
  }
}
