package dev.hygiene.fabric8.internal.beans;

import static dev.hygiene.fabric8.internal.beans.Jackson.ask;
import static dev.hygiene.fabric8.internal.beans.Jackson.invoke;
import static dev.hygiene.fabric8.internal.beans.Jackson.load;
import static dev.hygiene.fabric8.internal.beans.Jackson.method;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks a client's own mapper whether it writes a class plainly: each getter's value under a name,
 * unless that is null or perhaps empty. Mix-ins, modules and naming strategies show in the answer.
 */
public final class PlainBeans {
  /** Serializers of the two Jacksons that do nothing but call their property writers. */
  private static final Set<String> SERIALIZERS = Set.of("BeanSerializer", "UnrolledBeanSerializer");

  /** What trees are made of. A module may have replaced their serializers. */
  private static final List<Class<?>> PARTS =
      List.of(
          String.class,
          Integer.class,
          Long.class,
          Double.class,
          Boolean.class,
          ArrayList.class,
          HashMap.class);

  /** On a property, these change how its value is written. */
  private static final List<Class<? extends Annotation>> FORMATS =
      List.of(
          load("annotation.JsonSerialize").asSubclass(Annotation.class),
          JsonFilter.class,
          JsonFormat.class,
          JsonIdentityInfo.class,
          JsonIgnoreProperties.class,
          JsonIncludeProperties.class,
          JsonRawValue.class,
          JsonTypeInfo.class,
          JsonUnwrapped.class);

  /** These leave out nothing but nulls. */
  private static final Set<Include> NULLS_AT_MOST =
      EnumSet.of(Include.USE_DEFAULTS, Include.ALWAYS, Include.NON_NULL, Include.NON_ABSENT);

  private final Object mapper;
  private final Object context;

  private PlainBeans(KubernetesSerialization serialization) {
    this.mapper = Jackson.mapperOf(serialization);
    this.context = Jackson.contextOf(mapper);
  }

  /** The properties of a class; empty unless it is plain. */
  public static List<PlainProperty> propertiesOf(
      Class<?> type, KubernetesSerialization serialization) {
    try {
      return new PlainBeans(serialization).read(type);
    } catch (ReflectiveOperationException | RuntimeException unknown) {
      // The serialization is then used, and reports what is wrong if anything is.
      return List.of();
    }
  }

  private List<PlainProperty> read(Class<?> type) throws ReflectiveOperationException {
    Object serializer = serializerOf(type);
    if (!SERIALIZERS.contains(serializer.getClass().getSimpleName())
        || invoke(method(context, "findTypeSerializer", load("JavaType")), context, javaType(type))
            != null
        || ask(serializer, "usesObjectId").equals(true)
        || field(serializer, "_propertyFilterId") != null
        // Before 2.19, Jackson does not list the unknown fields among the properties.
        || !load("ser.BeanPropertyWriter").isAssignableFrom(load("ser.AnyGetterWriter"))
        || !PARTS.stream().map(this::serializerOf).allMatch(PlainBeans::isStock)) {
      return List.of();
    }
    List<PlainProperty> properties = new ArrayList<>();
    for (Iterator<?> each = (Iterator<?>) ask(serializer, "properties"); each.hasNext(); ) {
      PlainProperty property = property(each.next(), type);
      if (property == null) {
        return List.of();
      }
      properties.add(property);
    }
    properties.sort(Comparator.comparing(property -> property.name() == null));
    return properties;
  }

  private @Nullable PlainProperty property(Object listed, Class<?> owner)
      throws ReflectiveOperationException {
    // fabric8 wraps each writer, so that an unknown field replaces a known one of its name.
    Object writer =
        listed.getClass().getSimpleName().equals("BeanPropertyWriterDelegate")
            ? requireNonNull(field(listed, "delegate"))
            : listed;
    Object member = ask(writer, "getMember");
    AccessibleObject source = (AccessibleObject) ask(member, "getMember");
    if (!source.trySetAccessible() || hasOwnFormat(writer, member, owner)) {
      return null;
    }
    if (writer.getClass() == load("ser.AnyGetterWriter")) {
      return new PlainProperty(null, source, true);
    }
    Object omitted = field(writer, "_suppressableValue");
    boolean plain =
        writer.getClass() == load("ser.BeanPropertyWriter")
            && ask(writer, "willSuppressNulls").equals(true)
            && (omitted == null || omitted == Include.NON_EMPTY);
    return plain
        ? new PlainProperty((String) ask(writer, "getName"), source, omitted != null)
        : null;
  }

  private boolean hasOwnFormat(Object writer, Object member, Class<?> owner) {
    Method inclusion =
        method(writer, "findPropertyInclusion", load("cfg.MapperConfig"), Class.class);
    JsonInclude.Value included =
        (JsonInclude.Value)
            requireNonNull(invoke(inclusion, writer, ask(context, "getConfig"), owner));
    return !NULLS_AT_MOST.contains(included.getContentInclusion())
        || !isStock(invoke(method(writer, "getSerializer"), writer))
        || invoke(method(writer, "getTypeSerializer"), writer) != null
        || FORMATS.stream()
            .anyMatch(format -> ask(member, "getAnnotation", Class.class, format) != null);
  }

  private static boolean isStock(@Nullable Object serializer) {
    return serializer == null
        || Stream.of("com.fasterxml.jackson.", "tools.jackson.", "io.fabric8.")
            .anyMatch(serializer.getClass().getName()::startsWith);
  }

  private Object serializerOf(Class<?> type) {
    Method find =
        method(context, "findPrimaryPropertySerializer", load("JavaType"), load("BeanProperty"));
    return requireNonNull(invoke(find, context, javaType(type), null));
  }

  private @Nullable Object javaType(Class<?> type) {
    return ask(mapper, "constructType", Type.class, type);
  }

  /** Jackson has no getters for these. */
  private static @Nullable Object field(Object target, String name)
      throws ReflectiveOperationException {
    for (Field field : Reflection.fields(target.getClass())) {
      if (field.getName().equals(name)) {
        return Reflection.open(field).get(target);
      }
    }
    throw new NoSuchFieldException(name);
  }
}
