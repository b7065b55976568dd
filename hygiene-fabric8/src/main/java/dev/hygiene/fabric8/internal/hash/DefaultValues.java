package dev.hygiene.fabric8.internal.hash;

import static dev.hygiene.fabric8.internal.hash.HashedProperty.MAPPER;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.Reflection;
import java.lang.annotation.Annotation;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rule 4: finds a property's default in its annotation, or else in a fresh instance. */
final class DefaultValues {
  private DefaultValues() {}

  /** The default; null if there is none. */
  static @Nullable Object of(HashedProperty hashed) {
    Accessor property = hashed.accessor();
    if (HashedProperty.isModel(property.owner().raw()) || hashed.isCatchAll()) {
      return null;
    }
    Annotation code = hashed.annotation("dev.hygiene.fabric8.dto.CodeDefault");
    Annotation crd = hashed.annotation("io.fabric8.generator.annotation.Default");
    if (code != null && crd != null) {
      throw property.error("it has both @CodeDefault and @Default. Keep one.");
    }
    if (crd != null) {
      return declared(property, crd, false);
    }
    Object initial = initial(property);
    if (code == null) {
      return initial;
    }
    Object value = declared(property, code, true);
    if (initial != null && !TreeOrder.same(MAPPER.write(initial), MAPPER.write(value))) {
      throw property.error(
          "its @CodeDefault can never apply, because a fresh instance already holds another value."
              + " Use a boxed type without an initialiser.");
    }
    return value;
  }

  private static @Nullable Object initial(Accessor property) {
    Object fresh = FreshInstances.fresh(property.owner().raw());
    if (fresh == null) {
      // A constructor that insists on one value still gets zero for a primitive that is left out.
      return FreshInstances.takesValues(property.owner().raw())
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

  private static Object declared(Accessor property, Annotation annotation, boolean literal) {
    String text = (String) Reflection.element(annotation, "value");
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

  // fabric8 takes whatever starts with a bracket for strict JSON.
  private static @Nullable Object parse(String text) {
    try {
      return MAPPER.parse(text);
    } catch (RuntimeException notJson) {
      return DefaultYaml.read(text);
    }
  }

  // Jackson reads 5 as true, 1.5 as a long and 0 as an enum's first constant, and it skips the
  // misspelt fields of an object.
  private static boolean wasCoerced(@Nullable Object tree, @Nullable Object value) {
    if (value instanceof Enum) {
      return tree instanceof Number && !(MAPPER.write(value) instanceof Number);
    }
    if (value instanceof Boolean || value instanceof Long || value instanceof Integer) {
      return !(tree instanceof String) && !TreeOrder.same(tree, value);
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
