package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.RestartInputs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds a workload's restart hash, with whatever the caller adds or leaves out. */
public interface RestartHasher {
  /**
   * A ConfigMap or Secret that pods refer to.
   *
   * @param data fetches the digests of the stored object, or gives null if it is missing
   * @param readable is asked before the data, and gives false to leave the object out
   */
  record Referenced(
      String name,
      References.Use use,
      Supplier<@Nullable DataDigests> data,
      BooleanSupplier readable) {
    Referenced(String name, References.Use use, Supplier<@Nullable DataDigests> data) {
      this(name, use, data, () -> true);
    }

    Referenced readableIf(BooleanSupplier test) {
      return new Referenced(name, use, data, test);
    }
  }

  /**
   * A workload's inputs.
   *
   * @param added the Kubernetes objects among them that the caller has added
   */
  record Hashed(RestartInputs inputs, List<HasMetadata> added) {}

  /** Builds the hash for a workload, which is passed as the caller gave it. */
  Hashed of(HasMetadata workload, List<Referenced> references);
}
