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
 * Leaves a null or empty key field out of a list item. The server would record the item under that
 * key and store it under its default, and the next apply would add it again.
 */
public final class BlankKeys {
  private BlankKeys() {}

  /**
   * Whether any item in the tree has a blank field.
   *
   * @param builtIn whether empty text counts, which only a built-in kind drops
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
   * Edits a tree in place. Without a schema, the keys of a custom resource's lists are known only
   * from its owners.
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
