package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.DtoNode;
import dev.hygiene.fabric8.internal.beans.DtoNode.Member;
import dev.hygiene.fabric8.internal.beans.DtoNodes;
import dev.hygiene.fabric8.internal.beans.Fabric8Syntax;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.PropertyDefault;
import dev.hygiene.fabric8.internal.beans.RawValues;
import dev.hygiene.fabric8.internal.beans.TypeCache;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@link DtoNode}s into trees of maps and lists, with or without their defaults. An instance
 * serves one call on one thread.
 */
public final class TreeWriter {
  private static final List<String> TYPE_META = List.of("apiVersion", "kind");

  /** The minimal trees of those defaults that are objects or lists. */
  private static final TypeCache<Map<BeanProperty, Object>> DEFAULT_TREES =
      new TypeCache<>(type -> new ConcurrentHashMap<>());

  private final String dtoClass;
  private final boolean omitsDefaults;
  private int depth;

  private TreeWriter(String dtoClass, boolean omitsDefaults) {
    this.dtoClass = dtoClass;
    this.omitsDefaults = omitsDefaults;
  }

  /** The value as a new tree without nulls and defaults. */
  public static @Nullable Object withoutDefaults(Object value) {
    return minimal(value.getClass().getName()).tree(DtoNodes.of(value));
  }

  /**
   * A writer of the smallest tree that gives the same object once it is read and its defaults are
   * filled in.
   */
  static TreeWriter minimal(String dtoClass) {
    return new TreeWriter(dtoClass, true);
  }

  /** A writer that keeps defaults and sorts all sets, so that equal objects have equal trees. */
  static TreeWriter complete(String dtoClass) {
    return new TreeWriter(dtoClass, false);
  }

  @Nullable Object tree(DtoNode node) {
    if (node instanceof DtoNode.Scalar scalar) {
      String rawText = RawValues.textOf(scalar.value());
      return rawText == null ? scalar.value() : parsed(rawText);
    }
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(dtoClass);
    }
    Object tree = node instanceof DtoNode.Items items ? list(items) : fields((DtoNode.Fields) node);
    depth--;
    return tree;
  }

  private @Nullable Object parsed(String rawText) {
    // In a list, a bare string or number is parsed as JSON too.
    if (Fabric8Syntax.INSTANCE.json("[" + rawText + "]") instanceof List<?> list
        && list.size() == 1) {
      return list.get(0);
    }
    throw new IllegalArgumentException(
        dtoClass
            + ": the text of a @JsonRawValue is not JSON. Correct it, or remove the annotation.");
  }

  /** Whether a member with this minimal tree equals its default, and so may be left out. */
  boolean isDefault(Member member, @Nullable Object tree) {
    DtoNode defaultNode = member.omittableDefault();
    if (defaultNode == null) {
      return false;
    }
    if (defaultNode instanceof DtoNode.Scalar) {
      return member.equalsScalarDefault() || JsonValues.same(tree, tree(defaultNode));
    }
    BeanProperty property = requireNonNull(member.property());
    Map<BeanProperty, Object> known = DEFAULT_TREES.get(property.owner());
    // computeIfAbsent would not do, because writing a default looks up the defaults inside it.
    if (!known.containsKey(property)) {
      known.put(property, requireNonNull(tree(defaultNode)));
    }
    return JsonValues.same(tree, known.get(property));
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
    List<Map.Entry<String, Member>> atUndeclaredDefault = new ArrayList<>();
    for (var entry : fields.members().entrySet()) {
      Member member = entry.getValue();
      BeanProperty property = member.property();
      Object tree = tree(member.node());
      if (!omitsDefaults
          || property == null
          || !isDefault(member, tree)
          || isNeededToReadBack(fields, property)) {
        kept.put(entry.getKey(), tree);
      } else if (property.defaultValue().source() == PropertyDefault.Source.INSTANCE) {
        atUndeclaredDefault.add(entry);
      }
    }
    Class<?> type = fields.type();
    if (type != null && !atUndeclaredDefault.isEmpty() && !kept.isEmpty()) {
      restoreDerivedValues(type, atUndeclaredDefault, kept);
    }
    return kept;
  }

  /**
   * Puts back the omitted members that would be read back with another value. A constructor or a
   * getter may derive a default from another property. If {@code admin} defaults to {@code port +
   * 1}, a fresh instance has 80 and 81, but {@code {"port":90}} is read back with 91, so an {@code
   * admin} of 81 has to be written.
   */
  private void restoreDerivedValues(
      Class<?> type, List<Map.Entry<String, Member>> omitted, Map<String, Object> kept) {
    Object readBack;
    try {
      readBack = MAPPER.type(type).read(kept);
    } catch (JacksonFailure classCannotBeRead) {
      return;
    }
    for (var entry : omitted) {
      Member member = entry.getValue();
      BeanProperty property = requireNonNull(member.property());
      if (readBack != null
          && property.owner().raw().isInstance(readBack)
          && !JsonValues.same(MAPPER.write(property.get(readBack)), property.defaultJson())) {
        kept.put(entry.getKey(), tree(member.node()));
      }
    }
  }

  private static boolean isNeededToReadBack(DtoNode.Fields owner, BeanProperty property) {
    JsonTypeInfo typeInfo = property.owner().typeInfo();
    return property.isRequired()
        || (TYPE_META.contains(property.name()) && owner.members().keySet().containsAll(TYPE_META))
        // With DEDUCTION, Jackson chooses the subtype by the keys that are present.
        || (typeInfo != null && typeInfo.use() == JsonTypeInfo.Id.DEDUCTION);
  }
}
