package dev.hygiene.random.histories;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;

/** What an informer keeps of an object. */
enum InformerStore {
  WHOLE,
  /** No informer: children are read, and only the primary is passed in. */
  NONE,
  WITHOUT_MANAGED_FIELDS,
  REDUCED("metadata.uid"),
  /** Keeps all the metadata by which a client might tell that a copy is complete. */
  REDUCED_WITH_BOOKKEEPING(
      "metadata.uid", "metadata.creationTimestamp", "metadata.managedFields", "spec.replicas"),
  METADATA_ONLY("metadata");

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  private final List<String> kept;

  InformerStore(String... kept) {
    this.kept = List.of(kept);
  }

  /** Whether the operator sees its own earlier conditions, without which it cannot drop one. */
  boolean keepsStatus() {
    return kept.isEmpty();
  }

  /** The copy that the operator gets of a stored object. */
  @SuppressWarnings("unchecked")
  HasMetadata copyOf(String json, KubernetesSerialization serialization) {
    HasMetadata object = serialization.unmarshal(json);
    if (this == WITHOUT_MANAGED_FIELDS) {
      object.getMetadata().setManagedFields(null);
    }
    if (kept.isEmpty()) {
      return object;
    }
    List<String> fields = new ArrayList<>(List.of("apiVersion", "kind"));
    fields.addAll(kept);
    var store =
        new ReducedStateItemStore<>(
            ReducedStateItemStore.NAME_KEY_STATE,
            (Class<HasMetadata>) object.getClass(),
            serialization,
            fields.toArray(String[]::new));
    store.put(store.getKey(object), object);
    return store.get(store.getKey(object));
  }
}
