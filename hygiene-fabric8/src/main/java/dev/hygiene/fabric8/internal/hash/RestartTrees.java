package dev.hygiene.fabric8.internal.hash;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Glob;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.Beans;
import dev.hygiene.fabric8.internal.beans.DtoNode;
import dev.hygiene.fabric8.internal.beans.DtoNode.Member;
import dev.hygiene.fabric8.internal.beans.DtoNodes;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.RawValues;
import dev.hygiene.fabric8.internal.beans.Reflection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns an input of the restart hash into the tree that is digested. Hashes are stored on clusters,
 * so the result for a value must never change. docs/internals/dto-trees.md lists the rules, and
 * {@code GoldenTreesTest} pins them.
 *
 * <p>The tree holds only what can matter to the pods, so that adding a property with a default to a
 * class restarts nothing. For example, with
 *
 * <pre>
 * record Spec(
 *     &#64;NoRestart Integer replicas,
 *     &#64;CodeDefault("80") Integer port,
 *     Set&lt;String&gt; zones,
 *     Auth auth) {}
 * </pre>
 *
 * {@code new Spec(3, 80, Set.of("b", "a"), new Anonymous())} becomes {@code
 * {"zones":["a","b"],"auth":{"@Anonymous":{}}}}. The marked property and the default are left out,
 * and the set is sorted. The subtype is named because its JSON alone would not differ from that of
 * another {@code Auth} without properties.
 */
public final class RestartTrees {
  private static final Predicate<String> NO_KEYS = Set.of()::contains;

  private final String inputClass;
  private final BiFunction<Object, Object, Object> model;
  private final Form form;
  private boolean metRawValue;
  private boolean insideModel;
  private int depth;

  /**
   * New, mutable trees of maps, lists, strings, booleans and numbers.
   *
   * @param format1 the tree in which all raw values, as of {@code @JsonRawValue}, are alike
   * @param withRawText the tree in which each is its text; null if the value can have none
   */
  public record Result(Object format1, @Nullable Object withRawText) {}

  /** How much of a value its tree has. */
  private enum Form {
    FORMAT_1,
    WITH_RAW_TEXT,
    WITH_EVERY_PROPERTY
  }

  private RestartTrees(String inputClass, BiFunction<Object, Object, Object> model, Form form) {
    this.form = form;
    this.inputClass = inputClass;
    this.model = model;
  }

  /**
   * The trees of a value.
   *
   * @param model is called with each outermost fabric8 model object and its tree, and returns the
   *     tree to use. It is also called for models in defaults, so that a value and its default are
   *     compared in the same form.
   * @throws IllegalArgumentException naming the class, the property and the fix, if the value's
   *     tree would depend on the version of fabric8
   */
  public static Result of(Object value, BiFunction<Object, Object, Object> model) {
    String inputClass = value.getClass().getName();
    Set<JsonType> types = new HashSet<>();
    Consumer<JsonType> check = Portability::require;
    DtoNode root = DtoNodes.of(value, Beans.MAPPER.type(Object.class), check.andThen(types::add));
    try {
      RestartTrees format1 = new RestartTrees(inputClass, model, Form.FORMAT_1);
      Object tree = format1.tree(root);
      // The classes count too, because a property that is null now stands for its default.
      boolean raw = format1.metRawValue || types.stream().anyMatch(RawValues::areDeclaredBy);
      return new Result(
          tree, raw ? new RestartTrees(inputClass, model, Form.WITH_RAW_TEXT).tree(root) : null);
    } catch (JacksonFailure e) {
      // Defaults are written only now, when they are first compared.
      throw e.cannotWrite(value);
    } catch (StackOverflowError e) {
      throw ObjectGraph.tooDeep(inputClass);
    }
  }

  /**
   * As {@link #of}, with raw text, and with the properties that have their default or are marked
   * {@code @NoRestart}.
   */
  public static Object withEveryProperty(Object value, BiFunction<Object, Object, Object> model) {
    DtoNode root = DtoNodes.of(value, Beans.MAPPER.type(Object.class), Portability::require);
    return new RestartTrees(value.getClass().getName(), model, Form.WITH_EVERY_PROPERTY).tree(root);
  }

  private Object tree(DtoNode root) {
    return requireNonNullElse(tree(root, NO_KEYS), Map.of());
  }

  private @Nullable Object tree(DtoNode node, Predicate<String> ignoredKeys) {
    Object source = node.source();
    if (source == null || !Beans.isModel(source.getClass())) {
      return treeByKind(node, ignoredKeys);
    }
    boolean outermost = !insideModel;
    insideModel = true;
    Object tree = treeByKind(node, NO_KEYS);
    insideModel = !outermost;
    return outermost && tree != null ? model.apply(source, tree) : tree;
  }

