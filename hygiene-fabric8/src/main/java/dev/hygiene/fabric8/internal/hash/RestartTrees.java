package dev.hygiene.fabric8.internal.hash;

import static dev.hygiene.fabric8.internal.hash.HashedProperty.MAPPER;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.Reflection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tree that the restart hash digests for an author's input. Hashes are stored on clusters, so
 * its rules, which docs/dto-trees.md lists, never change.
 */
public final class RestartTrees {
  private static final Predicate<String> NO_KEYS = Set.of()::contains;

  private final String subject;
  private final BiFunction<Object, Object, Object> model;
  private boolean insideModel;
  private int depth;

  private RestartTrees(String subject, BiFunction<Object, Object, Object> model) {
    this.subject = subject;
    this.model = model;
  }

  /**
   * A new, mutable tree of maps, lists, text, booleans and numbers.
   *
   * @param model is given each outermost fabric8 model object and its tree, and returns the tree to
   *     use. It also sees those among defaults, so that the two compare alike.
   * @throws IllegalArgumentException naming class, property and cure, if the value has no tree that
   *     is the same on every version of fabric8
   */
  public static Object of(Object value, BiFunction<Object, Object, Object> model) {
    String subject = value.getClass().getName();
    ObjectGraph.check(value, MAPPER, Portability::require);
    try {
      Value root = new Value(value, MAPPER.write(value), MAPPER.type(Object.class), null, false);
      return requireNonNullElse(new RestartTrees(subject, model).tree(root, NO_KEYS), Map.of());
    } catch (JacksonFailure e) {
      throw e.cannotWrite(value);
    } catch (StackOverflowError e) {
      // Only what a custom serializer or @JsonValue writes is hidden from the check above.
      throw ObjectGraph.tooDeep(subject);
    }
  }

  private @Nullable Object tree(Value value, Predicate<String> ignoredKeys) {
    Object object = value.object();
    if (object == null
        || object instanceof String
        || (object instanceof Map && value.json() instanceof Map)) {
      return untyped(value, ignoredKeys);
    }
    JsonType type = value.declared().actual(object);
    if (type.isList() && value.json() instanceof List) {
      return list(value, Reflection.items(object));
    }
    boolean isModel = HashedProperty.isModel(type.raw());
    boolean outermostModel = isModel && !insideModel;
    Predicate<String> ignored = isModel ? NO_KEYS : ignoredKeys;
    insideModel |= isModel;
    Object tree =
        type.isBean()
            ? bean(object, type, value, ignored)
            : untyped(Value.plain(value.json()), ignored);
    insideModel &= !outermostModel;
    return outermostModel && tree != null ? model.apply(object, tree) : tree;
  }

  private @Nullable Object untyped(Value value, Predicate<String> ignoredKeys) {
    if (Trees.isMap(value.json())) {
      return object(Member.ofMap(value), Set.of(), ignoredKeys);
    }
    return Trees.isList(value.json())
        ? list(value, List.of())
        : Trees.scalar(TreeOrder.scalar(value.json()));
  }

  private Object list(Value list, List<@Nullable Object> objects) {
    List<Object> json = Trees.list(list.json());
    boolean paired = objects.size() == json.size();
    List<@Nullable Object> items = new ArrayList<>();
    descend();
    for (int i = 0; i < json.size(); i++) {
      items.add(tree(list.content(paired ? objects.get(i) : null, json.get(i)), NO_KEYS));
    }
    depth--;
    if (paired && list.object() instanceof Set && list.declared().raw() != LinkedHashSet.class) {
      items.sort(TreeOrder::compare);
    }
    return items;
  }

