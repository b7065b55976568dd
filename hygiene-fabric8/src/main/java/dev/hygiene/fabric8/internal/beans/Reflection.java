package dev.hygiene.fabric8.internal.beans;

import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plain Java reflection, independent of Jackson. */
public final class Reflection {
  private Reflection() {}

  /** The class and all its supertypes, nearest first. */
  public static List<Class<?>> withSupertypes(Class<?> type) {
    List<Class<?>> all = new ArrayList<>(List.of(type));
    for (int i = 0; i < all.size(); i++) {
      Class<?> parent = all.get(i).getSuperclass();
      if (parent != null) {
        all.add(parent);
      }
      Collections.addAll(all, all.get(i).getInterfaces());
    }
    return all;
  }

  /** The instance fields of a class and its superclasses, nearest first. */
  public static List<Field> fields(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  /** A record's canonical constructor. */
  public static Constructor<?> canonicalConstructor(Class<?> record) {
    try {
      return open(
          record.getDeclaredConstructor(
              Arrays.stream(record.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new)));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(record + " has no canonical constructor", e);
    }
  }

  /** The zero of a primitive type, or null. */
  public static @Nullable Object zero(Class<?> type) {
    return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
  }

  /** The member, made accessible if its module allows that. */
  public static <T extends AccessibleObject> T open(T member) {
    member.trySetAccessible();
    return member;
  }

  /** Calls a constructor or a factory with every parameter null, zero or false. */
  public static Object withZeros(Executable creator) throws ReflectiveOperationException {
    Object[] zeros = Arrays.stream(creator.getParameterTypes()).map(Reflection::zero).toArray();
    return open(creator) instanceof Constructor<?> constructor
        ? constructor.newInstance(zeros)
        : ((Method) creator).invoke(null, zeros);
  }

  /**
   * The annotations on a getter and the getters that it overrides, nearest first, followed by those
   * on the other members.
   */
  public static List<Annotation> annotations(
      Class<?> owner, Member getter, @Nullable AnnotatedElement... others) {
    Stream<AnnotatedElement> getters =
        withSupertypes(owner).stream()
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(each -> getter instanceof Method && each.getParameterCount() == 0)
            .filter(each -> each.getName().equals(getter.getName()))
            .map(AnnotatedElement.class::cast);
    return Stream.concat(getters, Arrays.stream(others).filter(Objects::nonNull))
        .flatMap(element -> Arrays.stream(element.getAnnotations()))
        .toList();
  }

  /**
   * Whether the annotation is from jackson-databind, of either version, and has this simple name.
   */
  public static boolean isDatabind(Annotation annotation, String simpleName) {
    return annotation.annotationType().getName().endsWith(".databind.annotation." + simpleName);
  }

  /** The value of one of an annotation's elements. */
  public static Object element(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(annotation.annotationType() + " has no " + name, e);
    }
  }

  /** The items of a collection or an array. */
  public static List<@Nullable Object> items(Object container) {
    if (container instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    }
    List<@Nullable Object> items = new ArrayList<>();
    for (int i = 0; i < Array.getLength(container); i++) {
      items.add(Array.get(container, i));
    }
    return items;
  }
}
