package dev.hygiene.fabric8.internal.hash;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.beans.Accessor;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.Mapper;
import dev.hygiene.fabric8.internal.beans.Memoized;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.Reflection;
import dev.hygiene.fabric8.internal.beans.TypeCache;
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

/** One JSON property of a class, with what the rules of the restart hash ask about it. */
final class HashedProperty {
  /** Not the serializer's mapper, so that no setting or module of that one moves a hash. */
  static final Mapper MAPPER = Mapper.without("FAIL_ON_EMPTY_BEANS", "FAIL_ON_UNKNOWN_PROPERTIES");

  private static final List<Class<? extends Annotation>> MERGED_BY_JACKSON =
      List.of(JsonAnyGetter.class, JsonInclude.class, JsonTypeInfo.class, JsonUnwrapped.class);
  private static final Set<Include> LOSSY =
      EnumSet.of(Include.NON_EMPTY, Include.NON_DEFAULT, Include.CUSTOM);
  private static final TypeCache<List<HashedProperty>> PROPERTIES =
      new TypeCache<>(type -> type.accessors().stream().map(HashedProperty::of).toList());

  private final Accessor accessor;
  private final Map<String, Annotation> annotations;
  private final boolean constant;
  private final Memoized<@Nullable Object> defaultValue =
      new Memoized<>(() -> DefaultValues.of(this));
  private final Memoized<@Nullable Object> defaultJson = new Memoized<>(this::writeDefault);

  private HashedProperty(Accessor accessor, Map<String, Annotation> annotations, boolean constant) {
    this.accessor = accessor;
    this.annotations = annotations;
    this.constant = constant;
  }

  /** The properties that Jackson writes for a type, in its order. */
  static List<HashedProperty> allOf(JsonType type) {
    return PROPERTIES.get(type);
  }

  /** Whether the class is one of fabric8's own models, to which rule 9 applies. */
  static boolean isModel(Class<?> type) {
    return type.getName().startsWith("io.fabric8.kubernetes.api.model.");
  }

  private static HashedProperty of(Accessor accessor) {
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
    boolean settable =
        setter != null
            || (field != null
                && (!Modifier.isFinal(field.getModifiers())
                    || FreshInstances.takesValues(accessor.owner().raw())));
    boolean container = accessor.type().isList() || accessor.type().isMap();
    return new HashedProperty(accessor, annotations, !settable && !container);
  }

  Accessor accessor() {
    return accessor;
  }

  /** Whether no document can set it, so that its value says something about the class. */
  boolean isConstant() {
    return constant;
  }

  /** Whether it is the map of the fields that the class does not know. */
  boolean isCatchAll() {
    JsonAnyGetter any = annotation(JsonAnyGetter.class);
    return any != null && any.enabled();
  }

  /** How its own properties are written into the owner's object, if they are. */
  @Nullable JsonUnwrapped unwrapped() {
    JsonUnwrapped unwrapped = annotation(JsonUnwrapped.class);
    return unwrapped != null && unwrapped.enabled() && accessor.type().isBean() ? unwrapped : null;
  }

  /** Whether {@code @JsonInclude} may drop entries from its map. */
  boolean losesEntries() {
    if (!accessor.type().isMap()) {
      return false;
    }
    JsonInclude own = annotation(JsonInclude.class);
    JsonInclude rule = own == null ? accessor.owner().annotation(JsonInclude.class) : own;
    return rule != null && LOSSY.contains(rule.content());
  }

  /** Whether {@code @NoRestart} covers all of it. */
  boolean isIgnored() {
    NoRestart mark = annotation(NoRestart.class);
    return mark != null && mark.keys().length == 0;
  }

  /** The keys of its object that {@code @NoRestart} covers. */
  Predicate<String> ignoredKeys() {
    NoRestart mark = annotation(NoRestart.class);
    List<Glob> globs =
        mark == null ? List.of() : Arrays.stream(mark.keys()).map(Glob::new).toList();
    return key -> !globs.isEmpty() && globs.stream().anyMatch(glob -> glob.matches(key));
  }

  /** Its default; null if it has none. It is shared: never change it. */
  @Nullable Object defaultValue() {
    return defaultValue.get();
  }

  /** What Jackson writes for its default. */
  @Nullable Object defaultJson() {
    return defaultJson.get();
  }

  <A extends Annotation> @Nullable A annotation(Class<A> kind) {
    return kind.cast(annotation(kind.getName()));
  }

  @Nullable Annotation annotation(String className) {
    return annotations.get(className);
  }

  private @Nullable Object writeDefault() {
    Object value = defaultValue();
    if (value != null) {
      ObjectGraph.check(value, MAPPER, type -> {});
    }
    return MAPPER.write(value);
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
