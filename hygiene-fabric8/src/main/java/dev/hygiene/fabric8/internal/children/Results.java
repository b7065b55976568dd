package dev.hygiene.fabric8.internal.children;

import dev.hygiene.fabric8.internal.write.Result;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * What a pass did.
 *
 * @param applied in the order of the author's list
 */
public record Results(List<Result<HasMetadata>> applied, List<Unlisted> unlisted) {
  /** What became of a child that is no longer listed, and why. */
  public record Unlisted(HasMetadata object, boolean deleted, String reason) {}
}
