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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that custom resources are made of. */
final class ApiTypes {
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(java|javax|jdk|kotlin|scala|io\\.fabric8|com\\.fasterxml|tools\\.jackson)\\..*");

  private final Map<String, List<JavaClass>> subtypes;
  private final Set<Class<?>> all = new LinkedHashSet<>();
  private final Set<Class<?>> usersOwn = new LinkedHashSet<>();

  private ApiTypes(Map<String, List<JavaClass>> subtypes) {
    this.subtypes = subtypes;
  }

  ApiTypes(JavaClasses imported) {
    this(new HashMap<>());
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

  /** The classes that each stand for one kind of custom resource. */
  Stream<Class<?>> kinds() {
    return types().filter(Signatures::isKind);
  }

  /** The classes that some of a resource's top-level properties are made of. */
  Set<Class<?>> beneath(Class<?> resource, Predicate<Property> which) {
    ApiTypes part = new ApiTypes(subtypes);
    Property.of(resource).stream().filter(which).forEach(property -> part.visit(property, false));
    return part.all;
  }

  /** Whether the class is the author's, and not the platform's or fabric8's. */
  static boolean isOwn(Class<?> type) {
    return !type.isPrimitive() && !type.isArray() && isOwn(type.getName());
  }

  static boolean isOwn(String className) {
    return !FOREIGN.matcher(className).matches();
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
    Property.of(type).forEach(property -> visit(property, users && !property.isStatus()));
    Optional.ofNullable(type.getDeclaredAnnotation(JsonSubTypes.class))
        .ifPresent(listed -> visitAll(listed, users));
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(subtype -> visit(subtype, users));
    }
    subtypes
        .getOrDefault(type.getName(), List.of())
        .forEach(subtype -> visit(subtype.reflect(), users));
  }

  private void visit(Property property, boolean users) {
    follow(property.type(), typeArguments(property.owner()), users);
    property.annotation(JsonSubTypes.class).ifPresent(listed -> visitAll(listed, users));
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

  /** What the class binds the type variables of its supertypes to. */
  static Map<Type, Type> typeArguments(Class<?> type) {
    Map<Type, Type> arguments = new HashMap<>();
    for (Class<?> level : hierarchy(type)) {
      List<Type> parents = new ArrayList<>(List.of(level.getGenericInterfaces()));
      parents.add(level.getGenericSuperclass());
      for (Type parent : parents) {
        if (parent instanceof ParameterizedType generic) {
          Type[] variables = ((Class<?>) generic.getRawType()).getTypeParameters();
          for (int i = 0; i < variables.length; i++) {
            arguments.put(variables[i], generic.getActualTypeArguments()[i]);
          }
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
