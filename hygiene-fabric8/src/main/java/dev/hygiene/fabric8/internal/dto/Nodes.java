package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.dto.Node.Order;
import dev.hygiene.fabric8.internal.dto.Node.Slot;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks an object beside the JSON that Jackson writes for it, and pairs the two. */
final class Nodes {
  private static final Set<Include> LOSSY =
      EnumSet.of(Include.NON_EMPTY, Include.NON_DEFAULT, Include.CUSTOM);

  private Nodes() {}

  /** The node of a value that stands on its own. */
  static Node of(Object value, JsonType declared, Consumer<JsonType> eachType) {
    ObjectGraph.check(value, eachType);
    try {
      return completed(pair(value, Jackson.write(value), new Place(declared, null, false)));
    } catch (Jackson.Failure e) {
      throw new IllegalArgumentException(
          "%s: Jackson cannot write it (%s). Pass it to KubernetesSerialization.asJson to see why."
              .formatted(value.getClass().getName(), e.getMessage()));
    } catch (StackOverflowError e) {
      // Only what a custom serializer writes is hidden from the check above.
      throw ObjectGraph.tooDeep(value.getClass().getName());
    }
  }

  /** The node of a property's default; null if it has none. */
  static @Nullable Node defaultOf(DtoProperty property) {
    Object value = property.defaultValue().value();
    if (value == null) {
      return null;
    }
    ObjectGraph.check(value, type -> {});
    return completed(restart(pair(value, Jackson.write(value), Place.of(property)), property));
  }

