package dev.hygiene.core.internal.schema;

import java.util.List;
import java.util.function.Function;

/** The shape of a built-in struct, with its rows of relations.tsv and updates.tsv. */
public record BuiltInStruct(
    Function<String, Shape.Field> fields, List<Relation> relations, List<UpdateRule> updates)
    implements Shape {
  @Override
  public Field field(String name) {
    return fields.apply(name);
  }

  @Override
  public Shape item() {
    return UNKNOWN;
  }
}
