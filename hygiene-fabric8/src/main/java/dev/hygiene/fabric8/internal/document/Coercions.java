package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.YamlScalars;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.Reflection;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a document of which Jackson has changed a value to make it fit the class. It reads {@code
 * version: 1.10} into a string as "1.1", and {@code replicas: 2.5} into a long as 2. The API server
 * refuses both. This walks the document beside the DTO that was read from it.
 */
final class Coercions {
  private static final Set<Class<?>> INTEGERS =
      Set.of(Byte.class, Short.class, Integer.class, Long.class, BigInteger.class);

  private final Class<?> root;
  private final Set<Path> respelled;

  private Coercions(Class<?> root, Set<Path> respelled) {
    this.root = root;
    this.respelled = respelled;
  }

  /** Throws an {@link IllegalArgumentException} with the field and the cure, but not the value. */
  static void refuse(@Nullable Object document, Set<Path> respelled, Object dto) {
    Coercions coercions = new Coercions(dto.getClass(), respelled);
    JsonType type = MAPPER.type(dto.getClass());
    if ("List".equals(Trees.get(document, "kind"))
        && Trees.get(document, "items") != null
        && type.isBean()
        && !(dto instanceof GenericKubernetesResource)
        && !Beans.propertiesByName(type).containsKey("items")) {
      throw coercions.refusal(Path.of("kind"), "it is a List. Pass one of its items.");
    }
    coercions.check(document, dto, type, Path.ROOT);
  }

  private void check(
      @Nullable Object written, @Nullable Object read, JsonType declared, Path path) {
    if (written == null || read == null || written instanceof String || written.equals(read)) {
      return;
    }
    JsonType type = declared.actual(read);
    if (written instanceof List<?> items) {
      if (type.isList()) {
        checkItems(items, read, declared.content(), path);
      }
    } else if (!(written instanceof Map)) {
      checkScalar(written, read, path);
    } else if (read instanceof Map<?, ?> map) {
      Map<String, Object> entries = Trees.map(written);
      map.forEach(
          (key, value) -> {
            String name = String.valueOf(key);
            check(entries.get(name), value, declared.content(), path.field(name));
          });
    } else {
      Beans.properties(type).forEach(each -> checkProperty(Trees.map(written), read, each, path));
    }
  }

  private void checkProperty(
      Map<String, Object> written, Object bean, BeanProperty property, Path path) {
    String key = ThreeWayMerge.keyOf(property.name(), property, written);
    if (property.holdsUnknownFields() || property.unwrapped() != null) {
      check(written, property.get(bean), property.type(), path);
    } else if (written.containsKey(key)) {
      check(written.get(key), property.get(bean), property.type(), path.field(key));
    } else if (YamlScalars.read(key) instanceof Boolean flag
        && written.containsKey(flag.toString())) {
      throw refusal(path.field(key), "YAML reads this key as " + flag + ", so quote it.");
    }
  }

  private void checkItems(List<?> written, Object container, JsonType itemType, Path path) {
    List<@Nullable Object> items = Reflection.items(container);
    boolean aligned = !(container instanceof Set) && items.size() == written.size();
    for (int i = 0; i < written.size(); i++) {
      Object item = aligned ? items.get(i) : reread(written.get(i), itemType);
      check(written.get(i), item, itemType, path.child(new Step.Index(i)));
    }
  }

  // A set loses the document's order and duplicates, so its items are read again one by one.
  private static @Nullable Object reread(@Nullable Object item, JsonType type) {
    try {
      return type.read(item);
    } catch (JacksonFailure needsItsOwner) {
      return null;
    }
  }

  @SuppressWarnings("EnumOrdinal") // Jackson takes a number for the position of a constant.
  private void checkScalar(Object written, Object read, Path path) {
    // An author's CRD may allow a number where the class has a string, so there only a changed
    // spelling is refused.
    if (read instanceof String && (respelled.contains(path) || Beans.isModel(root))) {
      throw refusal(path, "it must be text, so quote it.");
    }
    if (INTEGERS.contains(read.getClass())
        && written instanceof Number
        && !JsonValues.same(written, read)) {
      throw refusal(path, "it must be a whole number that fits its type. Correct it.");
    }
    if (read instanceof Boolean && written instanceof Number) {
      throw refusal(path, "it must be true or false. Correct it.");
    }
    if (read instanceof Enum<?> constant
        && written.equals(constant.ordinal())
        && !written.toString().equals(String.valueOf(MAPPER.write(constant)))) {
      throw refusal(path, "it must be the name of a constant. Correct it.");
    }
  }

  private IllegalArgumentException refusal(Path path, String problemAndCure) {
    return new IllegalArgumentException(
        "The document does not fit %s at %s: %s".formatted(root.getName(), path, problemAndCure));
  }
}