  private static Node completed(Node root) {
    Deque<Node> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      Node node = Node.unwrap(open.pop());
      if (node instanceof Node.Items items) {
        open.addAll(items.items());
      } else if (node instanceof Node.Fields fields) {
        fields.slots().values().forEach(slot -> open.add(slot.node()));
      }
    }
    return root;
  }

  /** The name of the field that holds a subtype's name; null if none does. */
  static @Nullable String discriminator(@Nullable JsonTypeInfo info) {
    if (info == null || info.use() == JsonTypeInfo.Id.NONE) {
      return null;
    }
    return info.property().isEmpty() ? info.use().getDefaultPropertyName() : info.property();
  }

  /**
   * Where a value stands.
   *
   * @param written whether the tree comes from the enclosing object's JSON, which leaves out the
   *     name of a subtype wherever no type is declared
   */
  private record Place(JsonType declared, @Nullable JsonTypeInfo typeInfo, boolean written) {
    static Place of(DtoProperty property) {
      return new Place(property.type(), property.annotation(JsonTypeInfo.class), true);
    }

    Place content() {
      return new Place(declared.content(), typeInfo, true);
    }
  }

  private static Node pair(@Nullable Object value, @Nullable Object tree, Place place) {
    if (value == null || value instanceof String) {
      return plain(tree);
    }
    JsonType type = place.declared().actual(value);
    if (value instanceof Map<?, ?> map && tree instanceof Map) {
      return new Node.Fields(entries(map, Trees.map(tree), place.content()), null, false);
    }
    if (type.isList() && tree instanceof List<?> written) {
      return items(value, written, place);
    }
    Node node = type.isBean() ? bean(value, type, tree, place) : plain(tree);
    return type.isModel() ? new Node.Model(value, node) : node;
  }

  private static Node plain(@Nullable Object tree) {
    if (tree instanceof Map) {
      return new Node.Fields(entries(Map.of(), Trees.map(tree), null), null, false);
    }
    if (tree instanceof List<?> list) {
      List<Node> items = new ArrayList<>();
      for (Object item : list) {
        items.add(plain(item));
      }
      return new Node.Items(items, Order.LIST, JsonType.ANY);
    }
    return new Node.Scalar(tree instanceof byte[] ? TreeOrder.scalar(tree) : tree);
  }

  private static Node items(Object container, List<?> written, Place place) {
    List<@Nullable Object> values = ObjectGraph.items(container);
    if (values.size() != written.size()) {
      return plain(written);
    }
    List<Node> items = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      items.add(pair(values.get(i), written.get(i), place.content()));
    }
    if (!(container instanceof Set) || place.declared().raw() == LinkedHashSet.class) {
      return new Node.Items(items, Order.LIST, place.declared().content());
    }
    boolean ordered =
        container instanceof LinkedHashSet
            || container instanceof SortedSet
            || container instanceof EnumSet;
    return new Node.Items(
        items, ordered ? Order.ORDERED_SET : Order.UNORDERED_SET, place.declared().content());
  }

  private static Map<String, Slot> entries(
      Map<?, ?> map, Map<String, Object> tree, @Nullable Place content) {
    Map<String, Object> values = byName(map);
    Map<String, Slot> slots = new LinkedHashMap<>();
    for (var entry : tree.entrySet()) {
      Supplier<Node> node =
          () ->
              content == null
                  ? plain(entry.getValue())
                  : pair(values.get(entry.getKey()), entry.getValue(), content);
      slots.put(entry.getKey(), Slot.entry(node));
    }
    return slots;
  }

  private static Map<String, Object> byName(Map<?, ?> map) {
    Map<String, Object> values = new HashMap<>();
    for (var entry : map.entrySet()) {
      Object key = entry.getKey();
      String name =
          key instanceof String text
              ? text
              : Trees.map(Jackson.write(Map.of(key, ""))).keySet().iterator().next();
      values.put(name, entry.getValue());
    }
    return values;
  }

  private static Node bean(Object bean, JsonType type, @Nullable Object written, Place place) {
    JsonTypeInfo info = place.typeInfo() == null ? type.typeInfo() : place.typeInfo();
    Class<?> declared = place.declared().raw();
    boolean undeclared = place.typeInfo() == null && place.declared().typeInfo() == null;
    Object tree = info != null && undeclared && place.written() ? Jackson.write(bean) : written;
    String discriminator = discriminator(info);
    JsonTypeInfo.As style = info == null || discriminator == null ? null : info.include();
    if (style == JsonTypeInfo.As.WRAPPER_ARRAY && Trees.list(tree).size() == 2) {
      List<Object> pair = Trees.list(tree);
      Node content = fields(bean, type, pair.get(1), null, false);
      return new Node.Items(List.of(plain(pair.get(0)), content), Order.LIST, JsonType.ANY);
    }
    if (style == JsonTypeInfo.As.WRAPPER_OBJECT && Trees.map(tree).size() == 1) {
      var wrapper = Trees.map(tree).entrySet().iterator().next();
      Node content = fields(bean, type, wrapper.getValue(), null, false);
      return new Node.Fields(Map.of(wrapper.getKey(), Slot.entry(() -> content)), null, false);
    }
    boolean subtype =
        declared == Object.class
            ? type.lineage().stream().anyMatch(Nodes::isSealedByAuthor)
            : declared != type.raw();
    boolean named = discriminator != null || type.isModel() || bean instanceof HasMetadata;
    return fields(bean, type, tree, discriminator, subtype && !named);
  }

  private static boolean isSealedByAuthor(Class<?> type) {
    return type.isSealed() && !type.getName().startsWith("java.");
  }

  private static Node fields(
      Object bean,
      JsonType type,
      @Nullable Object tree,
      @Nullable String discriminator,
      boolean unnamedSubtype) {
    if (!(tree instanceof Map)) {
      return plain(tree);
    }
    Map<String, Object> unpaired = new LinkedHashMap<>(Trees.map(tree));
    Map<String, Slot> paired = new LinkedHashMap<>();
    properties(bean, type, "", "", unpaired, paired);
    paired.putAll(entries(Map.of(), unpaired, null));

    Set<@Nullable String> identifying = new HashSet<>();
    identifying.add(discriminator);
    if (bean instanceof HasMetadata) {
      Collections.addAll(identifying, "apiVersion", "kind");
    }
    for (DtoProperty property : type.properties()) {
      JsonTypeInfo external = property.annotation(JsonTypeInfo.class);
      if (external != null && external.include() == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
        identifying.add(discriminator(external));
      }
    }
    Map<String, Slot> slots = new LinkedHashMap<>();
    Set<String> names = new LinkedHashSet<>(Trees.map(tree).keySet());
    names.addAll(paired.keySet());
    for (String name : names) {
      Slot slot = requireNonNull(paired.get(name));
      slots.put(name, identifying.contains(name) ? slot.identifying() : slot);
    }
    return new Node.Fields(slots, type.raw(), unnamedSubtype);
  }

  /** Moves the bean's properties from the unpaired part of the JSON to the slots. */
  private static void properties(
      Object bean,
      JsonType type,
      String prefix,
      String suffix,
      Map<String, Object> unpaired,
      Map<String, Slot> slots) {
    for (DtoProperty property : type.properties()) {
      // A default that does not fit is reported whether or not this object needs it.
      property.defaultValue();
      Object value = property.get(bean);
      JsonUnwrapped unwrapped = property.unwrapped();
      Map<String, Slot> own = new LinkedHashMap<>();
      if (property.isCatchAll() && value instanceof Map<?, ?> map) {
        Map<String, Object> unknown = new LinkedHashMap<>(unpaired);
        unknown.keySet().retainAll(byName(map).keySet());
        unpaired.keySet().removeAll(unknown.keySet());
        own = marked(entries(map, unknown, Place.of(property).content()), property);
      } else if (unwrapped != null && value != null) {
        JsonType inner = property.type().actual(value);
        properties(
            value, inner, prefix + unwrapped.prefix(), unwrapped.suffix() + suffix, unpaired, own);
        own = marked(own, property);
      } else if (!property.isCatchAll() && unwrapped == null) {
        String name = prefix + property.name() + suffix;
        Object written = unpaired.remove(name);
        Object tree =
            !type.isModel() && isTrimmed(property, written) ? Jackson.write(value) : written;
        if (tree != null && !slots.containsKey(name)) {
          Lazy<Node> node =
              new Lazy<>(() -> restart(pair(value, tree, Place.of(property)), property));
          own.put(name, new Slot(node, property, value, property.isConstant(), true));
        }
      }
      NoRestart mark = property.annotation(NoRestart.class);
      if (mark != null && mark.keys().length == 0) {
        own.replaceAll((name, slot) -> slot.withoutRestart());
      }
      slots.putAll(own);
    }
  }

  // @JsonInclude knows nothing of declared defaults: it drops a `false` that overrides `true`.
  private static boolean isTrimmed(DtoProperty property, @Nullable Object tree) {
    if (tree == null) {
      return true;
    }
    if (!property.type().isMap()) {
      return false;
    }
    JsonInclude own = property.annotation(JsonInclude.class);
    JsonInclude rule = own == null ? property.owner().annotation(JsonInclude.class) : own;
    return rule != null && LOSSY.contains(rule.content());
  }

  private static Node restart(Node node, DtoProperty property) {
    return node instanceof Node.Fields fields && property.annotation(NoRestart.class) != null
        ? new Node.Fields(marked(fields.slots(), property), fields.type(), fields.unnamedSubtype())
        : node;
  }

  private static Map<String, Slot> marked(Map<String, Slot> slots, DtoProperty property) {
    NoRestart mark = property.annotation(NoRestart.class);
    Map<String, Slot> marked = new LinkedHashMap<>(slots);
    for (String pattern : mark == null ? new String[0] : mark.keys()) {
      Glob glob = new Glob(pattern);
      marked.replaceAll((name, slot) -> glob.matches(name) ? slot.withoutRestart() : slot);
    }
    return marked;
  }
}
