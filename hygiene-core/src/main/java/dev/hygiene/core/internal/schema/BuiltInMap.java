package dev.hygiene.core.internal.schema;

import java.util.List;

/**
 * The shape of a built-in map of quantities or structs.
 *
 * @param zero what the server stores for an entry that is null
 */
public record BuiltInMap(Shape.Field entry, Object zero) implements Shape {
  @Override
  public Field field(String name) {
    return entry;
  }

  @Override
  public Shape item() {
    return UNKNOWN;
  }

  @Override
  public List<Relation> relations() {
    return List.of();
  }
}
