package dev.hygiene.fabric8.internal.dto;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON property of a class, under the name that Jackson gives it. */
final class DtoProperty {
  private final JsonType owner;
  private final String name;
  private final JsonType type;
  private final Member accessor;
  private final @Nullable Field field;
  private final @Nullable Method setter;
  private final Map<String, Annotation> annotations = new HashMap<>();
  private final boolean required;
  private final Lazy<PropertyDefault> defaultValue = new Lazy<>(() -> PropertyDefault.of(this));
  private final Lazy<@Nullable Node> defaultNode = new Lazy<>(() -> Nodes.defaultOf(this));

  private DtoProperty(JsonType owner, Object writer, Object member, Member accessor) {
    this.owner = owner;
    this.name = (String) Jackson.ask(writer, "getName");
    this.type = new JsonType(Jackson.ask(member, "getType"));
    this.accessor = accessor;
    this.field = accessor instanceof Field itself ? itself : findField();
    this.setter = findSetter();
    // Annotations are kept by name, because fabric8's generator annotations are optional.
    for (Annotation annotation : Annotations.on(owner, accessor, field, setter)) {
      annotations.putIfAbsent(annotation.annotationType().getName(), annotation);
    }
    for (Class<? extends Annotation> kind : Annotations.JACKSON) {
      if (Jackson.ask(member, "getAnnotation", Class.class, kind) instanceof Annotation merged) {
        annotations.put(kind.getName(), merged);
      }
    }
    this.required =
        Jackson.ask(writer, "isRequired").equals(true) || annotation(Annotations.REQUIRED) != null;
  }

  /** The property that one of Jackson's writers stands for; empty if no member holds it. */
  static Optional<DtoProperty> of(JsonType owner, Object writer) {
    Object member = Jackson.ask(writer, "getMember");
    return member.getClass().getSimpleName().startsWith("Virtual")
        ? Optional.empty()
        : Optional.of(
            new DtoProperty(owner, writer, member, (Member) Jackson.ask(member, "getMember")));
  }

  JsonType owner() {
    return owner;
  }

  String name() {
    return name;
  }

  JsonType type() {
    return type;
  }

  /** The field that holds the value, if its name follows from the getter's. */
  @Nullable Field field() {
    return field;
  }

  @Nullable Method setter() {
    return setter;
  }

  boolean isRequired() {
    return required;
  }

  /** Whether it is the map of the fields that the class does not know. */
  boolean isCatchAll() {
    JsonAnyGetter any = annotation(JsonAnyGetter.class);
    return any != null && any.enabled();
  }

  /** How its own properties are written into the owner's object, if they are. */
  @Nullable JsonUnwrapped unwrapped() {
    JsonUnwrapped unwrapped = annotation(JsonUnwrapped.class);
    return unwrapped != null && unwrapped.enabled() && type.isBean() ? unwrapped : null;
  }

  /** Whether no document can set it, so that its value says something about the class. */
  boolean isConstant() {
    if (setter != null || type.isList() || type.isMap()) {
      return false;
    }
    return field == null
        || (Modifier.isFinal(field.getModifiers()) && !Instances.takesValues(owner.raw()));
  }

  /** Whether an annotation on it, rather than its type, decides what its JSON looks like. */
  boolean hasOwnFormat() {
    return annotations.values().stream()
        .anyMatch(
            each ->
                each instanceof JsonTypeInfo
                    || each instanceof JsonFormat
                    || each instanceof JsonRawValue
                    || Annotations.isDatabind(each, "JsonSerialize"));
  }

  PropertyDefault defaultValue() {
    return defaultValue.get();
  }

  /** The default as JSON; null if there is none. */
  @Nullable Node defaultNode() {
    return defaultNode.get();
  }

  <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return kind.cast(annotation(kind.getName()));
  }

  @Nullable Annotation annotation(String className) {
    return annotations.get(className);
  }

  @Nullable Object get(Object bean) {
    try {
      return accessor instanceof Method getter
          ? Instances.open(getter).invoke(bean)
          : Instances.open((Field) accessor).get(bean);
    } catch (ReflectiveOperationException e) {
      throw error(
          "its getter threw "
              + new Jackson.Failure(e).getMessage()
              + ". Make it return null, or mark it @JsonIgnore.");
    }
  }

  /** An error that names the class and the property. */
  IllegalArgumentException error(String problemAndCure) {
    return new IllegalArgumentException(this + ": " + problemAndCure);
  }

  @Override
  public String toString() {
    boolean renamed = field != null && !field.getName().equals(name);
    return owner.raw().getName()
        + "."
        + (field == null ? name : field.getName())
        + (renamed ? " (\"" + name + "\")" : "");
  }

  private String stem() {
    return accessor instanceof Field
        ? accessor.getName()
        : accessor.getName().replaceFirst("^(get|is)", "");
  }

  private @Nullable Field findField() {
    List<Field> fields = Instances.fields(owner.raw());
    Stream<Predicate<String>> matches =
        Stream.of(accessor.getName()::equals, stem()::equalsIgnoreCase, name::equals);
    return matches
        .flatMap(match -> fields.stream().filter(each -> match.test(each.getName())))
        .findFirst()
        .orElse(null);
  }

  private @Nullable Method findSetter() {
    String setterName = "set" + stem();
    return Arrays.stream(owner.raw().getMethods())
        .filter(each -> each.getName().equalsIgnoreCase(setterName))
        .filter(each -> each.getParameterCount() == 1)
        .filter(each -> each.getParameterTypes()[0].isAssignableFrom(type.raw()))
        .findFirst()
        .orElse(null);
  }
}
