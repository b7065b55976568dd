package dev.hygiene.test.internal.rules;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks up the generic types that bytecode has erased. */
final class Signatures {
  private final ClassLoader loader;

  Signatures(ClassLoader loader) {
    this.loader = loader;
  }

  Optional<Method> method(String owner, String name, String descriptor) {
    return members(owner, Class::getDeclaredMethods)
        .filter(
            method ->
                method.getName().equals(name)
                    && org.objectweb.asm.Type.getMethodDescriptor(method).equals(descriptor))
        .findFirst();
  }

  Optional<Type> fieldType(String owner, String name) {
    return members(owner, Class::getDeclaredFields)
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .map(Field::getGenericType);
  }

  /** The resource classes in an erased type. */
  Set<Class<?>> resourceClasses(org.objectweb.asm.Type erased) {
    var element =
        erased.getSort() == org.objectweb.asm.Type.ARRAY ? erased.getElementType() : erased;
    return load(element.getClassName()).map(type -> resourceClasses((Type) type)).orElse(Set.of());
  }

  /** The resource classes anywhere in a generic type. {@code HasMetadata} stands for any kind. */
  static Set<Class<?>> resourceClasses(Type type) {
    Set<Class<?>> classes = new HashSet<>();
    for (Type part : nestedTypes(type).toList()) {
      Type bound = part instanceof TypeVariable<?> variable ? variable.getBounds()[0] : part;
      Type raw = bound instanceof ParameterizedType generic ? generic.getRawType() : bound;
      if (raw instanceof Class<?> plain
          && (isKind(plain) || isCustom(plain) || part == HasMetadata.class)) {
        classes.add(plain);
      }
    }
    return classes;
  }

  /** The resource classes in the first type argument that the class gives to a supertype. */
  static Set<Class<?>> firstArgument(Class<?> type, String supertype) {
    Map<Type, Type> arguments = ApiTypes.typeArguments(type);
    Type argument =
        ApiTypes.hierarchy(type).stream()
            .filter(level -> level.getName().equals(supertype))
            .findFirst()
            .orElseThrow()
            .getTypeParameters()[0];
    // An inner class that extends its outer one may bind a variable to itself.
    while (arguments.containsKey(argument)) {
      argument = arguments.remove(argument);
    }
    return resourceClasses(argument);
  }

  /**
   * Whether a value whose type mentions these resource classes may be of the given kind. An empty
   * set means that its kind is unknown.
   */
  static boolean mayBe(Set<Class<?>> resourceClasses, Class<?> kind) {
    return resourceClasses.isEmpty()
        || resourceClasses.contains(GenericKubernetesResource.class)
        || resourceClasses.stream().anyMatch(type -> type.isAssignableFrom(kind));
  }

  /**
   * Whether the method's return type shares a type variable with a parameter, as in {@code
   * Resource<T> resource(T item)}.
   *
   * @param parameter the parameter's index, or -1 for the receiver
   */
  static boolean sharesTypeVariable(Method method, int parameter) {
    Set<Type> source =
        parameter < 0
            ? Set.of(method.getDeclaringClass().getTypeParameters())
            : nestedTypes(method.getGenericParameterTypes()[parameter]).collect(Collectors.toSet());
    return nestedTypes(method.getGenericReturnType())
        .anyMatch(part -> part instanceof TypeVariable && source.contains(part));
  }

  /** Whether the class is a concrete resource class, and so stands for one kind. */
  static boolean isKind(Class<?> type) {
    return HasMetadata.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
  }

  static boolean isCustom(Class<?> type) {
    return type == CustomResource.class
        || (HasMetadata.class.isAssignableFrom(type) && ApiTypes.isOperatorClass(type));
  }

  /** The type and, recursively, its type arguments, wildcard bounds and array components. */
  private static Stream<Type> nestedTypes(Type type) {
    Stream<Type> inner = Stream.empty();
    if (type instanceof ParameterizedType generic) {
      inner = Stream.of(generic.getActualTypeArguments());
    } else if (type instanceof WildcardType wildcard) {
      inner = Stream.of(wildcard.getUpperBounds());
    } else if (type instanceof GenericArrayType array) {
      inner = Stream.of(array.getGenericComponentType());
    } else if (type instanceof Class<?> plain) {
      inner = Stream.ofNullable(plain.getComponentType());
    }
    return Stream.concat(Stream.of(type), inner.flatMap(Signatures::nestedTypes));
  }

  private <T> Stream<T> members(String owner, Function<Class<?>, T[]> declared) {
    try {
      return load(owner.replace('/', '.')).stream()
          .flatMap(type -> ApiTypes.hierarchy(type).stream())
          .map(declared)
          .toList()
          .stream()
          .flatMap(Stream::of);
    } catch (LinkageError optionalDependency) {
      return Stream.empty();
    }
  }

  private Optional<Class<?>> load(String name) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }
}
