package dev.hygiene.fabric8.internal.children;

import dev.hygiene.fabric8.internal.write.Result;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pass did.
 *
 * @param applied in the order of the author's list
 * @param failure the first error, with the others suppressed in it; null if there was none
 */
public record Results(
    List<Result<HasMetadata>> applied,
    List<Unlisted> unlisted,
    @Nullable RuntimeException failure) {
  /** What became of a child that is no longer listed, and why. */
  public record Unlisted(HasMetadata object, boolean deleted, String reason) {}
}
