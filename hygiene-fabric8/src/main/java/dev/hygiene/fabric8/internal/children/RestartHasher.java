package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.RestartInputs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds a workload's restart hash, with whatever the author adds or leaves out. */
public interface RestartHasher {
  /**
   * A ConfigMap or Secret that pods refer to.
   *
   * @param data fetches it as it is stored; null if it is missing
   */
  record Referenced(String name, References.Use use, Supplier<@Nullable DataDigests> data) {}

  /**
   * A workload's inputs.
   *
   * @param added the objects among them that the author has added
   */
  record Hashed(RestartInputs inputs, List<HasMetadata> added) {}

  /** The inputs of a workload as the author gave it. */
  Hashed of(HasMetadata workload, List<Referenced> references);
}
