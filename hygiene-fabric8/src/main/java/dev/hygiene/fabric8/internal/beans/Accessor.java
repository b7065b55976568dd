package dev.hygiene.fabric8.internal.beans;

import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A getter or field that Jackson writes, with the name and the type that Jackson gives it. */
public final class Accessor {
  private final JsonType owner;
  private final String name;
  private final JsonType type;
  private final Member member;
  private final Object writer;

  private Accessor(JsonType owner, String name, JsonType type, Member member, Object writer) {
    this.owner = owner;
    this.name = name;
    this.type = type;
    this.member = member;
    this.writer = writer;
  }

  /**
   * The accessor of one of Jackson's property writers; empty for a virtual property, such as one
   * from {@code @JsonAppend}.
   */
  static Optional<Accessor> of(JsonType owner, Object writer) {
    Object member = Jackson.ask(writer, "getMember");
    if (member.getClass().getSimpleName().startsWith("Virtual")) {
      return Optional.empty();
    }
    Member javaMember = (Member) Jackson.ask(member, "getMember");
    Reflection.open((AccessibleObject) javaMember);
    return Optional.of(
        new Accessor(
            owner,
            (String) Jackson.ask(writer, "getName"),
            JsonType.of(Jackson.ask(member, "getType")),
            javaMember,
            writer));
  }

  /** The type that has the property. */
  public JsonType owner() {
    return owner;
  }

  /** The property's key in JSON. */
  public String name() {
    return name;
  }

  /** The property's declared type. */
  public JsonType type() {
    return type;
  }

  /** The getter or the field. */
  public Member member() {
    return member;
  }

  /** The name of the field, or of the getter without its {@code get} or {@code is}. */
  String javaName() {
    return member instanceof Field
        ? member.getName()
        : member.getName().replaceFirst("^(get|is)", "");
  }

  /**
   * An annotation on the property as Jackson finds it. Jackson also looks at constructor parameters
   * and inside {@code @JacksonAnnotationsInside} bundles.
   */
  public <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return kind.cast(
        Jackson.ask(Jackson.ask(writer, "getMember"), "getAnnotation", Class.class, kind));
  }

  boolean isRequired() {
    return Jackson.ask(writer, "isRequired").equals(true);
  }

  /** The property's value in an object. */
  public @Nullable Object get(Object bean) {
    try {
      return member instanceof Method getter ? getter.invoke(bean) : ((Field) member).get(bean);
    } catch (ReflectiveOperationException e) {
      throw error(
          "its getter threw "
              + JacksonFailure.rootCause(e)
              + ". Make it return null, or mark it @JsonIgnore.");
    }
  }

  /** An error that names the class and the property. */
  IllegalArgumentException error(String problemAndFix) {
    return new IllegalArgumentException(this + ": " + problemAndFix);
  }

  @Override
  public String toString() {
    String inJava =
        Reflection.fields(owner.raw()).stream()
            .map(Field::getName)
            .filter(field -> field.equals(member.getName()) || field.equalsIgnoreCase(javaName()))
            .findFirst()
            .orElse(name);
    return owner.raw().getName()
        + "."
        + inJava
        + (inJava.equals(name) ? "" : " (\"" + name + "\")");
  }
}
