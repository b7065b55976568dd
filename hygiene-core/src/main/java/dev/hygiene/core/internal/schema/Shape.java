package dev.hygiene.core.internal.schema;

import dev.hygiene.core.internal.tree.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the type of a value: its fields, their defaults, and whether it is a
 * quantity. A value whose shape is unknown is compared as it is written.
 */
public interface Shape {
  /** Nothing is known. */
  Shape UNKNOWN = Leaf.UNKNOWN;

  /** A quantity, compared by value. */
  Shape QUANTITY = Leaf.QUANTITY;

  /** The field of an object, or the value of a map, under this name. */
  Field field(String name);

  /** The shape of a list's items. */
  Shape item();

  /** The constraints between the fields of a struct. */
  List<Relation> relations();

  /** The shape of the value at a path. */
  static Shape at(Shape root, Path path) {
    if (path.size() == 0) {
      return root;
    }
    Shape holder = at(root, path.parent());
    return path.name().isEmpty() ? holder.item() : holder.field(path.name()).shape();
  }

  /**
   * A struct. The function describes its fields, and returns {@link Field#UNKNOWN} for any other
   * name.
   */
  static Shape object(Function<String, Field> fields) {
    return object(fields, List.of());
  }

  /** A struct with constraints between its fields. */
  static Shape object(Function<String, Field> fields, List<Relation> relations) {
    return of(fields, UNKNOWN, relations);
  }

  /** A list whose items have this shape. */
  static Shape listOf(Shape item) {
    return of(name -> Field.UNKNOWN, item, List.of());
  }

  /** A map whose values have this shape. */
  static Shape mapOf(Shape value) {
    Field entry = new Field(value, false, List.of());
    return object(name -> entry);
  }

  /** A map of a custom resource, which may store a null as a value. */
  static Shape asSentMapOf(Shape value) {
    Field entry = Field.asSent(value);
    return object(name -> entry);
  }

  private static Shape of(Function<String, Field> fields, Shape item, List<Relation> relations) {
    return new Shape() {
      @Override
      public Field field(String name) {
        return fields.apply(name);
      }

      @Override
      public Shape item() {
        return item;
      }

      @Override
      public List<Relation> relations() {
        return relations;
      }
    };
  }

  /**
   * What the server does with one field.
   *
   * @param dropsZero whether its zero value ("", 0, false, {} or []) is the same as leaving it out
   * @param defaults what is filled in when it is left out; the first that applies wins
   * @param keepsNull whether a null may be stored, and so differs from leaving the field out
   */
  record Field(Shape shape, boolean dropsZero, List<DefaultRule> defaults, boolean keepsNull) {
    /** A field that the shape does not know. */
    public static final Field UNKNOWN = new Field(Leaf.UNKNOWN, false, List.of());

    /** A field of a custom resource that is stored as it is sent. */
    public static final Field AS_SENT = asSent(Leaf.UNKNOWN);

    /** A field in which a null is the same as leaving it out. */
    public Field(Shape shape, boolean dropsZero, List<DefaultRule> defaults) {
      this(shape, dropsZero, defaults, false);
    }

    /** A field of a custom resource that has no default of its own. */
    public static Field asSent(Shape shape) {
      return new Field(shape, false, List.of(), true);
    }

    /** Whether the server may have a default for this field that we do not know. */
    public boolean mayBeFilledIn() {
      return equals(UNKNOWN) || (keepsNull && defaults.isEmpty());
    }

    /** The default, if it depends on no other field. */
    @Nullable Object plainDefault() {
      return defaults.isEmpty() || defaults.get(0).dependsOnSiblings()
          ? null
          : defaults.get(0).value();
    }
  }

  /** The shapes of scalars, and the unknown shape. */
  enum Leaf implements Shape {
    UNKNOWN,
    /** Text in a map of a built-in type, where null is stored as "". */
    TEXT,
    /** Base64, in which the server skips line breaks. */
    BYTES,
    QUANTITY,
    /** A quantity that the server rounds up to thousandths. */
    MILLI_QUANTITY;

    @Override
    public Field field(String name) {
      return Field.UNKNOWN;
    }

    @Override
    public Shape item() {
      return UNKNOWN;
    }

    @Override
    public List<Relation> relations() {
      return List.of();
    }
  }
}
