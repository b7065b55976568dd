package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.Membership;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One item of the caller's list, with its options.
 *
 * @param object null if the list has a null. That is rejected later, when the error can name the
 *     owner
 */
public record Entry(@Nullable HasMetadata object, Membership.Cleanup cleanup, boolean shared) {}
