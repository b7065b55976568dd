package dev.hygiene.fabric8.internal.hash;

import static dev.hygiene.fabric8.internal.hash.HashedProperty.MAPPER;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.fabric8.internal.beans.JsonType;
import org.jspecify.annotations.Nullable;

/**
 * A Java value, the JSON that Jackson wrote for it, and the place where it stands.
 *
 * @param object the value; null where only the JSON is known
 * @param typeInfo the {@code @JsonTypeInfo} on the property that holds it
 * @param nested whether the JSON comes from that of the enclosing object, which leaves out the name
 *     of a subtype wherever no type is declared
 */
record Value(
    @Nullable Object object,
    @Nullable Object json,
    JsonType declared,
    @Nullable JsonTypeInfo typeInfo,
    boolean nested) {

  /** JSON that no known Java value stands behind. */
  static Value plain(@Nullable Object json) {
    return new Value(null, json, MAPPER.type(Object.class), null, true);
  }

  /** The value of a property. */
  static Value of(HashedProperty property, @Nullable Object object, @Nullable Object json) {
    return new Value(
        object, json, property.accessor().type(), property.annotation(JsonTypeInfo.class), true);
  }

  /** An item of this list, or a value of this map. */
  Value content(@Nullable Object item, @Nullable Object itsJson) {
    return new Value(item, itsJson, declared.content(), typeInfo, true);
  }
}
