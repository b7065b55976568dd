package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import dev.hygiene.core.internal.schema.DefaultRule;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a custom resource's class tells of its schema: where its templates have their metadata, and
 * which defaults its CRD holds. The server drops no zero from a custom resource, stores its
 * quantities as text, and knows neither initialisers nor the defaults of the built-in types that a
 * class embeds.
 */
public final class DeclaredShapes {
  private static final Shape.Field STAMPED = Shape.Field.asSent(Shape.asSentMapOf(Shape.UNKNOWN));
  private static final Shape METADATA =
      Shape.object(name -> Stamps.MAPS.contains(name) ? STAMPED : Shape.Field.AS_SENT);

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
    if (type.raw() == ObjectMeta.class) {
      return METADATA;
    }
    try {
      if (type.isMap() || type.isList()) {
        Shape content = shape(type.content());
        if (content == Shape.UNKNOWN) {
          return Shape.UNKNOWN;
        }
        return type.isMap() ? Shape.asSentMapOf(content) : Shape.listOf(content);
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
          return field == null ? Shape.Field.AS_SENT : field.get();
        });
  }

  private static Shape.Field field(BeanProperty property) {
    if (property.hasOwnFormat()) {
      return Shape.Field.AS_SENT;
    }
    return new Shape.Field(shape(property.type()), false, defaults(property), true);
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
