package dev.hygiene.core.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.tree.Step;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Finds other managers' items in a keyed list that the server would refuse beside desired's.
 *
 * <p>For example, ports are keyed by number, but their names must differ too. If someone has edited
 * our port {@code http} from 80 to 81, an apply adds 80 again, and fails on the repeated name.
 */
final class StrayItems {
  private StrayItems() {}

  /** Adds the strays among the list's items to those found so far. */
  static void find(Node list, List<Node> items, List<Stray> found) {
    if (items.size() == list.desiredItems().size()) {
      return;
    }
    List<Node> theirs = items.stream().filter(node -> staysAfterApply(node.item())).toList();
    for (Relation relation :
        theirs.isEmpty() ? List.<Relation>of() : list.shape().item().relations()) {
      boolean required = relation.kind() == Relation.Kind.NAMED;
      if (!required && relation.kind() != Relation.Kind.DISTINCT) {
        continue;
      }
      Set<String> ours =
          items.stream()
              .filter(node -> node.item().isDesired())
              .map(node -> valueAfterApply(node.field(relation.field())))
              .collect(toSet());
      for (Node node : theirs) {
        String value = Objects.toString(node.liveFields().get(relation.field()), "");
        boolean missing = value.isEmpty() ? !ours.isEmpty() : ours.contains("");
        if ((!value.isEmpty() && ours.contains(value)) || (required && missing)) {
          found.add(new Stray(node.path(), Stray.Kind.CONFLICTING));
        }
      }
    }
  }

  private static boolean staysAfterApply(Item item) {
    return item.isLive()
        && !item.isDesired()
        && !(item.step() instanceof Step.Index)
        && (!item.isOurs() || item.owners().others().stream().anyMatch(FieldSet::isMember));
  }

  private static String valueAfterApply(Node field) {
    boolean kept = field.desired() == null && !field.owners().others().isEmpty();
    return Objects.toString(kept ? field.live() : field.desired(), "");
  }
}
