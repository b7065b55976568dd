package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Edits desired in place at every field or item that a pattern selects, such as {@code
 * .spec.containers[*].env}. A pattern also selects what only live has, so an edit can copy it into
 * desired.
 */
final class PatternWalk {
  /** Gives the new desired value of each selected field or item, or null to leave it out. */
  interface Edit {
    @Nullable Object field(Node field);

    default @Nullable Object item(Node item) {
      return item.desired();
    }

    /** Whether the walk also enters structs and items that live does not have yet. */
    default boolean entersNew() {
      return false;
    }
  }

  private final List<Step> pattern;
  private final Edit edit;

  private PatternWalk(Path pattern, Edit edit) {
    this.pattern = pattern.steps();
    this.edit = edit;
  }

  static void edit(List<Path> patterns, DesiredAndLive pair, Edit edit) {
    for (Path pattern : patterns) {
      new PatternWalk(pattern, edit).editFields(pair.root());
    }
  }

  /**
   * Whether the node is inside a value that an apply replaces as a whole, and so must send in full.
   */
  static boolean isInsideAtomic(Node node) {
    Node parent = node.parent();
    return parent.path().size() > 0
        && ((parent.owners().whole() && !Stamps.mayHoldStamps(parent.path()))
            || isInsideAtomic(parent));
  }

  private void descend(Node node) {
    if (Trees.isList(node.desired())) {
      editItems(node);
    } else if (Trees.isMap(node.desired())
        && (node.live() != null || edit.entersNew() || Stamps.mayHoldStamps(node.path()))) {
      editFields(node);
    }
  }

  private void editFields(Node struct) {
    Step step = pattern.get(struct.path().size());
    Map<String, Object> body = struct.desiredFields();
    for (String name : Trees.keys(body, struct.liveFields())) {
      if (!(step instanceof Step.Any) && !step.equals(new Step.Field(name))) {
        continue;
      }
      Node field = struct.field(name);
      if (endsPattern(field)) {
        body.compute(name, (key, old) -> edit.field(field));
      } else if (field.desired() != null) {
        descend(field);
      } else {
        // Desired gets the missing parent only if the edit puts something into it.
        Object created = Trees.isList(field.live()) ? new ArrayList<>() : new LinkedHashMap<>();
        descend(field.withDesired(created));
        if (!Trees.isEmpty(created)) {
          body.put(name, created);
        }
      }
    }
  }

  private void editItems(Node list) {
    Step step = pattern.get(list.path().size());
    List<Object> edited = new ArrayList<>();
    for (Node node : list.items()) {
      Item item = node.item();
      boolean selected =
          item.isLive()
              ? Path.selects(step, item.liveIndex(), node.live())
              : edit.entersNew() && Path.selects(step, edited.size(), node.desired());
      if (selected && endsPattern(node)) {
        Object value = edit.item(node);
        if (value != null) {
          edited.add(value);
        }
      } else if (item.isDesired()) {
        if (selected) {
          descend(node);
        }
        edited.add(node.desired());
      }
    }
    list.desiredItems().clear();
    list.desiredItems().addAll(edited);
  }

  private boolean endsPattern(Node node) {
    return node.path().size() == pattern.size();
  }
}
