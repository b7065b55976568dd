package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.internal.dto.Node.Slot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  // A constructor or a getter may derive one default from another property. Then what a fresh
  // instance holds is not what this object would be read back with.
  @Override
  Object object(Node.Fields fields, Map<String, Object> kept) {
    Map<String, Slot> omitted = new LinkedHashMap<>(fields.slots());
    omitted.keySet().removeAll(kept.keySet());
    omitted
        .values()
        .removeIf(
            slot ->
                requireNonNull(slot.property()).defaultValue().source()
                    != PropertyDefault.Source.INSTANCE);
    Class<?> type = fields.type();
    if (type == null || omitted.isEmpty() || kept.isEmpty()) {
      return kept;
    }
    Object readBack;
    try {
      readBack = JsonType.of(type).read(kept);
    } catch (Jackson.Failure writeOnly) {
      return kept;
    }
    for (var entry : omitted.entrySet()) {
      Slot slot = entry.getValue();
      DtoProperty property = requireNonNull(slot.property());
      if (readBack != null
          && property.owner().raw().isInstance(readBack)
          && !TreeOrder.same(
              Jackson.write(property.get(readBack)),
              Jackson.write(property.defaultValue().value()))) {
        kept.put(entry.getKey(), tree(slot.node()));
      }
    }
    return kept;
  }

  private static boolean isNeeded(Node.Fields owner, DtoProperty property) {
    List<String> typeMeta = List.of("apiVersion", "kind");
    JsonTypeInfo typeInfo = property.owner().typeInfo();
    return property.isRequired()
        || (typeMeta.contains(property.name()) && owner.slots().keySet().containsAll(typeMeta))
        || (typeInfo != null && typeInfo.use() == JsonTypeInfo.Id.DEDUCTION);
  }
}
