package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.DtoNode.Member;
import dev.hygiene.fabric8.internal.beans.DtoNode.Order;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs an object with the JSON that Jackson writes for it. The serializer and the restart hash
 * both start from the result.
 *
 * <p>Only Jackson knows how a value is spelled, because of naming, formats and custom serializers.
 * But its JSON does not say which property a key came from, and so what the key's default is. This
 * class therefore lets Jackson write the whole object once, and then walks the object and the JSON
 * side by side. For example, with
 *
 * <pre>
 * record Port(&#64;CodeDefault("80") Integer number, Set&lt;String&gt; hosts) {}
 * </pre>
 *
 * the JSON {@code {"number":80,"hosts":["b","a"]}} becomes a node that knows that {@code number}
 * has the default 80, and that the order of {@code hosts} means nothing. JSON that matches no part
 * of the object is kept as it is, and has no defaults.
 */
public final class DtoNodes {
  private static final TypeCache<List<String>> TYPE_KEYS = new TypeCache<>(DtoNodes::typeKeys);

  private DtoNodes() {}

  /** The node of a top-level value. */
  public static DtoNode of(Object value) {
    return of(value, MAPPER.type(value.getClass()), type -> {});
  }

  /**
   * The node of a top-level value of a declared type.
   *
   * @param checkType is called first with the type of each value inside, and may throw to refuse it
   */
  public static DtoNode of(Object value, JsonType declared, Consumer<JsonType> checkType) {
    ObjectGraph.check(value, checkType);
    try {
      return pair(value, MAPPER.write(value), new Place(declared, null, false));
    } catch (JacksonFailure e) {
      throw e.cannotWrite(value);
    } catch (StackOverflowError e) {
      // The check above cannot see what a custom serializer or a @JsonValue method writes.
      throw ObjectGraph.tooDeep(value.getClass().getName());
    }
  }

  /** The node of a property's default; null if it has none. */
  static @Nullable DtoNode ofDefault(BeanProperty property) {
    Object value = property.defaultValue().value();
    return value == null ? null : pair(value, property.defaultJson(), Place.of(property));
  }

  /**
   * What is declared where a value is held.
   *
   * @param typeInfo the {@code @JsonTypeInfo} on the property that holds it
   * @param nested whether Jackson wrote the value as a part of another one
   */
  private record Place(JsonType declared, @Nullable JsonTypeInfo typeInfo, boolean nested) {
    static final Place UNKNOWN = new Place(MAPPER.type(Object.class), null, true);

    static Place of(BeanProperty property) {
      return new Place(property.type(), property.typeInfo(), true);
    }

    /** The place of this list's items or this map's values. */
    Place content() {
      return new Place(declared.content(), typeInfo, true);
    }
  }

  private static DtoNode pair(@Nullable Object value, @Nullable Object json, Place place) {
    if (value == null || value instanceof String) {
      return jsonOnly(json, null);
    }
    JsonType type = place.declared().actual(value);
    if (type.isMap() && Trees.isMap(json)) {
      return map((Map<?, ?>) value, Trees.map(json), place.content());
    }
    if (type.isList() && Trees.isList(json)) {
      return list(value, Trees.list(json), place);
    }
    return type.isBean() ? bean(value, type, json, place) : jsonOnly(json, value);
  }

  /** The node of JSON whose parts cannot be traced to Java values. */
  private static DtoNode jsonOnly(@Nullable Object json, @Nullable Object source) {
    if (Trees.isMap(json)) {
      Map<String, Member> members = new LinkedHashMap<>();
      for (var entry : Trees.map(json).entrySet()) {
        members.put(entry.getKey(), Member.ofEntry(jsonOnly(entry.getValue(), null)));
      }
      return new DtoNode.Fields(members, null, null, source);
    }
    if (Trees.isList(json)) {
      List<DtoNode> items = new ArrayList<>();
      for (Object item : Trees.list(json)) {
        items.add(jsonOnly(item, null));
      }
      return new DtoNode.Items(items, Order.LIST, MAPPER.type(Object.class), source);
    }
    return new DtoNode.Scalar(
        json instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : json, source);
  }

  private static DtoNode list(Object container, List<Object> json, Place place) {
    List<@Nullable Object> values = Reflection.items(container);
    if (values.size() != json.size()) {
      return jsonOnly(json, null);
    }
    Place content = place.content();
    List<DtoNode> items = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      items.add(pair(values.get(i), json.get(i), content));
    }
    return new DtoNode.Items(items, order(container, place.declared()), content.declared(), null);
  }

  private static Order order(Object container, JsonType declared) {
    if (!(container instanceof Set) || declared.raw() == LinkedHashSet.class) {
      return Order.LIST;
    }
    boolean ordered =
        container instanceof LinkedHashSet
            || container instanceof SortedSet
            || container instanceof EnumSet;
    return ordered ? Order.ORDERED_SET : Order.UNORDERED_SET;
  }

  private static DtoNode map(Map<?, ?> map, Map<String, Object> json, Place content) {
    Map<String, Object> values = byJsonKey(map);
    Map<String, Member> members = new LinkedHashMap<>();
    for (var entry : json.entrySet()) {
      DtoNode node = pair(values.get(entry.getKey()), entry.getValue(), content);
      members.put(entry.getKey(), Member.ofEntry(node));
    }
    return new DtoNode.Fields(members, null, null, null);
  }

  private static Map<String, Object> byJsonKey(Map<?, ?> map) {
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
    // Jackson omits the discriminator of a nested bean whose declared type, such as Object, asks
    // for none. Writing the bean on its own brings it back.
    boolean lostDiscriminator =
        info != null
            && place.nested()
            && place.typeInfo() == null
            && place.declared().typeInfo() == null;
    Object json = lostDiscriminator ? MAPPER.write(bean) : written;
    String discriminator = Beans.discriminator(info);
    if (info == null || discriminator == null) {
      return fields(bean, type, json, null, place.declared().raw());
    }
    if (info.include() == JsonTypeInfo.As.WRAPPER_ARRAY && Trees.list(json).size() == 2) {
      DtoNode name = jsonOnly(Trees.list(json).get(0), null);
      DtoNode content = fields(bean, type, Trees.list(json).get(1), null, null);
      return new DtoNode.Items(List.of(name, content), Order.LIST, MAPPER.type(Object.class), bean);
    }
    if (info.include() == JsonTypeInfo.As.WRAPPER_OBJECT && Trees.map(json).size() == 1) {
      var wrapper = Trees.map(json).entrySet().iterator().next();
      DtoNode content = fields(bean, type, wrapper.getValue(), null, null);
      return new DtoNode.Fields(
          Map.of(wrapper.getKey(), Member.ofEntry(content)), null, null, bean);
    }
    return fields(bean, type, json, discriminator, null);
  }

  private static DtoNode fields(
      Object bean,
      JsonType type,
      @Nullable Object json,
      @Nullable String discriminator,
      @Nullable Class<?> declaredType) {
    if (!Trees.isMap(json)) {
      return jsonOnly(json, bean);
    }
    List<String> typeKeys = TYPE_KEYS.get(type);
    Map<String, Member> members = new LinkedHashMap<>();
    for (var entry : slots(bean, type, Trees.map(json)).entrySet()) {
      String name = entry.getKey();
      Slot slot = entry.getValue();
      BeanProperty property = slot.property();
      boolean identifiesType =
          name.equals(discriminator)
              || typeKeys.contains(name)
              || (property != null && property.isConstant());
      DtoNode node = pair(slot.value(), slot.json(), slot.place());
      members.put(name, new Member(node, property, slot.value(), identifiesType, slot.inlinedBy()));
    }
    return new DtoNode.Fields(members, type.raw(), declaredType, bean);
  }

  /**
   * A Java value and its JSON under one key of a bean. All of a bean's slots are found before any
   * is paired, which keeps the recursion within a thread's stack for 500 nested beans.
   */
  private record Slot(
      @Nullable Object value,
      @Nullable Object json,
      Place place,
      @Nullable BeanProperty property,
      List<BeanProperty> inlinedBy) {}

  private static Map<String, Slot> slots(Object bean, JsonType type, Map<String, Object> json) {
    // The keys go in first, so that the slots keep the order in which Jackson wrote them.
    Map<String, Slot> slots = new LinkedHashMap<>();
    json.keySet().forEach(name -> slots.put(name, null));
    Map<String, Object> unclaimed = new HashMap<>(json);
    addProperties(bean, type, List.of(), unclaimed, slots);
    unclaimed.forEach(
        (name, value) -> slots.put(name, new Slot(null, value, Place.UNKNOWN, null, List.of())));
    // A key without a slot is a null property, which @JsonInclude(ALWAYS) writes.
    slots.values().removeIf(Objects::isNull);
    return slots;
  }

  /**
   * Adds a slot for each of the bean's properties that is not null, and removes its JSON from
   * {@code unclaimed}.
   *
   * @param inlinedBy the {@code @JsonUnwrapped} properties that lead to this bean, innermost first
   */
  private static void addProperties(
      Object bean,
      JsonType type,
      List<BeanProperty> inlinedBy,
      Map<String, Object> unclaimed,
      Map<String, Slot> slots) {
    for (BeanProperty property : Beans.properties(type)) {
      // This throws for a default that does not fit, whether or not this object would use it.
      property.defaultValue();
      Object value = property.get(bean);
      boolean unwrapped = property.unwrapped() != null;
      if (property.holdsUnknownFields() && value instanceof Map<?, ?> map) {
        addUnknownFields(property, map, inlinedBy, unclaimed, slots);
      } else if (unwrapped && value != null) {
        Map<String, Slot> inner = new LinkedHashMap<>();
        addProperties(
            value, property.type().actual(value), prepend(property, inlinedBy), unclaimed, inner);
        slots.putAll(inner);
      } else if (!property.holdsUnknownFields() && !unwrapped) {
        String name = key(property, inlinedBy);
        Object json = untrimmed(property, value, unclaimed.remove(name));
        if (json != null) {
          slots.putIfAbsent(name, new Slot(value, json, Place.of(property), property, inlinedBy));
        }
      }
    }
  }

  private static void addUnknownFields(
      BeanProperty property,
      Map<?, ?> fields,
      List<BeanProperty> inlinedBy,
      Map<String, Object> unclaimed,
      Map<String, Slot> slots) {
    for (var field : byJsonKey(fields).entrySet()) {
      String name = field.getKey();
      if (unclaimed.containsKey(name)) {
        Object json = unclaimed.remove(name);
        Place place = Place.of(property).content();
        slots.put(
            name, new Slot(field.getValue(), json, place, null, prepend(property, inlinedBy)));
      }
    }
  }

  /** A property's key, with the prefixes and suffixes of the properties that unwrap it. */
  private static String key(BeanProperty property, List<BeanProperty> inlinedBy) {
    String key = property.name();
    for (BeanProperty outer : inlinedBy) {
      JsonUnwrapped unwrapped = requireNonNull(outer.unwrapped());
      key = unwrapped.prefix() + key + unwrapped.suffix();
    }
    return key;
  }

  private static List<BeanProperty> prepend(BeanProperty first, List<BeanProperty> rest) {
    return Stream.concat(Stream.of(first), rest.stream()).toList();
  }

  /**
   * A property's JSON as if there were no {@code @JsonInclude}, which does not know declared
   * defaults and so drops a {@code false} that overrides a default of {@code true}. fabric8's
   * models have no such defaults, and stay as Jackson wrote them.
   */
  private static @Nullable Object untrimmed(
      BeanProperty property, @Nullable Object value, @Nullable Object written) {
    boolean trimmed = written == null || property.mayLoseMapEntries();
    return trimmed && !Beans.isModel(property.owner().raw()) ? MAPPER.write(value) : written;
  }

  /** The keys, besides its own discriminator, that tell the type of a bean or of a part of it. */
  private static List<String> typeKeys(JsonType type) {
    List<String> keys = new ArrayList<>();
    if (HasMetadata.class.isAssignableFrom(type.raw())) {
      Collections.addAll(keys, "apiVersion", "kind");
    }
    for (BeanProperty property : Beans.properties(type)) {
      JsonTypeInfo info = property.typeInfo();
      if (info != null && info.include() == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
        keys.add(Beans.discriminator(info));
      }
    }
    return keys;
  }
}
