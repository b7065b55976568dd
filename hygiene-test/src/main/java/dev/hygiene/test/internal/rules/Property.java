package dev.hygiene.test.internal.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.schema.JsonNames;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSON property of an API type: a field, its accessors, or both.
 *
 * @param owner the class whose properties were listed, which may have inherited this one
 * @param annotations those of its field, accessors and constructor parameter, including overridden
 *     methods
 */
record Property(
    Class<?> owner,
    String name,
    @Nullable Field field,
    @Nullable Method getter,
    List<Annotation> annotations) {
  private static final Set<String> STANDARD_FIELDS = Set.of("apiVersion", "kind", "metadata");

  /**
   * The properties that Jackson serialises for the class, without a resource's apiVersion, kind and
   * metadata.
   */
  static List<Property> of(Class<?> type) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Class<?> level : ApiTypes.hierarchy(type)) {
      for (Field field : level.getDeclaredFields()) {
        boolean declared =
            ApiTypes.isOperatorClass(level)
                || (level == CustomResource.class
                    && Set.of("spec", "status").contains(field.getName()));
        if (declared && !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
          fields.putIfAbsent(key(field.getName()), field);
        }
      }
    }
    Map<String, Method> getters = new LinkedHashMap<>();
    getters(type).forEach(getter -> getters.putIfAbsent(key(propertyNameOf(getter)), getter));
    return Stream.concat(fields.keySet().stream(), getters.keySet().stream())
        .distinct()
        .sorted()
        .map(key -> assemble(type, fields.get(key), getters.get(key)))
        .filter(Property::isSerialized)
        .toList();
  }

  /**
   * The getters that the operator's own classes declare. Of an overridden getter, only the override
   * is returned.
   */
  static List<Method> getters(Class<?> type) {
    Map<String, Method> getters = new TreeMap<>();
    for (Class<?> level : ApiTypes.hierarchy(type)) {
      if (ApiTypes.isOperatorClass(level)) {
        Stream.of(level.getDeclaredMethods())
            .filter(Property::isGetter)
            .forEach(getter -> getters.putIfAbsent(getter.getName(), getter));
      }
    }
    return List.copyOf(getters.values());
  }

  /** The annotations on the methods of this name, the most specific first. */
  static List<Annotation> annotationsOf(Class<?> type, String method, int parameters) {
    return ApiTypes.hierarchy(type).stream()
        .flatMap(level -> Stream.of(level.getDeclaredMethods()))
        .filter(
            candidate ->
                candidate.getName().equalsIgnoreCase(method)
                    && candidate.getParameterCount() == parameters)
        .flatMap(candidate -> Stream.of(candidate.getAnnotations()))
        .toList();
  }

  <A extends Annotation> Optional<A> annotation(Class<A> kind) {
    return annotations.stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }

  Class<?> declaringClass() {
    Class<?> declaring =
        field == null ? requireNonNull(getter).getDeclaringClass() : field.getDeclaringClass();
    return ApiTypes.isOperatorClass(declaring) ? declaring : owner;
  }

  Type type() {
    return getter == null ? requireNonNull(field).getGenericType() : getter.getGenericReturnType();
  }

  boolean isPrimitive() {
    return (field != null && field.getType().isPrimitive())
        || (getter != null && getter.getReturnType().isPrimitive());
  }

  boolean isTopLevel() {
    return HasMetadata.class.isAssignableFrom(owner);
  }

  boolean isStatus() {
    return isTopLevel() && jsonName().equals("status");
  }

  /**
   * Whether fabric8's CRD generator marks it as required. {@code @Required} is matched by name, so
   * it need not be on the class path.
   */
  boolean isRequired() {
    return annotations.stream()
        .anyMatch(
            annotation ->
                (annotation instanceof JsonProperty property && property.required())
                    || annotation
                        .annotationType()
                        .getName()
                        .equals("io.fabric8.generator.annotation.Required"));
  }

  /**
   * Whether it is the map of unknown fields, or the discriminator of a subtype. The rules on
   * initial values and nulls skip both.
   */
  boolean isCatchAllOrDiscriminator() {
    return annotation(JsonAnyGetter.class).isPresent()
        || annotation(JsonAnySetter.class).isPresent()
        || ApiTypes.inherited(owner, JsonTypeInfo.class)
            .filter(info -> info.property().equals(jsonName()))
            .isPresent();
  }

  String jsonName() {
    return annotation(JsonProperty.class)
        .map(JsonProperty::value)
        .filter(value -> !value.isEmpty())
        .orElse(name);
  }

  private boolean isSerialized() {
    boolean ignored =
        annotation(JsonIgnore.class).filter(JsonIgnore::value).isPresent()
            || annotation(JsonProperty.class)
                .filter(p -> p.access() == JsonProperty.Access.WRITE_ONLY)
                .isPresent()
            || ApiTypes.inherited(owner, JsonIgnoreProperties.class)
                .filter(list -> !list.allowGetters() && List.of(list.value()).contains(jsonName()))
                .isPresent();
    JsonAutoDetect.Visibility visibility =
        ApiTypes.inherited(owner, JsonAutoDetect.class)
            .map(JsonAutoDetect::fieldVisibility)
            .filter(level -> level != JsonAutoDetect.Visibility.DEFAULT)
            .orElse(JsonAutoDetect.Visibility.PUBLIC_ONLY);
    boolean visible =
        getter != null
            || owner.isRecord()
            || annotation(JsonProperty.class).isPresent()
            || annotation(JsonUnwrapped.class).isPresent()
            || annotation(JsonAnyGetter.class).isPresent()
            || (field != null
                && visibility.isVisible(field)
                && !Modifier.isTransient(field.getModifiers()));
    return visible && !ignored && !(isTopLevel() && STANDARD_FIELDS.contains(jsonName()));
  }

  private static Property assemble(Class<?> type, @Nullable Field field, @Nullable Method getter) {
    String name = field == null ? propertyNameOf(requireNonNull(getter)) : field.getName();
    List<Annotation> annotations =
        new ArrayList<>(annotationsOf(type, getter == null ? name : getter.getName(), 0));
    if (field != null) {
      annotations.addAll(List.of(field.getAnnotations()));
    }
    annotations.addAll(annotationsOf(type, "set" + name, 1));
    Stream.of(type.getDeclaredConstructors())
        .flatMap(constructor -> Stream.of(constructor.getParameters()))
        .map(parameter -> parameter.getAnnotation(JsonProperty.class))
        .filter(property -> property != null && property.value().equals(name))
        .forEach(annotations::add);
    return new Property(type, name, field, getter, annotations);
  }

  private static boolean isGetter(Method method) {
    Class<?> result = method.getReturnType();
    boolean conventional =
        Modifier.isPublic(method.getModifiers())
            && (method.getName().matches("get.+")
                || (method.getName().matches("is.+")
                    && (result == boolean.class || result == Boolean.class)));
    return method.getParameterCount() == 0
        && result != void.class
        && !method.isSynthetic()
        && !Modifier.isStatic(method.getModifiers())
        && (conventional
            || method.isAnnotationPresent(JsonProperty.class)
            || method.isAnnotationPresent(JsonGetter.class));
  }

  /**
   * The property name that Jackson 2 derives from a getter, such as {@code port} from {@code
   * getPort}.
   */
  private static String propertyNameOf(Method getter) {
    boolean component =
        getter.getDeclaringClass().isRecord()
            && Stream.of(getter.getDeclaringClass().getRecordComponents())
                .anyMatch(c -> c.getName().equals(getter.getName()));
    return component
        ? getter.getName()
        : requireNonNullElse(JsonNames.of(getter.getName()).jackson2(), getter.getName());
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
