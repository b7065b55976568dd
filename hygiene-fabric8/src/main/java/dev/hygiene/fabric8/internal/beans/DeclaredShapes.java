package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import dev.hygiene.core.internal.canonical.DefaultRule;
import dev.hygiene.core.internal.canonical.Shape;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A custom resource class as the server treats it: where its quantities are, and which defaults its
 * CRD holds. The server drops no zero from a custom resource, and knows neither initialisers nor
 * the defaults of the built-in types that a class embeds.
 */
public final class DeclaredShapes {
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shape(MAPPER.type(type));
        }
      };

  private DeclaredShapes() {}

  /** The shape of a class; unknown wherever the class leaves a doubt. */
  public static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  private static Shape shape(JsonType type) {
    if (type.raw() == Quantity.class) {
      return Shape.QUANTITY;
    }
    try {
      if (type.isMap() || type.isList()) {
        Shape content = shape(type.content());
        if (content == Shape.UNKNOWN) {
          return Shape.UNKNOWN;
        }
        return type.isMap() ? Shape.mapOf(content) : Shape.listOf(content);
      }
      return type.isBean() && !isPolymorphic(type) ? object(type) : Shape.UNKNOWN;
    } catch (RuntimeException | LinkageError unreadable) {
      return Shape.UNKNOWN;
    }
  }

  private static boolean isPolymorphic(JsonType type) {
    return type.typeInfo() != null || Modifier.isAbstract(type.raw().getModifiers());
  }

  private static Shape object(JsonType type) {
    Map<String, Memoized<Shape.Field>> fields = new HashMap<>();
    Beans.propertiesByName(type)
        .forEach((name, property) -> fields.put(name, new Memoized<>(() -> field(property))));
    return Shape.object(
        name -> {
          Memoized<Shape.Field> field = fields.get(name);
          return field == null ? Shape.Field.UNKNOWN : field.get();
        });
  }

  private static Shape.Field field(BeanProperty property) {
    if (property.hasOwnFormat()) {
      return Shape.Field.UNKNOWN;
    }
    return new Shape.Field(shape(property.type()), false, defaults(property));
  }

  private static List<DefaultRule> defaults(BeanProperty property) {
    try {
      Object tree = PropertyDefault.inCrd(property);
      return tree == null ? List.of() : List.of(DefaultRule.always(tree));
    } catch (RuntimeException doesNotFit) {
      return List.of();
    }
  }
}
