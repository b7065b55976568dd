package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.ChildrenResult;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a pass did.
 *
 * @param applied in the order of the caller's list
 * @param calls a line for each call to an outside system
 * @param ready gives the owner's condition. It does not refer to the failure
 * @param failure the first error, with the others suppressed in it; null if there was none
 */
public record Results(
    List<ApplyResult<HasMetadata>> applied,
    List<ChildrenResult.Unlisted> unlisted,
    List<String> calls,
    Supplier<ReadyCondition> ready,
    @Nullable RuntimeException failure) {}
