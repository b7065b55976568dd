package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a tree to a canonical form, in which equivalent values are equal. It has no stamps, no
 * zero values that the server drops and no defaults, and it holds numbers and quantities by value.
 *
 * <p>For example, the ports {@code {containerPort: 80}} and {@code {containerPort: 80, name: "",
 * protocol: TCP}} both reduce to the first. The result is for comparing and hashing, and is never
 * sent. Restart hashes that are stored on clusters depend on it.
 */
public final class Canonical {
  /** Stands for metadata that holds only stamps, which is equivalent to no metadata. */
  private static final Object STAMPS_ONLY = new Object();

  /** Stands for a null that a custom resource stores, since null itself means a missing field. */
  private static final Object STORED_NULL = new Object();

  private final Stamps stamps;

  /** A canonical form that leaves out these stamps. */
  public Canonical(Stamps stamps) {
    this.stamps = stamps;
  }

  /** The canonical form of a value. Its path decides only which keys are stamps. */
  public @Nullable Object of(Path path, @Nullable Object value, Shape shape) {
    Object reduced = reduce(path, value, shape);
    return reduced == STAMPS_ONLY ? Map.of() : reduced;
  }

  /**
   * The canonical form of a field's value, or null if it is equivalent to leaving the field out.
   *
   * @param path the field's own path
   * @param siblings the struct that has the field, since a default may depend on other fields
   * @param shape the shape of that struct
   */
  public @Nullable Object field(
      Path path, @Nullable Object value, Map<String, Object> siblings, Shape shape) {
    Shape.Field field = shape.field(path.name());
    if (value == null && field.keepsNull()) {
      return STORED_NULL;
    }
    Object sent = value == null && shape instanceof BuiltInMap map ? map.zero() : value;
    Object stated = unlessDropped(path, sent, field);
    return stated == null || stated.equals(defaultOf(path, siblings, shape)) ? null : stated;
  }

  /**
   * Like {@link #field}, with the value taken from the struct; null if the struct lacks the field.
   */
  public @Nullable Object fieldOf(Path path, Map<String, Object> object, Shape shape) {
    return object.containsKey(path.name())
        ? field(path, object.get(path.name()), object, shape)
        : null;
  }

  /**
   * Whether live equals desired plus unconditional defaults. That is how the two usually differ,
   * and it is much quicker to check than their canonical forms. False does not mean that they
   * differ.
   */
  public static boolean isFilledIn(@Nullable Object desired, @Nullable Object live, Shape shape) {
    if (desired == null || live == null) {
      return false;
    }
    if (shape instanceof Shape.Leaf) {
      return desired.equals(live);
    }
    if (Trees.isMap(desired) && Trees.isMap(live)) {
      return isFilledIn(Trees.map(desired), Trees.map(live), shape);
    }
    List<Object> wanted = Trees.list(desired);
    List<Object> stored = Trees.list(live);
    if (wanted.isEmpty() || wanted.size() != stored.size()) {
      return false;
    }
    for (int i = 0; i < wanted.size(); i++) {
      if (!isFilledIn(wanted.get(i), stored.get(i), shape.item())) {
        return false;
      }
    }
    return true;
  }

  private static boolean isFilledIn(
      Map<String, Object> desired, Map<String, Object> live, Shape shape) {
    int shared = 0;
    for (var entry : live.entrySet()) {
      Shape.Field field = shape.field(entry.getKey());
      Object wanted = desired.get(entry.getKey());
      shared += wanted == null ? 0 : 1;
      if (!isFilledIn(
          wanted == null ? field.plainDefault() : wanted, entry.getValue(), field.shape())) {
        return false;
      }
    }
    return shared == desired.size();
  }

  /** The defaults of the key fields in list items of this shape. */
  public Pairing.KeyDefaults keyDefaults(Shape shape) {
    return (item, name) -> defaultOf(Path.of(name), item, shape);
  }

  /** The stamps that this form leaves out. */
  public Stamps stamps() {
    return stamps;
  }

