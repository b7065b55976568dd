package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.format.RestartInputs;
import org.jspecify.annotations.Nullable;

/** What one call asks for. */
public sealed interface Intent permits Desired, DesiredStatus, MetadataEdit {
  /** The object that it asks it of. */
  Target target();

  /** The inputs of its restart hash, if it has one. */
  default @Nullable RestartInputs inputs() {
    return null;
  }
}