  private @Nullable Object treeByKind(DtoNode node, Predicate<String> ignoredKeys) {
    if (node instanceof DtoNode.Scalar scalar) {
      String rawText = RawValues.textOf(scalar.value());
      metRawValue |= rawText != null;
      return rawText != null && form != Form.FORMAT_1
          ? rawText
          : Trees.scalar(withShortestDigits(scalar.value()));
    }
    // The input's own depth has been checked, but a default may contain itself.
    if (++depth > ObjectGraph.MAX_DEPTH) {
      throw ObjectGraph.tooDeep(inputClass);
    }
    Object tree =
        node instanceof DtoNode.Items items
            ? list(items)
            : object((DtoNode.Fields) node, ignoredKeys);
    depth--;
    return tree;
  }

  private Object list(DtoNode.Items items) {
    List<@Nullable Object> list = new ArrayList<>();
    for (DtoNode item : items.items()) {
      list.add(tree(item, NO_KEYS));
    }
    return items.order() == DtoNode.Order.LIST ? list : JsonValues.sorted(list);
  }

  private Object object(DtoNode.Fields fields, Predicate<String> ignoredKeys) {
    Map<String, Object> kept = new LinkedHashMap<>();
    for (var entry : fields.members().entrySet()) {
      String name = entry.getKey();
      Member member = entry.getValue();
      Predicate<String> ignoredInside = ignoredKeys(member.property());
      Object tree = tree(member.node(), ignoredInside);
      if (form == Form.WITH_EVERY_PROPERTY
          || (!ignoredKeys.test(name)
              && !isMarkedNoRestart(name, member)
              && !hasOnlyIgnoredKeys(member.property(), tree)
              && !isDefault(member, tree, ignoredInside))) {
        kept.put(name, tree);
      }
    }
    Class<?> subtype = unnamedSubtype(fields);
    return subtype == null
        ? kept
        : new LinkedHashMap<>(Collections.singletonMap("@" + subtype.getSimpleName(), kept));
  }

  private boolean isDefault(Member member, @Nullable Object tree, Predicate<String> ignoredKeys) {
    DtoNode defaultNode = member.omittableDefault();
    return defaultNode != null
        && (member.equalsScalarDefault()
            || JsonValues.sortEqually(tree, tree(defaultNode, ignoredKeys)));
  }

  /** Whether {@code @NoRestart} covers the member's property, or a property that inlined it. */
  private static boolean isMarkedNoRestart(String name, Member member) {
    for (BeanProperty outer : member.inlinedBy()) {
      if (isWhollyIgnored(outer) || ignoredKeys(outer).test(name)) {
        return true;
      }
    }
    return isWhollyIgnored(member.property());
  }

  private static boolean isWhollyIgnored(@Nullable BeanProperty property) {
    NoRestart mark = property == null ? null : property.annotation(NoRestart.class);
    return mark != null && mark.keys().length == 0;
  }

  /** The keys inside the property's value that its {@code @NoRestart} lists. */
  private static Predicate<String> ignoredKeys(@Nullable BeanProperty property) {
    NoRestart mark = property == null ? null : property.annotation(NoRestart.class);
    if (mark == null) {
      return NO_KEYS;
    }
    List<Glob> globs = Arrays.stream(mark.keys()).map(Glob::new).toList();
    return key -> globs.stream().anyMatch(glob -> glob.matches(key));
  }

  // Setting the first ignored key turns a null map into an existing one, which must not restart
  // pods either.
  private static boolean hasOnlyIgnoredKeys(
      @Nullable BeanProperty property, @Nullable Object tree) {
    return property != null
        && property.type().isMap()
        && Trees.isEmpty(tree)
        && property.annotation(NoRestart.class) != null
        && property.defaultValue().value() == null;
  }

  /** The bean's class, if it is a subtype that its JSON does not name; otherwise null. */
  private static @Nullable Class<?> unnamedSubtype(DtoNode.Fields fields) {
    Class<?> type = fields.type();
    Class<?> declared = fields.declaredType();
    if (type == null
        || declared == null
        || declared == type
        || Beans.isModel(type)
        || HasMetadata.class.isAssignableFrom(type)) {
      return null;
    }
    return declared != Object.class || hasSealedSupertype(type) ? type : null;
  }

  private static boolean hasSealedSupertype(Class<?> type) {
    return Reflection.withSupertypes(type).stream()
        .anyMatch(each -> each.isSealed() && !each.getName().startsWith("java."));
  }

  /**
   * A finite double or float as the shortest decimal that reads back as the same number, and any
   * other value as it is. {@code Double.toString} depends on the JDK: 17 prints 2e23 as
   * 1.9999999999999998E23, and later ones do not.
   */
  private static @Nullable Object withShortestDigits(@Nullable Object value) {
    if (!(value instanceof Double || value instanceof Float)) {
      return value;
    }
    double exact = ((Number) value).doubleValue();
    if (!Double.isFinite(exact)) {
      return value;
    }
    for (int digits = 1; ; digits++) {
      BigDecimal rounded =
          new BigDecimal(exact).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      String text = rounded.toString();
      if ((value instanceof Float ? Float.parseFloat(text) : Double.parseDouble(text)) == exact) {
        return rounded;
      }
    }
  }
}
