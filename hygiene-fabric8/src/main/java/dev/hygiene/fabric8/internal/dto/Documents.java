package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.internal.dto.Node.Slot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shortest document that reads back as the same effective object. */
public final class Documents extends Pruner {
  Documents(String subject) {
    super(subject);
  }

  /** The value as a new tree without nulls and defaults. */
  public static @Nullable Object minimal(Object value) {
    return new Documents(value.getClass().getName()).tree(node(value));
  }

  static Node node(Object value) {
    return Nodes.of(value, JsonType.of(value.getClass()), type -> {});
  }

  @Override
  boolean sorts(Node.Order order) {
    return order == Node.Order.UNORDERED_SET;
  }

  @Override
  boolean keeps(Node.Fields owner, Slot slot, @Nullable Object tree) {
    return !isDefault(slot, tree) || isNeeded(owner, requireNonNull(slot.property()));
  }

  private static boolean isNeeded(Node.Fields owner, DtoProperty property) {
    List<String> typeMeta = List.of("apiVersion", "kind");
    JsonTypeInfo typeInfo = property.owner().typeInfo();
    return property.isRequired()
        || (typeMeta.contains(property.name()) && owner.slots().keySet().containsAll(typeMeta))
        || (typeInfo != null && typeInfo.use() == JsonTypeInfo.Id.DEDUCTION);
  }
}
