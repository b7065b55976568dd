package dev.hygiene.fabric8.internal.dto;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A JSON value together with what the object that it came from knows about it. */
sealed interface Node {
  /** The JSON value itself, whether or not it is a model's. */
  static Node unwrap(Node node) {
    return node instanceof Model model ? model.content() : node;
  }

  /** Text, a number, a boolean or null. */
  record Scalar(@Nullable Object value) implements Node {}

  /** A list. */
  record Items(List<Node> items, Order order, JsonType itemType) implements Node {}

  /**
   * An object or a map.
   *
   * @param type the class of the DTO; null for a map
   * @param unnamedSubtype whether another class could stand here and be written the same
   */
  record Fields(Map<String, Slot> slots, @Nullable Class<?> type, boolean unnamedSubtype)
      implements Node {}

  /** One of fabric8's own model objects. */
  record Model(Object object, Node content) implements Node {}

  /**
   * A value under its name.
   *
   * @param paired its node, made apart from its owner's so that deep objects need little stack
   * @param property the DTO property; null for an entry of a map and for an unknown field
   * @param value the Java object, for a property
   * @param identifies whether it says what type of object this is
   * @param restarts false if {@code @NoRestart} covers it
   */
  record Slot(
      Lazy<Node> paired,
      @Nullable DtoProperty property,
      @Nullable Object value,
      boolean identifies,
      boolean restarts) {
    Node node() {
      return paired.get();
    }

    static Slot entry(Supplier<Node> node) {
      return new Slot(new Lazy<>(node), null, null, false, true);
    }

    Slot withoutRestart() {
      return new Slot(paired, property, value, identifies, false);
    }

    Slot identifying() {
      return new Slot(paired, property, value, true, restarts);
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