  private @Nullable Object bean(
      Object bean, JsonType type, Value value, Predicate<String> ignoredKeys) {
    JsonTypeInfo info = value.typeInfo() == null ? type.typeInfo() : value.typeInfo();
    boolean undeclared = value.typeInfo() == null && value.declared().typeInfo() == null;
    Object json = info != null && undeclared && value.nested() ? MAPPER.write(bean) : value.json();
    String discriminator = discriminator(info);
    JsonTypeInfo.As style = info == null || discriminator == null ? null : info.include();
    if (style == JsonTypeInfo.As.WRAPPER_ARRAY && Trees.list(json).size() == 2) {
      List<@Nullable Object> wrapper = new ArrayList<>();
      descend();
      wrapper.add(untyped(Value.plain(Trees.list(json).get(0)), NO_KEYS));
      wrapper.add(properties(bean, type, Trees.list(json).get(1), null, NO_KEYS));
      depth--;
      return wrapper;
    }
    if (style == JsonTypeInfo.As.WRAPPER_OBJECT && Trees.map(json).size() == 1) {
      Map<String, Object> wrapper = new LinkedHashMap<>(Trees.map(json));
      descend();
      wrapper.replaceAll((name, content) -> properties(bean, type, content, null, NO_KEYS));
      depth--;
      wrapper.keySet().removeIf(ignoredKeys);
      return wrapper;
    }
    Object tree = properties(bean, type, json, discriminator, ignoredKeys);
    boolean named =
        discriminator != null || HashedProperty.isModel(type.raw()) || bean instanceof HasMetadata;
    return !named && json instanceof Map && isSubtype(type.raw(), value.declared().raw())
        ? new LinkedHashMap<>(Collections.singletonMap("@" + type.raw().getSimpleName(), tree))
        : tree;
  }

  private @Nullable Object properties(
      Object bean,
      JsonType type,
      @Nullable Object json,
      @Nullable String discriminator,
      Predicate<String> ignoredKeys) {
    if (!(json instanceof Map)) {
      return untyped(Value.plain(json), ignoredKeys);
    }
    Set<@Nullable String> spared = new HashSet<>();
    spared.add(discriminator);
    if (bean instanceof HasMetadata) {
      Collections.addAll(spared, "apiVersion", "kind");
    }
    for (HashedProperty property : HashedProperty.allOf(type)) {
      JsonTypeInfo external = property.annotation(JsonTypeInfo.class);
      if (external != null && external.include() == JsonTypeInfo.As.EXTERNAL_PROPERTY) {
        spared.add(discriminator(external));
      }
    }
    return object(Member.ofBean(bean, type, Trees.map(json)), spared, ignoredKeys);
  }

  private Object object(
      Map<String, Member> members, Set<@Nullable String> spared, Predicate<String> ignoredKeys) {
    Map<String, Object> kept = new LinkedHashMap<>();
    descend();
    for (var entry : members.entrySet()) {
      String name = entry.getKey();
      Member member = entry.getValue();
      HashedProperty property = member.property();
      Object tree = tree(member.value(), property == null ? NO_KEYS : property.ignoredKeys());
      if (member.ignored() || ignoredKeys.test(name)) {
        continue;
      }
      boolean saysNothing =
          property != null
              && (hasOnlyIgnoredKeys(property, tree)
                  || (!spared.contains(name) && isDefault(property, member.value(), tree)));
      if (!saysNothing) {
        kept.put(name, tree);
      }
    }
    depth--;
    return kept;
  }

  private boolean isDefault(HashedProperty property, Value value, @Nullable Object tree) {
    Object fallback = property.defaultValue();
    if (fallback == null || property.isConstant()) {
      return false;
    }
    Object json = property.defaultJson();
    // @JsonFormat may spell a scalar otherwise than its default, which is written on its own.
    boolean scalar =
        !Trees.isMap(json) && !Trees.isList(json) && !HashedProperty.isModel(fallback.getClass());
    return (scalar && Objects.equals(value.object(), fallback))
        || TreeOrder.same(tree, tree(Value.of(property, fallback, json), property.ignoredKeys()));
  }

  // Adding the first key that reloads live brings the map into being, and must not restart either.
  private static boolean hasOnlyIgnoredKeys(HashedProperty property, @Nullable Object tree) {
    return Trees.isEmpty(tree)
        && property.accessor().type().isMap()
        && property.annotation(NoRestart.class) != null
        && property.defaultValue() == null;
  }

  private static boolean isSubtype(Class<?> type, Class<?> declared) {
    return declared == Object.class
        ? Reflection.lineage(type).stream()
            .anyMatch(each -> each.isSealed() && !each.getName().startsWith("java."))
        : declared != type;
  }

  /** The name of the field that holds a subtype's name; null if none does. */
  private static @Nullable String discriminator(@Nullable JsonTypeInfo info) {
    if (info == null || info.use() == JsonTypeInfo.Id.NONE) {
      return null;
    }
    return info.property().isEmpty() ? info.use().getDefaultPropertyName() : info.property();
  }

  // The object is known to be shallow enough, but a default may contain itself.
  private void descend() {
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(subject);
    }
  }
}
