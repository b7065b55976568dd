package dev.hygiene.fabric8.internal.document;

import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.Memoized;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A JSON value together with what the object that it came from knows about it. */
sealed interface DtoNode {
  /** Text, a number, a boolean or null. */
  record Scalar(@Nullable Object value) implements DtoNode {}

  /** A list. */
  record Items(List<DtoNode> items, Order order, JsonType itemType) implements DtoNode {}

  /**
   * An object or a map.
   *
   * @param type the class of the DTO; null for a map
   */
  record Fields(Map<String, Member> members, @Nullable Class<?> type) implements DtoNode {}

  /**
   * The value under one of an object's keys.
   *
   * @param deferred its node, made apart from its owner's so that deep objects need little stack
   * @param property the DTO property; null for an entry of a map and for an unknown field
   * @param value the Java object, for a property
   * @param identifies whether it says what type of object this is
   */
  record Member(
      Memoized<DtoNode> deferred,
      @Nullable BeanProperty property,
      @Nullable Object value,
      boolean identifies) {
    static Member entry(Supplier<DtoNode> node) {
      return new Member(new Memoized<>(node), null, null, false);
    }

    DtoNode node() {
      return deferred.get();
    }

    Member identifying() {
      return new Member(deferred, property, value, true);
    }
  }

  /** What the order of a list's items means. */
  enum Order {
    /** It is part of the value. */
    LIST,
    /** It is reproducible, but only by the choice of the set's implementation. */
    ORDERED_SET,
    /** It may differ from one JVM run to the next. */
    UNORDERED_SET
  }
}
