package dev.hygiene.fabric8.internal.hash;

import static dev.hygiene.fabric8.internal.hash.HashedProperty.MAPPER;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.JsonType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What stands under one key of an object.
 *
 * @param property the DTO property; null for an entry of a map and for an unknown field
 * @param ignored whether {@code @NoRestart} covers it
 */
record Member(Value value, @Nullable HashedProperty property, boolean ignored) {
  /** The entries of a map, or of JSON alone, by key. */
  static Map<String, Member> ofMap(Value map) {
    Map<String, Object> objects = byName(map.object());
    Map<String, Member> members = new LinkedHashMap<>();
    Trees.map(map.json())
        .forEach(
            (key, json) ->
                members.put(key, new Member(map.content(objects.get(key), json), null, false)));
    return members;
  }

  /** The properties of a bean that are not null, and whatever else its JSON holds, by key. */
  static Map<String, Member> ofBean(Object bean, JsonType type, Map<String, Object> json) {
    Map<String, Object> unpaired = new LinkedHashMap<>(json);
    Map<String, Member> members = properties(bean, type, "", "", unpaired);
    members.putAll(ofMap(Value.plain(unpaired)));
    return members;
  }

  /** Takes the bean's properties out of the unpaired part of the JSON. */
  private static Map<String, Member> properties(
      Object bean, JsonType type, String prefix, String suffix, Map<String, Object> unpaired) {
    Map<String, Member> members = new LinkedHashMap<>();
    for (HashedProperty property : HashedProperty.allOf(type)) {
      // A default that does not fit is reported whether or not this object needs it.
      property.defaultValue();
      Object value = property.accessor().get(bean);
      JsonUnwrapped unwrapped = property.unwrapped();
      Map<String, Member> inlined = Map.of();
      if (property.isCatchAll() && value instanceof Map) {
        Map<String, Object> unknown = new LinkedHashMap<>(unpaired);
        unknown.keySet().retainAll(byName(value).keySet());
        unpaired.keySet().removeAll(unknown.keySet());
        inlined = ofMap(Value.of(property, value, unknown));
      } else if (unwrapped != null && value != null) {
        JsonType inner = property.accessor().type().actual(value);
        inlined =
            properties(
                value, inner, prefix + unwrapped.prefix(), unwrapped.suffix() + suffix, unpaired);
      } else if (!property.isCatchAll() && unwrapped == null) {
        String name = prefix + property.accessor().name() + suffix;
        Object json = unpaired.remove(name);
        // @JsonInclude knows nothing of declared defaults: it drops a `false` that overrides
        // `true`.
        if (!HashedProperty.isModel(type.raw()) && (json == null || property.losesEntries())) {
          json = MAPPER.write(value);
        }
        if (json != null) {
          members.putIfAbsent(
              name, new Member(Value.of(property, value, json), property, property.isIgnored()));
        }
      }
      Predicate<String> ignoredKeys = property.ignoredKeys();
      inlined.forEach(
          (name, member) -> {
            boolean ignored = member.ignored() || property.isIgnored() || ignoredKeys.test(name);
            members.put(name, new Member(member.value(), member.property(), ignored));
          });
    }
    return members;
  }

  private static Map<String, Object> byName(@Nullable Object object) {
    Map<String, Object> values = new HashMap<>();
    Map<?, ?> map = object instanceof Map<?, ?> given ? given : Map.of();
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
}
