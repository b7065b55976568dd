package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.stored.RestartInputs;
import org.jspecify.annotations.Nullable;

/** What one call asks for. */
public sealed interface Intent permits Desired, DesiredStatus, MetadataEdit, Lookup, Removal {
  /** The {@link #part} of an apply of the object itself. */
  String OBJECT = "";

  Target target();

  /**
   * Names the part of the object that the call writes, such as the status or one finalizer. A later
   * intent for the same part supersedes this one.
   */
  String part();

  /** The inputs of its restart hash, if it has one. */
  default @Nullable RestartInputs inputs() {
    return null;
  }
}
