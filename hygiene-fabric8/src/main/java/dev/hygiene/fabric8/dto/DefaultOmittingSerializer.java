package dev.hygiene.fabric8.dto;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.fabric8.internal.dto.Documents;

/**
 * Writes a DTO without its nulls and without the values that equal their defaults. It needs no
 * client, changes no object, and is thread-safe.
 */
public final class DefaultOmittingSerializer {
  private DefaultOmittingSerializer() {}

  /** A serializer. */
  public static DefaultOmittingSerializer create() {
    return new DefaultOmittingSerializer();
  }

  /** The DTO as JSON on one line. */
  public String toJson(Object dto) {
    return Json.write(Documents.minimal(dto));
  }
}
