package dev.hygiene.fabric8.internal.beans;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value together with the Java classes and properties that it was written from. {@link
 * DtoNodes} makes these, and they never change afterwards.
 */
public sealed interface DtoNode {
  /**
   * The Java object that this JSON was written from. Null for strings, maps and collections, and
   * for JSON that cannot be traced to an object, such as the parts of a custom serializer's output.
   */
  @Nullable Object source();

  /** A string, a number, a boolean or null. */
  record Scalar(@Nullable Object value, @Nullable Object source) implements DtoNode {}

  /** A JSON array. */
  record Items(List<DtoNode> items, Order order, JsonType itemType, @Nullable Object source)
      implements DtoNode {}

  /**
   * A JSON object.
   *
   * @param type the class of the bean whose properties these are; null for a map
   * @param declaredType the class that is declared where the bean is held; null for a map, and for
   *     a bean whose JSON names its own type with a discriminator
   */
  record Fields(
      Map<String, Member> members,
      @Nullable Class<?> type,
      @Nullable Class<?> declaredType,
      @Nullable Object source)
      implements DtoNode {}

  /**
   * The value under one key of a JSON object.
   *
   * @param property null for an entry of a map and for an unknown field
   * @param value the Java value; null if it is not known
   * @param identifiesType whether it tells what type the object has, as a discriminator, a constant
   *     or a resource's {@code kind} does. Such a member is kept even if it equals its default.
   * @param inlinedBy the {@code @JsonUnwrapped} and {@code @JsonAnyGetter} properties that moved it
   *     up into this object
   */
  record Member(
      DtoNode node,
      @Nullable BeanProperty property,
      @Nullable Object value,
      boolean identifiesType,
      List<BeanProperty> inlinedBy) {
    static Member ofEntry(DtoNode node) {
      return new Member(node, null, null, false, List.of());
    }

    /** The default at which this member may be left out; null if it must always be written. */
    public @Nullable DtoNode omittableDefault() {
      return property == null || identifiesType ? null : property.defaultNode();
    }

    /**
     * Whether the default is a scalar that equals the Java value. Comparing their JSON would miss
     * this under {@code @JsonFormat}, which can write the value as "1" while the default is 1.
     */
    public boolean equalsScalarDefault() {
      Object defaultValue = property == null ? null : property.defaultValue().value();
      return defaultValue != null
          && value != null
          && omittableDefault() instanceof Scalar
          // Quantity.equals takes 1000m for 1, although their JSON differs.
          && !Beans.isModel(defaultValue.getClass())
          && value.equals(defaultValue);
    }
  }

  /** What the order of an array's items means. */
  enum Order {
    /** It is part of the value: a list, an array, or a set declared as {@code LinkedHashSet}. */
    LIST,
    /** Any other set whose class iterates in a fixed order, such as a {@code TreeSet}. */
    ORDERED_SET,
    /** A set whose order may differ from one JVM run to the next, such as {@code Set.of}. */
    UNORDERED_SET
  }
}
