package dev.hygiene.fabric8.internal.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.hygiene.core.internal.schema.BuiltInMap;
import dev.hygiene.core.internal.schema.BuiltInStruct;
import dev.hygiene.core.internal.schema.BuiltInTable;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Table;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of fabric8's built-in models. Field types come from the classes; defaults, zero values
 * and update rules come from the {@link BuiltInTable}.
 */
public final class ModelShapes {
  private static final String MODELS = "io.fabric8.kubernetes.api.model.";
  private static final Map<Integer, ModelShapes> FORMATS = new ConcurrentHashMap<>();

  private static final ClassValue<Boolean> BUILT_IN =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          // Gateway API and kustomize models share the package, but they are not built into the
          // server.
          String name = type.getName();
          return name.startsWith(MODELS)
              && type != GenericKubernetesResource.class
              && !name.startsWith(MODELS + "gatewayapi.")
              && !name.startsWith(MODELS + "kustomize.");
        }
      };

  private final boolean frozen;
  private final BuiltInTable table;
  private final Map<Class<?>, Shape> shapes = new ConcurrentHashMap<>();

  private ModelShapes(int format) {
    this.frozen = format != Table.CURRENT;
    this.table = BuiltInTable.of(format);
  }

  /** The shapes that use every row of the table. */
  public static ModelShapes current() {
    return frozenAt(Table.CURRENT);
  }

  /** The shapes that use only the rows which a restart hash format has frozen. */
  public static ModelShapes frozenAt(int format) {
    return FORMATS.computeIfAbsent(format, ModelShapes::new);
  }

  /** Whether the class models a type that is compiled into the API server. */
  public static boolean isBuiltIn(Class<?> type) {
    return BUILT_IN.get(type);
  }

  /** The shape of a built-in model class; unknown for any other class. */
  public Shape of(Class<?> type) {
    if (type == Quantity.class) {
      return Shape.QUANTITY;
    }
    return isBuiltIn(type) ? shapes.computeIfAbsent(type, this::read) : Shape.UNKNOWN;
  }

  // A model's fields are resolved on first use, because JSONSchemaProps contains itself.
  private Shape read(Class<?> type) {
    String typeName = type.getName().substring(MODELS.length());
    Map<String, Type> types = new HashMap<>();
    for (java.lang.reflect.Field field : type.getDeclaredFields()) {
      JsonProperty json = field.getAnnotation(JsonProperty.class);
      if (json != null) {
        types.put(json.value(), field.getGenericType());
      }
    }
    if (types.isEmpty()) {
      return Shape.UNKNOWN;
    }
    Map<String, Shape.Field> fields = new ConcurrentHashMap<>();
    return new BuiltInStruct(
        name -> {
          Shape.Field known = fields.get(name);
          if (known != null) {
            return known;
          }
          Type fieldType = types.get(name);
          return fieldType == null
              ? Shape.Field.UNKNOWN
              : fields.computeIfAbsent(name, unused -> describe(typeName, name, fieldType));
        },
        table.relations(typeName),
        table.updates(typeName));
  }

  private Shape.Field describe(String type, String name, Type fieldType) {
    boolean dropsZero =
        fieldType instanceof ParameterizedType
            ? !table.has(type, name, "keepsEmpty")
            : table.has(type, name, "plain");
    Shape leaf = null;
    if (table.has(type, name, "milli")) {
      leaf = Shape.Leaf.MILLI_QUANTITY;
    } else if (table.has(type, name, "bytes")) {
      leaf = Shape.Leaf.BYTES;
    }
    return new Shape.Field(shape(fieldType, leaf), dropsZero, table.defaults(type, name));
  }

  private Shape shape(Type type, @Nullable Shape leaf) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Type inner = arguments[arguments.length - 1];
      return generic.getRawType() == Map.class
          ? map(inner, leaf)
          : Shape.listOf(shape(inner, leaf));
    }
    if (leaf != null) {
      return leaf;
    }
    return type instanceof Class<?> plain ? of(plain) : Shape.UNKNOWN;
  }

  private Shape map(Type entry, @Nullable Shape leaf) {
    Shape shape = entry == String.class && leaf == null ? Shape.Leaf.TEXT : shape(entry, leaf);
    // To a restart hash, a null quantity or struct is the same as no entry.
    if (frozen || !(entry instanceof Class<?> model && isBuiltIn(model))) {
      return Shape.mapOf(shape);
    }
    return new BuiltInMap(
        new Shape.Field(shape, false, List.of()), entry == Quantity.class ? "0" : Map.of());
  }
}
