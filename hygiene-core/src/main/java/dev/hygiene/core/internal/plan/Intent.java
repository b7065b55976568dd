package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.stored.RestartInputs;
import org.jspecify.annotations.Nullable;

/** What one call asks for. */
public sealed interface Intent permits Desired, DesiredStatus, MetadataEdit, Lookup, Removal {
  /** The {@link #part} of an apply of the object itself. */
  String OBJECT = "";

  /** The object that it asks it of. */
  Target target();

  /** Names what it is about, within the object: a later intent of the same part replaces it. */
  String part();

  /** The inputs of its restart hash, if it has one. */
  default @Nullable RestartInputs inputs() {
    return null;
  }
}
