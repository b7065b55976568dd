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
 * Derives a {@link Shape} from a custom resource's class: where it has nested {@code ObjectMeta},
 * whose labels and annotations may hold stamps, and which defaults its CRD has from
 * {@code @Default}.
 *
 * <p>Everything else is compared as it was sent, because the server treats a custom resource unlike
 * a built-in type. It keeps zero values, and stores quantities as the given strings. It knows
 * neither Java initialisers nor the defaults of an embedded built-in type such as {@code
 * Container}.
 */
public final class DeclaredShapes {
  private static final Shape.Field LABELS_OR_ANNOTATIONS =
      Shape.Field.asSent(Shape.asSentMapOf(Shape.UNKNOWN));
  private static final Shape METADATA =
      Shape.object(
          name -> Stamps.MAPS.contains(name) ? LABELS_OR_ANNOTATIONS : Shape.Field.AS_SENT);

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shape(MAPPER.type(type));
        }
      };

  private DeclaredShapes() {}

  /** The shape of a class. Polymorphic parts, and those that Jackson cannot write, are unknown. */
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
