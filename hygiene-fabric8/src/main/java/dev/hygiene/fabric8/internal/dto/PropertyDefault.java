package dev.hygiene.fabric8.internal.dto;

import dev.hygiene.core.internal.tree.Trees;
import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a property means when a document leaves it out.
 *
 * @param value the default, or null if there is none. It is shared: never change it.
 */
record PropertyDefault(@Nullable Object value, Source source) {
  private static final PropertyDefault NONE = new PropertyDefault(null, Source.INSTANCE);

  /** Where a default comes from. */
  enum Source {
    /** fabric8's {@code @Default}, which the CRD generator copies into the schema. */
    CRD,
    /** {@code @CodeDefault}. */
    CODE,
    /** An initialiser, a constructor or a primitive's zero. */
    INSTANCE
  }

  static PropertyDefault of(DtoProperty property) {
    if (property.owner().isModel() || property.isCatchAll()) {
      return NONE;
    }
    Annotation code = property.annotation(Annotations.CODE_DEFAULT);
    Annotation crd = property.annotation(Annotations.CRD_DEFAULT);
    if (code != null && crd != null) {
      throw property.error("it has both @CodeDefault and @Default. Keep one.");
    }
    if (crd != null) {
      // The generator reads the text as YAML, where nothing at all is no default.
      return new PropertyDefault(
          declared(property, crd, false), text(crd).isEmpty() ? Source.CODE : Source.CRD);
    }
    Object initial = initial(property);
    if (code == null) {
      return new PropertyDefault(initial, Source.INSTANCE);
    }
    Object value = declared(property, code, true);
    if (initial != null && !TreeOrder.same(Jackson.write(initial), Jackson.write(value))) {
      throw property.error(
          "its @CodeDefault can never apply, because a fresh instance already holds another value."
              + " Use a boxed type without an initialiser.");
    }
    return new PropertyDefault(value, Source.CODE);
  }

  private static @Nullable Object initial(DtoProperty property) {
    Object fresh = property.owner().fresh();
    if (fresh == null) {
      // A constructor that insists on one value still gets zero for a primitive that is left out.
      return Instances.takesValues(property.owner().raw())
          ? Instances.zero(property.type().raw())
          : null;
    }
    try {
      return property.get(fresh);
    } catch (IllegalArgumentException e) {
      // The getter derives its value from properties that a fresh instance lacks.
      return null;
    }
  }

  /** The default as fabric8's generator writes it into the CRD; null if it does not. */
  static @Nullable Object inCrd(DtoProperty property) {
    Annotation crd = property.annotation(Annotations.CRD_DEFAULT);
    if (crd == null || property.defaultValue().source() != Source.CRD) {
      return null;
    }
    // It knows no type arguments, so only an object gains the initialisers of its class.
    return property.type().isList() || property.type().isMap()
        ? parse(text(crd))
        : Jackson.write(property.defaultValue().value());
  }

  // fabric8 takes whatever starts with a bracket for strict JSON.
  private static @Nullable Object parse(String text) {
    try {
      return Jackson.parse(text);
    } catch (RuntimeException notJson) {
      return new YamlText(text).tree();
    }
  }

  private static String text(Annotation annotation) {
    return (String) Annotations.element(annotation, "value");
  }

  private static Object declared(DtoProperty property, Annotation annotation, boolean literal) {
    String text = text(annotation);
    JsonType type = property.type();
    if (type.raw() == String.class && (literal || text.isEmpty())) {
      return text;
    }
    Object value;
    try {
      Object tree = parse(text);
      value = type.read(tree);
      if (wasCoerced(tree, value)) {
        value = null;
      }
    } catch (RuntimeException e) {
      value = null;
    }
    if (value == null) {
      throw property.error(
          "its @%s does not fit the type %s. Write a value of that type in JSON or YAML."
              .formatted(annotation.annotationType().getSimpleName(), type.raw().getSimpleName()));
    }
    return value;
  }

  // Jackson reads 5 as true, 1.5 as a long and 0 as an enum's first constant, and it skips the
  // misspelt fields of an object.
  private static boolean wasCoerced(@Nullable Object tree, @Nullable Object value) {
    if (value instanceof Enum) {
      return tree instanceof Number && !(Jackson.write(value) instanceof Number);
    }
    if (value instanceof Boolean || value instanceof Long || value instanceof Integer) {
      return !(tree instanceof String) && !TreeOrder.same(tree, value);
    }
    if (tree instanceof Map<?, ?> fields && value != null) {
      Set<Object> unknown = new HashSet<>(fields.keySet());
      unknown.removeAll(Trees.map(Jackson.write(value)).keySet());
      JsonType.of(value.getClass()).properties().forEach(each -> unknown.remove(each.name()));
      return !unknown.isEmpty();
    }
    return false;
  }
}
