package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.Memoized;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.Reflection;
import dev.hygiene.fabric8.internal.beans.TypeCache;
import dev.hygiene.fabric8.internal.document.DtoNode.Member;
import dev.hygiene.fabric8.internal.document.DtoNode.Order;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Walks an object beside the JSON that Jackson writes for it, and pairs the two. */
final class DtoNodes {
  private static final Set<Include> LOSSY =
      EnumSet.of(Include.NON_EMPTY, Include.NON_DEFAULT, Include.CUSTOM);

  private static final TypeCache<Map<BeanProperty, Memoized<@Nullable DtoNode>>> DEFAULTS =
      new TypeCache<>(type -> new ConcurrentHashMap<>());

  private DtoNodes() {}

  /** The node of a value that stands on its own. */
  static DtoNode of(Object value) {
    return of(value, MAPPER.type(value.getClass()));
  }

  /** The node of a value that was read as this type. */
  static DtoNode of(Object value, JsonType declared) {
    Beans.check(value);
    try {
      return completed(pair(value, MAPPER.write(value), new Place(declared, null, false)));
    } catch (JacksonFailure e) {
      throw e.cannotWrite(value);
    } catch (StackOverflowError e) {
      // Only what a custom serializer writes is hidden from the check above.
      throw ObjectGraph.tooDeep(value.getClass().getName());
    }
  }

  /** The node of a property's default; null if it has none. */
  static @Nullable DtoNode defaultOf(BeanProperty property) {
    return DEFAULTS
        .get(property.owner())
        .computeIfAbsent(property, each -> new Memoized<>(() -> pairDefault(each)))
        .get();
  }

  private static @Nullable DtoNode pairDefault(BeanProperty property) {
    Object value = property.defaultValue().value();
    if (value == null) {
      return null;
    }
    Beans.check(value);
    return completed(pair(value, MAPPER.write(value), Place.of(property)));
  }

