package dev.hygiene.fabric8.internal.send;

import dev.hygiene.core.drift.Drift;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.fabric8.ApplyResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The calls of the public API that are about one object. {@link Writer} carries them out and
 * describes each. In a unit test they are only recorded.
 */
public interface ObjectCalls {
  Drift drift(HasMetadata object, @Nullable HasMetadata stored, @Nullable RestartInputs inputs);

  <T extends HasMetadata> ApplyResult<T> apply(
      T object, @Nullable T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner);

  <T extends HasMetadata> Optional<ApplyResult<T>> applyIfUnchanged(
      T object, T cached, @Nullable RestartInputs inputs, @Nullable HasMetadata owner);

  <T extends HasMetadata> Optional<ApplyResult<T>> applyIfAbsent(
      T object, @Nullable RestartInputs inputs);

  <T extends HasMetadata> ApplyResult<T> applyStatus(T resource, Object status);

  <T extends HasMetadata> T recordBaseline(T workload, RestartInputs inputs);

  <T extends HasMetadata> Optional<T> addFinalizer(T resource, String finalizer);

  <T extends HasMetadata> Optional<T> removeFinalizer(T resource, String finalizer);

  <T extends HasMetadata> Optional<T> keys(
      T resource, String map, Map<String, @Nullable String> wanted);

  <T extends HasMetadata> Optional<T> latest(T copy, Lookup.Need need);

  boolean delete(HasMetadata object);

  boolean wrote(@Nullable HasMetadata before, HasMetadata after);

  void forget(HasMetadata object);
}
