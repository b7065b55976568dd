package dev.hygiene.test.internal.rules;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonValue;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.lang.annotation.Annotation;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that custom resources are made of. */
final class ApiTypes {
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(java|javax|jdk|kotlin|scala|io\\.fabric8|com\\.fasterxml|tools\\.jackson)\\..*");

  private final Map<String, List<JavaClass>> subtypes = new HashMap<>();
  private final Set<Class<?>> all = new LinkedHashSet<>();
  private final Set<Class<?>> usersOwn = new LinkedHashSet<>();

  ApiTypes(JavaClasses imported) {
    for (JavaClass type : imported) {
      if (!type.isAnonymousClass()) {
        Stream.concat(type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream())
            .forEach(
                parent ->
                    subtypes
                        .computeIfAbsent(parent.getName(), name -> new ArrayList<>())
                        .add(type));
      }
    }
    imported.stream()
        .filter(type -> type.isAssignableTo(HasMetadata.class) && !type.isAnonymousClass())
        .forEach(type -> visit(type.reflect(), true));
  }

  /** The properties of every concrete API type, status included. */
  Stream<Property> properties() {
    return concrete(all).flatMap(type -> Property.of(type).stream());
  }

  /** The properties that users write: all that can be reached without passing through status. */
  Stream<Property> usersProperties() {
    return concrete(usersOwn)
        .flatMap(type -> Property.of(type).stream())
        .filter(property -> !property.isStatus());
  }

  Stream<Class<?>> types() {
    return concrete(all);
  }

  /** Whether the class is the author's, and not the platform's or fabric8's. */
  static boolean isOwn(Class<?> type) {
    return !type.isPrimitive() && !type.isArray() && !FOREIGN.matcher(type.getName()).matches();
  }

  /** The class, its superclasses, and then their interfaces. */
  static List<Class<?>> hierarchy(Class<?> type) {
    List<Class<?>> levels =
        new ArrayList<>(
            Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass).toList());
    for (int i = 0; i < levels.size(); i++) {
      Stream.of(levels.get(i).getInterfaces())
          .filter(parent -> !levels.contains(parent))
          .forEachOrdered(levels::add);
    }
    return levels;
  }

  /** The nearest annotation of the kind: Jackson inherits all of its class annotations. */
  static <A extends Annotation> Optional<A> inherited(Class<?> type, Class<A> kind) {
    return hierarchy(type).stream()
        .map(level -> level.getDeclaredAnnotation(kind))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static Stream<Class<?>> concrete(Set<Class<?>> types) {
    return types.stream().filter(type -> !Modifier.isAbstract(type.getModifiers()));
  }

  private void visit(Class<?> type, boolean users) {
    if (!isOwn(type) || isOpaque(type) || !(users ? usersOwn : all).add(type)) {
      return;
    }
    all.add(type);
    Map<Type, Type> arguments = typeArguments(type);
    for (Property property : Property.of(type)) {
      boolean beneath = users && !property.isStatus();
      follow(property.type(), arguments, beneath);
      property.annotation(JsonSubTypes.class).ifPresent(listed -> visitAll(listed, beneath));
    }
    Optional.ofNullable(type.getDeclaredAnnotation(JsonSubTypes.class))
        .ifPresent(listed -> visitAll(listed, users));
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(subtype -> visit(subtype, users));
    }
    subtypes
        .getOrDefault(type.getName(), List.of())
        .forEach(subtype -> visit(subtype.reflect(), users));
  }

  private void visitAll(JsonSubTypes listed, boolean users) {
    Stream.of(listed.value()).forEach(subtype -> visit(subtype.value(), users));
  }

  private void follow(@Nullable Type type, Map<Type, Type> arguments, boolean users) {
    if (type instanceof Class<?> plain) {
      follow(plain.getComponentType(), arguments, users);
      visit(plain, users);
    } else if (type instanceof ParameterizedType generic) {
      follow(generic.getRawType(), arguments, users);
      Stream.of(generic.getActualTypeArguments()).forEach(inner -> follow(inner, arguments, users));
    } else if (type instanceof GenericArrayType array) {
      follow(array.getGenericComponentType(), arguments, users);
    } else if (type instanceof WildcardType wildcard) {
      follow(wildcard.getUpperBounds()[0], arguments, users);
    } else if (type instanceof TypeVariable<?> variable) {
      // A variable that no subclass binds was followed where its class is used.
      follow(arguments.get(variable), arguments, users);
    }
  }

  private static Map<Type, Type> typeArguments(Class<?> type) {
    Map<Type, Type> arguments = new HashMap<>();
    for (Class<?> level : hierarchy(type)) {
      if (level.getGenericSuperclass() instanceof ParameterizedType parent) {
        Type[] variables = level.getSuperclass().getTypeParameters();
        for (int i = 0; i < variables.length; i++) {
          arguments.put(variables[i], parent.getActualTypeArguments()[i]);
        }
      }
    }
    return arguments;
  }

  /** Whether its JSON is something other than its properties. */
  private static boolean isOpaque(Class<?> type) {
    return type.isEnum()
        || hierarchy(type).stream()
            .filter(ApiTypes::isOwn)
            .anyMatch(
                level ->
                    Stream.of(level.getDeclaredAnnotations()).anyMatch(ApiTypes::namesASerializer)
                        || Stream.concat(
                                Stream.of(level.getDeclaredMethods()),
                                Stream.of(level.getDeclaredFields()))
                            .anyMatch(member -> member.isAnnotationPresent(JsonValue.class)));
  }

  // The annotation belongs to jackson-databind, whose package differs between its major versions.
  private static boolean namesASerializer(Annotation annotation) {
    try {
      return annotation.annotationType().getSimpleName().equals("JsonSerialize")
          && isOwn((Class<?>) annotation.annotationType().getMethod("using").invoke(annotation));
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
