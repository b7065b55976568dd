package dev.hygiene.fabric8.internal.dto;

import dev.hygiene.fabric8.internal.dto.Node.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns nodes into a plain tree without the properties that are at their defaults. */
abstract class Pruner {
  private final String subject;
  private int depth;

  /** A pruner for one call, whose errors name this subject. */
  Pruner(String subject) {
    this.subject = subject;
  }

  /** A pruner that leaves nothing out, and whose trees are equal if the objects are. */
  static Pruner keepingAll(String subject) {
    return new Pruner(subject) {
      @Override
      boolean sorts(Node.Order order) {
        return order != Node.Order.LIST;
      }

      @Override
      boolean keeps(Node.Fields owner, Slot slot, @Nullable Object tree) {
        return true;
      }
    };
  }

  /** Whether a list of this order is sorted. */
  abstract boolean sorts(Node.Order order);

  /** Whether a slot, which has this tree, is written. */
  abstract boolean keeps(Node.Fields owner, Slot slot, @Nullable Object tree);

  @Nullable Object scalar(@Nullable Object value) {
    return value;
  }

  @Nullable Object model(Node.Model model) {
    return tree(model.content());
  }

  Object object(Node.Fields fields, Map<String, Object> kept) {
    return kept;
  }

  final @Nullable Object tree(Node node) {
    if (node instanceof Node.Scalar scalar) {
      return scalar(scalar.value());
    }
    if (node instanceof Node.Model model) {
      return model(model);
    }
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(subject);
    }
    Object tree = node instanceof Node.Items items ? list(items) : fields((Node.Fields) node);
    depth--;
    return tree;
  }

  /** Whether a slot, which has this tree, says no more than its absence. */
  final boolean isDefault(Slot slot, @Nullable Object tree) {
    DtoProperty property = slot.property();
    Node fallback = property == null || slot.identifies() ? null : property.defaultNode();
    if (property == null || fallback == null) {
      return false;
    }
    // @JsonFormat may spell a scalar otherwise than its default, which is written on its own.
    boolean sameScalar =
        fallback instanceof Node.Scalar
            && Objects.equals(slot.value(), property.defaultValue().value());
    return sameScalar || TreeOrder.same(tree, tree(fallback));
  }

  private Object list(Node.Items items) {
    List<@Nullable Object> list = new ArrayList<>();
    for (Node item : items.items()) {
      list.add(tree(item));
    }
    if (sorts(items.order())) {
      list.sort(TreeOrder::compare);
    }
    return list;
  }

  private Object fields(Node.Fields fields) {
    Map<String, Object> kept = new LinkedHashMap<>();
    for (var entry : fields.slots().entrySet()) {
      Object tree = tree(entry.getValue().node());
      if (keeps(fields, entry.getValue(), tree)) {
        kept.put(entry.getKey(), tree);
      }
    }
    return object(fields, kept);
  }
}
