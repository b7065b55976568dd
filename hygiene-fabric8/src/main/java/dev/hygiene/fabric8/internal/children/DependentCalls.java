package dev.hygiene.fabric8.internal.children;

import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/**
 * The calls of the public class {@code Dependents}, which describes each. {@link DependentWrites}
 * carries them out. In a unit test they are only recorded.
 */
public interface DependentCalls {
  /**
   * A desired object, and how it is hashed.
   *
   * @param handBuilt whether the hasher gives the caller's own hash, whatever the pods refer to
   */
  record Wanted<T extends HasMetadata>(T object, RestartHasher hasher, boolean handBuilt) {}

  <T extends HasMetadata> void recordBaseline(Wanted<T> wanted, T live);

  <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(Wanted<T> wanted, T live);

  <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(Wanted<T> wanted);

  <T extends HasMetadata> ApplyResult<T> apply(Wanted<T> wanted, T live);

  <T extends HasMetadata> Optional<T> input(Class<T> type, String namespace, String name);
}
