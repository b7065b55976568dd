package dev.hygiene.core.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds others' items of a keyed list that cannot stand beside desired's. */
final class StrayItems {
  private StrayItems() {}

  static List<Stray> in(
      Path path, List<Item> items, List<Object> desired, List<Object> live, Shape shape) {
    List<Item> theirs = items.stream().filter(StrayItems::stays).toList();
    List<Stray> found = new ArrayList<>();
    for (Relation relation : theirs.isEmpty() ? List.<Relation>of() : shape.relations()) {
      boolean required = relation.kind() == Relation.Kind.NAMED;
      if (!required && relation.kind() != Relation.Kind.DISTINCT) {
        continue;
      }
      Set<String> ours =
          items.stream()
              .filter(Item::isDesired)
              .map(item -> valueAfter(item, relation.field(), desired, live))
              .collect(toSet());
      for (Item item : theirs) {
        String value = Objects.toString(Trees.get(item.live(live), relation.field()), "");
        boolean missing = value.isEmpty() ? !ours.isEmpty() : ours.contains("");
        if ((!value.isEmpty() && ours.contains(value)) || (required && missing)) {
          found.add(new Stray(path.child(item.step()), Stray.Kind.DISPLACING));
        }
      }
    }
    return found;
  }

  private static boolean stays(Item item) {
    return item.isLive()
        && !item.isDesired()
        && !(item.step() instanceof Step.Index)
        && (!item.isOurs() || item.owners().others().stream().anyMatch(FieldSet::isMember));
  }

  private static String valueAfter(
      Item item, String field, List<Object> desired, List<Object> live) {
    Object wanted = Trees.get(item.desired(desired), field);
    boolean kept = wanted == null && !item.owners().field(field).others().isEmpty();
    return Objects.toString(kept ? Trees.get(item.live(live), field) : wanted, "");
  }
}
