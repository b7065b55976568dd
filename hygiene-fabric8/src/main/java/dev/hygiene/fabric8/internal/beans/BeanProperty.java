package dev.hygiene.fabric8.internal.beans;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON property of a class: its members, its annotations and its default. */
public final class BeanProperty {
  private static final String REQUIRED = "io.fabric8.generator.annotation.Required";
  private static final List<Class<? extends Annotation>> MERGED_BY_JACKSON =
      List.of(
          JsonAlias.class,
          JsonAnyGetter.class,
          JsonInclude.class,
          JsonTypeInfo.class,
          JsonUnwrapped.class);

  private final Accessor accessor;
  private final @Nullable Field field;
  private final @Nullable Method setter;
  private final Map<String, Annotation> annotations;
  private final boolean required;
  private final Memoized<PropertyDefault> defaultValue =
      new Memoized<>(() -> PropertyDefault.of(this));

  private BeanProperty(
      Accessor accessor,
      @Nullable Field field,
      @Nullable Method setter,
      Map<String, Annotation> annotations,
      boolean required) {
    this.accessor = accessor;
    this.field = field;
    this.setter = setter;
    this.annotations = annotations;
    this.required = required;
  }

  static BeanProperty of(Accessor accessor) {
    Field field = findField(accessor);
    Method setter = findSetter(accessor);
    // Annotations are kept by name, because fabric8's generator annotations are optional.
    Map<String, Annotation> annotations = new HashMap<>();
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
    boolean required = accessor.isRequired() || annotations.containsKey(REQUIRED);
    return new BeanProperty(accessor, field, setter, annotations, required);
  }

  /** The type that has the property. */
  public JsonType owner() {
    return accessor.owner();
  }

  /** Its key in JSON. */
  public String name() {
    return accessor.name();
  }

  /** Its declared type. */
  public JsonType type() {
    return accessor.type();
  }

  /** Its value in an object. */
  public @Nullable Object get(Object bean) {
    return accessor.get(bean);
  }

  /** Whether every document must spell it out. */
  public boolean isRequired() {
    return required;
  }

  /** The field that holds the value, if its name follows from the getter's. */
  @Nullable Field field() {
    return field;
  }

  @Nullable Method setter() {
    return setter;
  }

  /** Whether it is the map of the fields that the class does not know. */
  public boolean isCatchAll() {
    JsonAnyGetter any = annotation(JsonAnyGetter.class);
    return any != null && any.enabled();
  }

  /** How its own properties are written into the owner's object, if they are. */
  public @Nullable JsonUnwrapped unwrapped() {
    JsonUnwrapped unwrapped = annotation(JsonUnwrapped.class);
    return unwrapped != null && unwrapped.enabled() && type().isBean() ? unwrapped : null;
  }

  /** Whether no document can set it, so that its value says something about the class. */
  public boolean isConstant() {
    if (setter != null || type().isList() || type().isMap()) {
      return false;
    }
    return field == null
        || (Modifier.isFinal(field.getModifiers()) && !Instances.takesValues(owner().raw()));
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

  /** What it means when a document leaves it out. */
  public PropertyDefault defaultValue() {
    return defaultValue.get();
  }

  /** The annotation on the property, wherever it stands. */
  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return kind.cast(annotation(kind.getName()));
  }

  @Nullable Annotation annotation(String className) {
    return annotations.get(className);
  }

  IllegalArgumentException error(String problemAndCure) {
    return accessor.error(problemAndCure);
  }

  @Override
  public String toString() {
    return accessor.toString();
  }

  private static @Nullable Field findField(Accessor accessor) {
    if (accessor.member() instanceof Field itself) {
      return itself;
    }
    List<Field> fields = Reflection.fields(accessor.owner().raw());
    Stream<Predicate<String>> matches =
        Stream.of(
            accessor.member().getName()::equals,
            accessor.stem()::equalsIgnoreCase,
            accessor.name()::equals);
    return matches
        .flatMap(match -> fields.stream().filter(each -> match.test(each.getName())))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Method findSetter(Accessor accessor) {
    String name = "set" + accessor.stem();
    return Arrays.stream(accessor.owner().raw().getMethods())
        .filter(each -> each.getName().equalsIgnoreCase(name))
        .filter(each -> each.getParameterCount() == 1)
        .filter(each -> each.getParameterTypes()[0].isAssignableFrom(accessor.type().raw()))
        .findFirst()
        .orElse(null);
  }
}
