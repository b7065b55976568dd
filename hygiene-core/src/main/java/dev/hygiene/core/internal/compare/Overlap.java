package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.FieldSet;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds which of another manager's fields desired sets too, so that we can take them over.
 *
 * @param desired their fields and items that desired sets
 * @param defaults their other fields in the same structs that hold no value of their own. These are
 *     the server's defaults, which belong to whoever created the object, and fields that are
 *     recorded under the name that they have in another API version
 */
public record Overlap(List<Path> desired, List<Path> defaults) {
  /**
   * Compares one manager's fields with desired.
   *
   * @throws IllegalArgumentException if a field set is malformed
   */
  public static Overlap of(DesiredAndLive pair, FieldSet theirs) {
    Overlap overlap = new Overlap(new ArrayList<>(), new ArrayList<>());
    overlap.visitFields(pair.ownedBy(new Owners(pair.owners().ours(), List.of(theirs))).root());
    return overlap;
  }

  private void visit(Node node) {
    if (theirs(node).isMember()) {
      desired.add(node.path());
    }
    if (Trees.isList(node.desired())) {
      node.items().stream()
          .filter(item -> item.item().isDesired() && !item.owners().others().isEmpty())
          .forEach(this::visit);
    } else {
      visitFields(node);
    }
  }

  private void visitFields(Node struct) {
    theirs(struct)
        .forEachChild(
            (step, children) -> {
              if (step instanceof Step.Field owned) {
                Node field = struct.field(owned.name());
                if (field.desired() != null) {
                  visit(field);
                } else if (field.canonicalLive() == null) {
                  defaults.add(field.path());
                }
              }
            });
  }

  private static FieldSet theirs(Node node) {
    return node.owners().others().get(0);
  }
}
