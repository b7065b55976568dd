package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import dev.hygiene.core.internal.tree.Trees;
import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The value that a property has when a document leaves it out. It comes from {@code @CodeDefault}
 * or fabric8's {@code @Default}, or else from a fresh instance of the class. fabric8's own models
 * have no such defaults.
 *
 * @param value the default, or null if there is none. It is shared, so never change it.
 * @param source where it comes from
 */
public record PropertyDefault(@Nullable Object value, Source source) {
  private static final String CODE_DEFAULT = "dev.hygiene.fabric8.dto.CodeDefault";
  private static final String CRD_DEFAULT = "io.fabric8.generator.annotation.Default";
  private static final PropertyDefault NONE = new PropertyDefault(null, Source.INSTANCE);

  /** Where a default comes from. */
  public enum Source {
    /** fabric8's {@code @Default}, which the CRD generator copies into the schema. */
    CRD,
    /** {@code @CodeDefault}. */
    CODE,
    /** An initialiser, a constructor or a primitive's zero. */
    INSTANCE
  }

  static PropertyDefault of(BeanProperty property) {
    if (Beans.isModel(property.owner().raw()) || property.holdsUnknownFields()) {
      return NONE;
    }
    Annotation code = property.annotation(CODE_DEFAULT);
    Annotation crd = property.annotation(CRD_DEFAULT);
    if (code != null && crd != null) {
      throw property.error("it has both @CodeDefault and @Default. Keep one.");
    }
    if (crd != null) {
      // fabric8's generator reads the text as YAML, and puts no default into the CRD if it is
      // empty.
      return new PropertyDefault(
          declared(property, crd, false), text(crd).isEmpty() ? Source.CODE : Source.CRD);
    }
    Object initial = initial(property);
    if (code == null) {
      return new PropertyDefault(initial, Source.INSTANCE);
    }
    Object value = declared(property, code, true);
    if (initial != null && !JsonValues.same(MAPPER.write(initial), MAPPER.write(value))) {
      throw property.error(
          "its @CodeDefault can never apply, because a fresh instance already holds another value."
              + " Use a boxed type without an initialiser.");
    }
    return new PropertyDefault(value, Source.CODE);
  }

  private static @Nullable Object initial(BeanProperty property) {
    Object fresh = FreshInstances.create(property.owner().raw());
    if (fresh == null) {
      // The constructor rejected nulls. Jackson would still pass it zero for a missing primitive.
      return FreshInstances.hasCreator(property.owner().raw())
          ? Reflection.zero(property.type().raw())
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
  static @Nullable Object inCrd(BeanProperty property) {
    Annotation crd = property.annotation(CRD_DEFAULT);
    if (crd == null || property.defaultValue().source() != Source.CRD) {
      return null;
    }
    // The generator reads the text as the property's raw class and writes it again. So an object
    // gains the initialisers of its class, but the items of a list or a map do not.
    return property.type().isList() || property.type().isMap()
        ? parse(text(crd))
        : MAPPER.write(property.defaultValue().value());
  }

  // fabric8 parses any text that starts with a bracket as strict JSON, and so fails on [a, b].
  private static @Nullable Object parse(String text) {
    try {
      return MAPPER.parse(text);
    } catch (RuntimeException notJson) {
      return YamlDefault.read(text);
    }
  }

  private static String text(Annotation annotation) {
    return (String) Reflection.element(annotation, "value");
  }

  private static Object declared(BeanProperty property, Annotation annotation, boolean literal) {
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

  // Jackson accepts text that is probably a mistake: it reads 5 as true, 1.5 as a long and 0 as an
  // enum's first constant, and it skips the misspelt fields of an object.
  private static boolean wasCoerced(@Nullable Object tree, @Nullable Object value) {
    if (value instanceof Enum) {
      return tree instanceof Number && !(MAPPER.write(value) instanceof Number);
    }
    if (value instanceof Boolean || value instanceof Long || value instanceof Integer) {
      return !(tree instanceof String) && !JsonValues.same(tree, value);
    }
    if (tree instanceof Map<?, ?> fields && value != null) {
      Set<Object> unknown = new HashSet<>(fields.keySet());
      unknown.removeAll(Trees.map(MAPPER.write(value)).keySet());
      MAPPER.type(value.getClass()).accessors().forEach(each -> unknown.remove(each.name()));
      return !unknown.isEmpty();
    }
    return false;
  }
}