  private @Nullable Object reduce(Path path, @Nullable Object value, Shape shape) {
    if (path.size() > Trees.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "a value is nested deeper than " + Trees.MAX_DEPTH + " levels");
    }
    if (value instanceof Map) {
      return object(path, Trees.map(value), shape);
    }
    if (value instanceof List<?> list) {
      Path itemPath = path.child(new Step.Any());
      List<Object> items = new ArrayList<>(list.size());
      for (Object item : list) {
        items.add(of(itemPath, item, shape.item()));
      }
      return items;
    }
    if (!(shape instanceof Shape.Leaf leaf)) {
      return Trees.scalar(value);
    }
    return switch (leaf) {
      case UNKNOWN -> Trees.scalar(value);
      case TEXT -> value == null ? "" : Trees.scalar(value);
      case BYTES -> Objects.toString(value, "").replace("\n", "").replace("\r", "");
      case QUANTITY -> quantity(value, 9);
      case MILLI_QUANTITY -> quantity(value, 3);
    };
  }

  private Object object(Path path, Map<String, Object> object, Shape shape) {
    Map<String, Object> kept = new HashMap<>();
    boolean stamped = false;
    for (var entry : object.entrySet()) {
      String name = entry.getKey();
      Object value = entry.getValue();
      if (stamps.isStamp(path, name)) {
        stamped = true;
        continue;
      }
      Object canonical = field(path.field(name), value, object, shape);
      // Where nothing is known of a field, a stored null may be a value like any other.
      if (canonical != null || (value == null && shape instanceof Shape.Leaf)) {
        kept.put(name, canonical == STORED_NULL ? null : canonical);
      } else {
        stamped |= value instanceof Map && !Trees.isEmpty(value);
      }
    }
    return stamped && kept.isEmpty() && Stamps.mayHoldStamps(path) ? STAMPS_ONLY : kept;
  }

  /** The reduced value, or null if the server would drop it. A default is not removed here. */
  private @Nullable Object unlessDropped(Path path, @Nullable Object value, Shape.Field field) {
    Object reduced = reduce(path, value, field.shape());
    return reduced == STAMPS_ONLY || (field.dropsZero() && isZero(reduced)) ? null : reduced;
  }

  /** What the server fills in at the path when the field is left out, or null. */
  public @Nullable Object defaultOf(Path path, Map<String, Object> siblings, Shape shape) {
    Shape.Field field = shape.field(path.name());
    for (DefaultRule rule : field.defaults()) {
      if (holds(rule.when(), path.parent(), siblings, shape)) {
        return unlessDropped(
            path, rule.sibling() == null ? rule.value() : siblings.get(rule.sibling()), field);
      }
    }
    return null;
  }

  /** Whether the struct at the path meets all the conditions. */
  public boolean holds(
      List<DefaultRule.When> all, Path path, Map<String, Object> object, Shape shape) {
    for (int i = 0; i < all.size(); i++) {
      if (!holds(all.get(i), path, object, shape)) {
        return false;
      }
    }
    return true;
  }

  private boolean holds(DefaultRule.When when, Path path, Map<String, Object> object, Shape shape) {
    Map<String, Object> holder = object;
    Shape holderShape = shape;
    int last = when.path().size() - 1;
    for (int i = 0; i < last; i++) {
      String name = when.path().get(i);
      holder = Trees.map(holder.get(name));
      holderShape = holderShape.field(name).shape();
    }
    Path other = path.field(when.path().get(last));
    Object value = unlessDropped(other, holder.get(other.name()), holderShape.field(other.name()));
    return when.holds()
        .test(value == null && when.defaulted() ? defaultOf(other, holder, holderShape) : value);
  }

  /** Whether a reduced value is the zero of its type in Go. */
  public static boolean isZero(@Nullable Object value) {
    return "".equals(value)
        || Long.valueOf(0).equals(value)
        || Boolean.FALSE.equals(value)
        || Trees.isEmpty(value);
  }

  /**
   * An invalid quantity stays text. It then differs from live, so the apply is sent and the server
   * reports it.
   */
  private static @Nullable Object quantity(@Nullable Object value, int decimals) {
    BigDecimal amount = value == null ? null : Quantities.parse(value.toString().trim(), decimals);
    return Trees.scalar(amount == null ? value : amount);
  }
}
