package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.Membership;
import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One item of the author's list, with its options.
 *
 * @param object null if the author's list has a null, which is refused with the owner's name
 */
public record Entry(@Nullable HasMetadata object, Membership.Cleanup cleanup, boolean shared) {}
