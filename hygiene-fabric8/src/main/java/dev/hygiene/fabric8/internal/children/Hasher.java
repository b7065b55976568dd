package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.format.RestartInputs;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds a workload's restart hash, with whatever the author adds or leaves out. */
public interface Hasher {
  /**
   * A ConfigMap or Secret that pods refer to.
   *
   * @param keys those that they see
   * @param object fetches it as it is stored; null if it is missing
   */
  record Referenced(String name, Predicate<String> keys, Supplier<@Nullable HasMetadata> object) {}

  /** The inputs of a workload as the author gave it. */
  RestartInputs of(HasMetadata workload, List<Referenced> references);
}
