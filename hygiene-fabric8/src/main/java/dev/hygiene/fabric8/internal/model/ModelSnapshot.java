package dev.hygiene.fabric8.internal.model;

import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.FingerprintBuilder;
import dev.hygiene.core.internal.tree.FlatTree;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Snapshot;
import dev.hygiene.core.internal.tree.TreeSink;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A desired object of a generated model. An idle apply needs only its fingerprint, so the object is
 * copied when a tree is first asked for. From then on the fingerprint is that of the copy, so the
 * two agree even if the author changes the object in between.
 */
final class ModelSnapshot implements Snapshot {
  private final ObjectRef ref;
  private final HasMetadata model;
  private final KubernetesSerialization serialization;
  private @Nullable Fingerprint beforeCopy;
  private @Nullable FlatTree copy;

  ModelSnapshot(ObjectRef ref, HasMetadata model, KubernetesSerialization serialization) {
    this.ref = ref;
    this.model = model;
    this.serialization = serialization;
  }

  @Override
  public Fingerprint fingerprint() {
    if (copy != null) {
      return copy.fingerprint();
    }
    if (beforeCopy == null) {
      beforeCopy = read(FingerprintBuilder.begin()).build();
    }
    return beforeCopy;
  }

  @Override
  public Map<String, Object> tree() {
    return copy().tree();
  }

  @Override
  public boolean mayHoldNestedMetadata() {
    return copy().mayHoldNestedMetadata();
  }

  @Override
  public boolean mayHoldEmptyList() {
    return copy().mayHoldEmptyList();
  }

  @Override
  public boolean mayHoldBlank() {
    return copy().mayHoldBlank();
  }

  private FlatTree copy() {
    if (copy == null) {
      copy = read(new FlatTree());
    }
    return copy;
  }

  private <S extends TreeSink> S read(S sink) {
    try {
      ModelReader.readContent(model, serialization, sink);
      return sink;
    } catch (IllegalArgumentException e) {
      throw Limits.about(ref, e);
    }
  }
}
