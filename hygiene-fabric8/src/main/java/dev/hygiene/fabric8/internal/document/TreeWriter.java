package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.PropertyDefault;
import dev.hygiene.fabric8.internal.document.DtoNode.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns nodes into plain trees, for one call. */
public final class TreeWriter {
  private final String subject;
  private final boolean omitsDefaults;
  private int depth;

  private TreeWriter(String subject, boolean omitsDefaults) {
    this.subject = subject;
    this.omitsDefaults = omitsDefaults;
  }

  /** The value as a new tree without nulls and defaults. */
  public static @Nullable Object withoutDefaults(Object value) {
    return minimal(value.getClass().getName()).tree(DtoNodes.of(value));
  }

  /** A writer of the shortest tree that reads back as the same effective object. */
  static TreeWriter minimal(String subject) {
    return new TreeWriter(subject, true);
  }

  /** A writer that leaves nothing out, and whose trees are equal if the objects are. */
  static TreeWriter complete(String subject) {
    return new TreeWriter(subject, false);
  }

  @Nullable Object tree(DtoNode node) {
    if (node instanceof DtoNode.Scalar scalar) {
      return scalar.value();
    }
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(subject);
    }
    Object tree = node instanceof DtoNode.Items items ? list(items) : fields((DtoNode.Fields) node);
    depth--;
    return tree;
  }

  /** Whether a member, which has this tree, says no more than its absence. */
  boolean isDefault(Member member, @Nullable Object tree) {
    BeanProperty property = member.property();
    DtoNode fallback =
        property == null || member.identifies() ? null : DtoNodes.defaultOf(property);
    if (property == null || fallback == null) {
      return false;
    }
    // @JsonFormat may spell a scalar otherwise than its default, which is written on its own.
    // A model's equals does not count, since it takes 1000m for 1.
    Object value = member.value();
    boolean sameScalar =
        fallback instanceof DtoNode.Scalar
            && value != null
            && !Beans.isModel(value.getClass())
            && value.equals(property.defaultValue().value());
    return sameScalar || JsonValues.same(tree, tree(fallback));
  }

  private Object list(DtoNode.Items items) {
    List<@Nullable Object> list = new ArrayList<>();
    for (DtoNode item : items.items()) {
      list.add(tree(item));
    }
    boolean sorts =
        omitsDefaults
            ? items.order() == DtoNode.Order.UNORDERED_SET
            : items.order() != DtoNode.Order.LIST;
    return sorts ? JsonValues.sorted(list) : list;
  }

  private Object fields(DtoNode.Fields fields) {
    Map<String, Object> kept = new LinkedHashMap<>();
    for (var entry : fields.members().entrySet()) {
      Member member = entry.getValue();
      Object tree = tree(member.node());
      if (!omitsDefaults
          || !isDefault(member, tree)
          || isNeeded(fields, requireNonNull(member.property()))) {
        kept.put(entry.getKey(), tree);
      }
    }
    return omitsDefaults ? withDerivedValues(fields, kept) : kept;
  }

  // A constructor or a getter may derive one default from another property. Then what a fresh
  // instance holds is not what this object would be read back with.
  private Object withDerivedValues(DtoNode.Fields fields, Map<String, Object> kept) {
    Map<String, Member> omitted = new LinkedHashMap<>(fields.members());
    omitted.keySet().removeAll(kept.keySet());
    omitted
        .values()
        .removeIf(
            member ->
                requireNonNull(member.property()).defaultValue().source()
                    != PropertyDefault.Source.INSTANCE);
    Class<?> type = fields.type();
    if (type == null || omitted.isEmpty() || kept.isEmpty()) {
      return kept;
    }
    Object readBack;
    try {
      readBack = MAPPER.type(type).read(kept);
    } catch (JacksonFailure writeOnly) {
      return kept;
    }
    for (var entry : omitted.entrySet()) {
      Member member = entry.getValue();
      BeanProperty property = requireNonNull(member.property());
      if (readBack != null
          && property.owner().raw().isInstance(readBack)
          && !JsonValues.same(
              MAPPER.write(property.get(readBack)),
              MAPPER.write(property.defaultValue().value()))) {
        kept.put(entry.getKey(), tree(member.node()));
      }
    }
    return kept;
  }

  private static boolean isNeeded(DtoNode.Fields owner, BeanProperty property) {
    List<String> typeMeta = List.of("apiVersion", "kind");
    JsonTypeInfo typeInfo = property.owner().typeInfo();
    return property.isRequired()
        || (typeMeta.contains(property.name()) && owner.members().keySet().containsAll(typeMeta))
        || (typeInfo != null && typeInfo.use() == JsonTypeInfo.Id.DEDUCTION);
  }
}
