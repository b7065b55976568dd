package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Removes null or empty key fields from list items.
 *
 * <p>For example, given a port with {@code protocol: ""}, the server records that we own the key
 * {@code [port=80,protocol=""]}, but stores the item with {@code TCP}. The next apply then finds no
 * item with our key, and adds a second one.
 */
public final class BlankKeys {
  private BlankKeys() {}

  /**
   * Whether any list item in the tree has a null or empty field. If not, there is nothing to
   * remove.
   *
   * @param builtIn whether the kind is built in; only then does the server drop empty text
   */
  public static boolean mayBeIn(@Nullable Object tree, boolean builtIn) {
    for (Object item : Trees.list(tree)) {
      if (Trees.map(item).containsValue(null)
          || (builtIn && Trees.map(item).containsValue(""))
          || mayBeIn(item, builtIn)) {
        return true;
      }
    }
    for (Object value : Trees.map(tree).values()) {
      if (!(value instanceof String) && mayBeIn(value, builtIn)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Edits a tree in place.
   *
   * @param owners the managers' field sets. Without a schema, only these show the keys of a custom
   *     resource's lists
   */
  public static void remove(@Nullable Object tree, Shape shape, List<FieldSet> owners) {
    Trees.map(tree)
        .forEach(
            (name, value) ->
                remove(
                    value,
                    shape.field(name).shape(),
                    new Owners(null, owners).field(name).others()));
    if (Trees.list(tree).isEmpty()) {
      return;
    }
    Set<String> keys = new HashSet<>();
    List<FieldSet> ofItems = new ArrayList<>();
    for (FieldSet owner : owners) {
      owner.forEachChild(
          (step, item) -> {
            if (step instanceof Step.Key key) {
              keys.addAll(key.fields().keySet());
              ofItems.add(item);
            }
          });
    }
    List<String> defaulted =
        shape.item().relations().stream()
            .filter(relation -> relation.kind() == Relation.Kind.KEY)
            .map(Relation::field)
            .toList();
    for (Object item : Trees.list(tree)) {
      Trees.map(item)
          .entrySet()
          .removeIf(
              field ->
                  field.getValue() == null
                      ? keys.contains(field.getKey()) || defaulted.contains(field.getKey())
                      : "".equals(field.getValue())
                          && defaulted.contains(field.getKey())
                          && shape.item().field(field.getKey()).dropsZero());
      if (mayBeIn(item, true)) {
        remove(item, shape.item(), ofItems);
      }
    }
  }
}