  private static DtoNode completed(DtoNode root) {
    Deque<DtoNode> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      DtoNode node = open.pop();
      if (node instanceof DtoNode.Items items) {
        open.addAll(items.items());
      } else if (node instanceof DtoNode.Fields fields) {
        fields.members().values().forEach(member -> open.add(member.node()));
      }
    }
    return root;
  }

  /**
   * Where a value stands.
   *
   * @param written whether the tree comes from the enclosing object's JSON, which leaves out the
   *     name of a subtype wherever no type is declared
   */
  private record Place(JsonType declared, @Nullable JsonTypeInfo typeInfo, boolean written) {
    static Place of(BeanProperty property) {
      return new Place(property.type(), property.annotation(JsonTypeInfo.class), true);
    }

    Place content() {
      return new Place(declared.content(), typeInfo, true);
    }
  }

  private static DtoNode pair(@Nullable Object value, @Nullable Object tree, Place place) {
    if (value == null || value instanceof String) {
      return plain(tree);
    }
    JsonType type = place.declared().actual(value);
    if (value instanceof Map<?, ?> map && tree instanceof Map) {
      return new DtoNode.Fields(entries(map, Trees.map(tree), place.content()), null);
    }
    if (type.isList() && tree instanceof List<?> written) {
      return items(value, written, place);
    }
    return type.isBean() ? bean(value, type, tree, place) : plain(tree);
  }

  private static DtoNode plain(@Nullable Object tree) {
    if (tree instanceof Map) {
      return new DtoNode.Fields(entries(Map.of(), Trees.map(tree), null), null);
    }
    if (tree instanceof List<?> list) {
      List<DtoNode> items = new ArrayList<>();
      for (Object item : list) {
        items.add(plain(item));
      }
      return new DtoNode.Items(items, Order.LIST, MAPPER.type(Object.class));
    }
    return new DtoNode.Scalar(
        tree instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : tree);
  }

  private static DtoNode items(Object container, List<?> written, Place place) {
    List<@Nullable Object> values = Reflection.items(container);
    if (values.size() != written.size()) {
      return plain(written);
    }
    List<DtoNode> items = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      items.add(pair(values.get(i), written.get(i), place.content()));
    }
    if (!(container instanceof Set) || place.declared().raw() == LinkedHashSet.class) {
      return new DtoNode.Items(items, Order.LIST, place.declared().content());
    }
    boolean ordered =
        container instanceof LinkedHashSet
            || container instanceof SortedSet
            || container instanceof EnumSet;
    return new DtoNode.Items(
        items, ordered ? Order.ORDERED_SET : Order.UNORDERED_SET, place.declared().content());
  }

  private static Map<String, Member> entries(
      Map<?, ?> map, Map<String, Object> tree, @Nullable Place content) {
    Map<String, Object> values = byName(map);
    Map<String, Member> members = new LinkedHashMap<>();
    for (var entry : tree.entrySet()) {
      Supplier<DtoNode> node =
          () ->
              content == null
                  ? plain(entry.getValue())
                  : pair(values.get(entry.getKey()), entry.getValue(), content);
      members.put(entry.getKey(), Member.entry(node));
    }
    return members;
  }

  private static Map<String, Object> byName(Map<?, ?> map) {
    Map<String, Object> values = new HashMap<>();
    for (var entry : map.entrySet()) {
      Object key = entry.getKey();
      String name =
          key instanceof String text
              ? text
              : Trees.map(MAPPER.write(Map.of(key, ""))).keySet().iterator().next();
      values.put(name, entry.getValue());
    }
    return values;
  }

  private static DtoNode bean(Object bean, JsonType type, @Nullable Object written, Place place) {
    JsonTypeInfo info = place.typeInfo() == null ? type.typeInfo() : place.typeInfo();
    boolean undeclared = place.typeInfo() == null && place.declared().typeInfo() == null;
    Object tree = info != null && undeclared && place.written() ? MAPPER.write(bean) : written;
    String discriminator = Beans.discriminator(info);
    JsonTypeInfo.As style = info == null || discriminator == null ? null : info.include();
    if (style == JsonTypeInfo.As.WRAPPER_ARRAY && Trees.list(tree).size() == 2) {
      List<Object> pair = Trees.list(tree);
      DtoNode content = fields(bean, type, pair.get(1), null);
      return new DtoNode.Items(
          List.of(plain(pair.get(0)), content), Order.LIST, MAPPER.type(Object.class));
    }
    if (style == JsonTypeInfo.As.WRAPPER_OBJECT && Trees.map(tree).size() == 1) {
      var wrapper = Trees.map(tree).entrySet().iterator().next();
      DtoNode content = fields(bean, type, wrapper.getValue(), null);
      return new DtoNode.Fields(Map.of(wrapper.getKey(), Member.entry(() -> content)), null);
    }
    return fields(bean, type, tree, discriminator);
  }

  private static DtoNode fields(
      Object bean, JsonType type, @Nullable Object tree, @Nullable String discriminator) {
    if (!(tree instanceof Map)) {
      return plain(tree);
    }
    Map<String, Object> unpaired = new LinkedHashMap<>(Trees.map(tree));
    Map<String, Member> paired = new LinkedHashMap<>();
    properties(bean, type, "", "", unpaired, paired);
    paired.putAll(entries(Map.of(), unpaired, null));

    Set<@Nullable String> identifying = new HashSet<>();
    identifying.add(discriminator);
    if (bean instanceof HasMetadata) {
      Collections.addAll(identifying, "apiVersion", "kind");
    }
    for (BeanProperty property : Beans.properties(type)) {
      JsonTypeInfo external = property.annotation(JsonTypeInfo.class);
      if (external != null && external.include() == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
        identifying.add(Beans.discriminator(external));
      }
    }
    Map<String, Member> members = new LinkedHashMap<>();
    Set<String> names = new LinkedHashSet<>(Trees.map(tree).keySet());
    names.addAll(paired.keySet());
    for (String name : names) {
      Member member = paired.get(name);
      // @JsonInclude(ALWAYS) puts a null property into the JSON.
      if (member != null) {
        members.put(name, identifying.contains(name) ? member.identifying() : member);
      }
    }
    return new DtoNode.Fields(members, type.raw());
  }

  /** Moves the bean's properties from the unpaired part of the JSON to the members. */
  private static void properties(
      Object bean,
      JsonType type,
      String prefix,
      String suffix,
      Map<String, Object> unpaired,
      Map<String, Member> members) {
    for (BeanProperty property : Beans.properties(type)) {
      // A default that does not fit is reported whether or not this object needs it.
      property.defaultValue();
      Object value = property.get(bean);
      JsonUnwrapped unwrapped = property.unwrapped();
      Map<String, Member> own = new LinkedHashMap<>();
      if (property.isCatchAll() && value instanceof Map<?, ?> map) {
        Map<String, Object> unknown = new LinkedHashMap<>(unpaired);
        unknown.keySet().retainAll(byName(map).keySet());
        unpaired.keySet().removeAll(unknown.keySet());
        own = entries(map, unknown, Place.of(property).content());
      } else if (unwrapped != null && value != null) {
        JsonType inner = property.type().actual(value);
        properties(
            value, inner, prefix + unwrapped.prefix(), unwrapped.suffix() + suffix, unpaired, own);
      } else if (!property.isCatchAll() && unwrapped == null) {
        String name = prefix + property.name() + suffix;
        Object written = unpaired.remove(name);
        Object tree =
            !Beans.isModel(type.raw()) && isTrimmed(property, written)
                ? MAPPER.write(value)
                : written;
        if (tree != null && !members.containsKey(name)) {
          Memoized<DtoNode> node = new Memoized<>(() -> pair(value, tree, Place.of(property)));
          own.put(name, new Member(node, property, value, property.isConstant()));
        }
      }
      members.putAll(own);
    }
  }

  // @JsonInclude knows nothing of declared defaults: it drops a `false` that overrides `true`.
  private static boolean isTrimmed(BeanProperty property, @Nullable Object tree) {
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
}
