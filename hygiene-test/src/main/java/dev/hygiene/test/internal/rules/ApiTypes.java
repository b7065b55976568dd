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

/**
 * Finds the API types: the imported custom resource classes, and every class that can be reached
 * through their JSON properties.
 *
 * <p>It follows generics, arrays and subtypes, and stops at library classes and at types with a
 * serializer of their own. For {@code Tunnel extends CustomResource<Spec, Status>}, where the spec
 * has a {@code List<Route>}, it finds all four classes. All but {@code Status} are written by
 * users.
 */
final class ApiTypes {
  private static final Pattern LIBRARY_CLASS =
      Pattern.compile(
          "(java|javax|jdk|kotlin|scala|io\\.fabric8|com\\.fasterxml|tools\\.jackson)\\..*");

  private final Map<String, List<JavaClass>> subtypes;
  private final Set<Class<?>> all = new LinkedHashSet<>();
  private final Set<Class<?>> userWritten = new LinkedHashSet<>();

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
  Stream<Property> userWrittenProperties() {
    return concrete(userWritten)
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

  /** The classes that can be reached from the selected top-level properties of a resource. */
  Set<Class<?>> reachableFrom(Class<?> resource, Predicate<Property> filter) {
    ApiTypes part = new ApiTypes(subtypes);
    Property.of(resource).stream().filter(filter).forEach(property -> part.visit(property, false));
    return part.all;
  }

  /** Whether the class is the operator author's, rather than the JDK's, fabric8's or Jackson's. */
  static boolean isOperatorClass(Class<?> type) {
    return !type.isPrimitive() && !type.isArray() && isOperatorClass(type.getName());
  }

  static boolean isOperatorClass(String className) {
    return !LIBRARY_CLASS.matcher(className).matches();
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

  /**
   * The annotation on the class or its nearest supertype. Jackson treats all of its class
   * annotations as inherited.
   */
  static <A extends Annotation> Optional<A> inherited(Class<?> type, Class<A> kind) {
    return hierarchy(type).stream()
        .map(level -> level.getDeclaredAnnotation(kind))
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static Stream<Class<?>> concrete(Set<Class<?>> types) {
    return types.stream().filter(type -> !Modifier.isAbstract(type.getModifiers()));
  }

  private void visit(Class<?> type, boolean writtenByUsers) {
    if (!isOperatorClass(type)
        || hasCustomJson(type)
        || !(writtenByUsers ? userWritten : all).add(type)) {
      return;
    }
    all.add(type);
    Property.of(type).forEach(property -> visit(property, writtenByUsers && !property.isStatus()));
    Optional.ofNullable(type.getDeclaredAnnotation(JsonSubTypes.class))
        .ifPresent(listed -> visitAll(listed, writtenByUsers));
    if (type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(subtype -> visit(subtype, writtenByUsers));
    }
    subtypes
        .getOrDefault(type.getName(), List.of())
        .forEach(subtype -> visit(subtype.reflect(), writtenByUsers));
  }

  private void visit(Property property, boolean writtenByUsers) {
    follow(property.type(), typeArguments(property.owner()), writtenByUsers);
    property.annotation(JsonSubTypes.class).ifPresent(listed -> visitAll(listed, writtenByUsers));
  }

  private void visitAll(JsonSubTypes listed, boolean writtenByUsers) {
    Stream.of(listed.value()).forEach(subtype -> visit(subtype.value(), writtenByUsers));
  }

  private void follow(@Nullable Type type, Map<Type, Type> arguments, boolean writtenByUsers) {
    if (type instanceof Class<?> plain) {
      follow(plain.getComponentType(), arguments, writtenByUsers);
      visit(plain, writtenByUsers);
    } else if (type instanceof ParameterizedType generic) {
      follow(generic.getRawType(), arguments, writtenByUsers);
      Stream.of(generic.getActualTypeArguments())
          .forEach(inner -> follow(inner, arguments, writtenByUsers));
    } else if (type instanceof GenericArrayType array) {
      follow(array.getGenericComponentType(), arguments, writtenByUsers);
    } else if (type instanceof WildcardType wildcard) {
      follow(wildcard.getUpperBounds()[0], arguments, writtenByUsers);
    } else if (type instanceof TypeVariable<?> variable) {
      // If no subclass binds the variable, its argument was already followed where the generic
      // class is used, as in a field of type Box<Route>.
      follow(arguments.get(variable), arguments, writtenByUsers);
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

  /**
   * Whether the class is serialised as something other than its properties: it is an enum, or has
   * {@code @JsonValue} or a custom serializer.
   */
  private static boolean hasCustomJson(Class<?> type) {
    return type.isEnum()
        || hierarchy(type).stream()
            .filter(ApiTypes::isOperatorClass)
            .anyMatch(
                level ->
                    Stream.of(level.getDeclaredAnnotations()).anyMatch(ApiTypes::namesASerializer)
                        || Stream.concat(
                                Stream.of(level.getDeclaredMethods()),
                                Stream.of(level.getDeclaredFields()))
                            .anyMatch(member -> member.isAnnotationPresent(JsonValue.class)));
  }

  // Looked up by name, because @JsonSerialize is in a different package in Jackson 2 and 3.
  private static boolean namesASerializer(Annotation annotation) {
    try {
      return annotation.annotationType().getSimpleName().equals("JsonSerialize")
          && isOperatorClass(
              (Class<?>) annotation.annotationType().getMethod("using").invoke(annotation));
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
