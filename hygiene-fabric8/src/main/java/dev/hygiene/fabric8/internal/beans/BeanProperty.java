package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON property of a class: its members, its annotations and its default. */
public final class BeanProperty {
  private static final String REQUIRED = "io.fabric8.generator.annotation.Required";

  /** For these, Jackson decides which annotation applies to a property. */
  private static final List<Class<? extends Annotation>> MERGED_BY_JACKSON =
      List.of(
          JsonAlias.class,
          JsonAnyGetter.class,
          JsonInclude.class,
          JsonTypeInfo.class,
          JsonUnwrapped.class);

  private static final Set<Include> DROPS_VALUES =
      EnumSet.of(Include.NON_EMPTY, Include.NON_DEFAULT, Include.CUSTOM);

  private final Accessor accessor;
  private final @Nullable Field field;
  private final @Nullable Method setter;
  // The key is the annotation's class name, because fabric8's generator annotations are optional.
  private final Map<String, Annotation> annotations = new HashMap<>();
  private final boolean required;
  private final boolean holdsUnknownFields;
  private final @Nullable JsonUnwrapped unwrapped;
  private final @Nullable JsonTypeInfo typeInfo;
  private final Memoized<Boolean> mayLoseMapEntries = new Memoized<>(this::dropsMapEntries);
  private final Memoized<PropertyDefault> defaultValue =
      new Memoized<>(() -> PropertyDefault.of(this));
  private final Memoized<PropertyDefault> defaultToFill =
      new Memoized<>(() -> PropertyDefault.of(this));
  private final Memoized<@Nullable Object> defaultJson = new Memoized<>(this::writeDefault);
  private final Memoized<@Nullable DtoNode> defaultNode =
      new Memoized<>(() -> DtoNodes.ofDefault(this));

  BeanProperty(Accessor accessor) {
    this.accessor = accessor;
    this.field = findField(accessor);
    this.setter = findSetter(accessor);
    for (Annotation each :
        Reflection.annotations(accessor.owner().raw(), accessor.member(), field, setter)) {
      annotations.putIfAbsent(each.annotationType().getName(), each);
    }
    for (Class<? extends Annotation> kind : MERGED_BY_JACKSON) {
      Annotation merged = accessor.annotation(kind);
      if (merged != null) {
        annotations.put(kind.getName(), merged);
      }
    }
    this.required = accessor.isRequired() || annotations.containsKey(REQUIRED);
    JsonAnyGetter anyGetter = annotation(JsonAnyGetter.class);
    this.holdsUnknownFields = anyGetter != null && anyGetter.enabled();
    JsonUnwrapped unwrap = annotation(JsonUnwrapped.class);
    this.unwrapped = unwrap != null && unwrap.enabled() ? unwrap : null;
    this.typeInfo = annotation(JsonTypeInfo.class);
  }

  /** The type that has the property. */
  public JsonType owner() {
    return accessor.owner();
  }

  /** The property's key in JSON. */
  public String name() {
    return accessor.name();
  }

  /** The property's declared type. */
  public JsonType type() {
    return accessor.type();
  }

  /** The property's value in an object. */
  public @Nullable Object get(Object bean) {
    return accessor.get(bean);
  }

  /** Whether it has {@code @Required} or {@code @JsonProperty(required = true)}. */
  public boolean isRequired() {
    return required;
  }

  /** The field that holds the value; null if none is named like the getter or the JSON key. */
  @Nullable Field field() {
    return field;
  }

  @Nullable Method setter() {
    return setter;
  }

  /** Whether it is the {@code @JsonAnyGetter} map of the fields that the class does not know. */
  public boolean holdsUnknownFields() {
    return holdsUnknownFields;
  }

  /** Its {@code @JsonUnwrapped}, if its own properties are written into its owner's JSON object. */
  public @Nullable JsonUnwrapped unwrapped() {
    return unwrapped != null && type().isBean() ? unwrapped : null;
  }

  /** The {@code @JsonTypeInfo} on the property itself, as opposed to one on its type. */
  @Nullable JsonTypeInfo typeInfo() {
    return typeInfo;
  }

  /** Whether it is a map from which {@code @JsonInclude} may drop entries that are not null. */
  boolean mayLoseMapEntries() {
    return mayLoseMapEntries.get();
  }

  /**
   * Whether no document can set it, as with a lone {@code getType()}. Such a value often tells
   * classes apart, so it is never left out as a default.
   */
  public boolean isConstant() {
    if (setter != null || type().isList() || type().isMap()) {
      return false;
    }
    return field == null
        || (Modifier.isFinal(field.getModifiers()) && !FreshInstances.hasCreator(owner().raw()));
  }

  /** Whether an annotation on it, rather than its type, decides what its JSON looks like. */
  public boolean hasOwnFormat() {
    return annotations.values().stream()
        .anyMatch(
            each ->
                each instanceof JsonTypeInfo
                    || each instanceof JsonFormat
                    || each instanceof JsonRawValue
                    || Reflection.isDatabind(each, "JsonSerialize"));
  }

  /** The value that it has when a document leaves it out. */
  public PropertyDefault defaultValue() {
    return defaultValue.get();
  }

  /**
   * A second instance of the default, for {@link DefaultsCopier}. That class passes values that it
   * cannot copy, such as a {@code Date}, on to the caller, who may change them. Such a change must
   * not reach the default that the restart hash compares with.
   */
  PropertyDefault defaultToFill() {
    return defaultToFill.get();
  }

  /** What Jackson writes for the default. The tree is shared, so never change it. */
  public @Nullable Object defaultJson() {
    return defaultJson.get();
  }

  /** The node of the default; null if there is no default. */
  @Nullable DtoNode defaultNode() {
    return defaultNode.get();
  }

  /** The annotation on the getter, a getter that it overrides, the field or the setter. */
  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return kind.cast(annotation(kind.getName()));
  }

  @Nullable Annotation annotation(String className) {
    return annotations.get(className);
  }

  IllegalArgumentException error(String problemAndFix) {
    return accessor.error(problemAndFix);
  }

  @Override
  public String toString() {
    return accessor.toString();
  }

  private boolean dropsMapEntries() {
    JsonInclude own = annotation(JsonInclude.class);
    JsonInclude rule = own == null ? owner().annotation(JsonInclude.class) : own;
    return type().isMap() && rule != null && DROPS_VALUES.contains(rule.content());
  }

  private @Nullable Object writeDefault() {
    Object value = defaultValue().value();
    if (value != null) {
      ObjectGraph.check(value);
    }
    return Beans.MAPPER.write(value);
  }

  private static @Nullable Field findField(Accessor accessor) {
    if (accessor.member() instanceof Field itself) {
      return itself;
    }
    List<Field> fields = Reflection.fields(accessor.owner().raw());
    Stream<Predicate<String>> matches =
        Stream.of(
            accessor.member().getName()::equals,
            accessor.javaName()::equalsIgnoreCase,
            accessor.name()::equals);
    return matches
        .flatMap(match -> fields.stream().filter(each -> match.test(each.getName())))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Method findSetter(Accessor accessor) {
    String name = "set" + accessor.javaName();
    return Arrays.stream(accessor.owner().raw().getMethods())
        .filter(each -> each.getName().equalsIgnoreCase(name))
        .filter(each -> each.getParameterCount() == 1)
        .filter(each -> each.getParameterTypes()[0].isAssignableFrom(accessor.type().raw()))
        .findFirst()
        .orElse(null);
  }
}
