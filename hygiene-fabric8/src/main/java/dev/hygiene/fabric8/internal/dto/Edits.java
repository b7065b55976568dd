package dev.hygiene.fabric8.internal.dto;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.dto.Node.Slot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A three-way merge. What differs between the DTO as the document gives it and the DTO as the code
 * left it is carried into the document; whatever the DTO cannot show stays as it is.
 */
final class Edits {
  private final Documents minimal;
  private final Pruner complete;

  Edits(String subject) {
    this.minimal = new Documents(subject);
    this.complete = Pruner.keepingAll(subject);
  }

  /** Edits the document in place where it can, and returns the result. */
  @Nullable Object apply(@Nullable Object document, Node before, Node after) {
    if (same(before, after)) {
      return document;
    }
    Node was = Node.unwrap(before);
    Node now = Node.unwrap(after);
    if (document instanceof Map
        && was instanceof Node.Fields old
        && now instanceof Node.Fields fields) {
      Node.Fields comparable = retyped(document, old, fields.type());
      if (comparable.type() == fields.type() || fields.type() == null) {
        return fields(Trees.map(document), comparable, fields);
      }
    }
    if (document instanceof List
        && was instanceof Node.Items old
        && now instanceof Node.Items items) {
      return items(Trees.list(document), old, items);
    }
    return minimal.tree(after);
  }

  private boolean same(Node one, Node other) {
    return TreeOrder.same(complete.tree(one), complete.tree(other));
  }

  // Where a type argument is erased, the document was read as a map although the code holds a DTO.
  private static Node.Fields retyped(Object document, Node.Fields read, @Nullable Class<?> type) {
    return read.type() == null
            && type != null
            && Node.unwrap(reread(document, JsonType.of(type))) instanceof Node.Fields typed
        ? typed
        : read;
  }

  private static Node reread(@Nullable Object document, JsonType type) {
    try {
      Object value = type.read(document);
      return value == null ? new Node.Scalar(null) : Nodes.of(value, type, each -> {});
    } catch (Jackson.Failure anotherType) {
      return new Node.Scalar(null);
    }
  }

  private Object fields(Map<String, Object> document, Node.Fields before, Node.Fields after) {
    before
        .slots()
        .forEach(
            (name, slot) -> {
              if (!after.slots().containsKey(name)) {
                document.remove(keyOf(name, slot, document));
              }
            });
    for (var entry : after.slots().entrySet()) {
      Slot now = entry.getValue();
      Slot was = before.slots().get(entry.getKey());
      String key = keyOf(entry.getKey(), now, document);
      Object written = document.get(key);
      if (was != null && written != null) {
        document.put(key, apply(written, was.node(), now.node()));
      } else if (was == null || !same(was.node(), now.node())) {
        Object tree = minimal.tree(now.node());
        if (!minimal.isDefault(now, tree) || (was != null && document.containsKey(key))) {
          document.put(key, tree);
        }
      }
    }
    return document;
  }

  /** The property's name, or the alias that the user wrote for it. */
  private static String keyOf(String name, Slot slot, Map<String, Object> document) {
    JsonAlias alias = slot.property() == null ? null : slot.property().annotation(JsonAlias.class);
    return alias == null || document.containsKey(name)
        ? name
        : Arrays.stream(alias.value()).filter(document::containsKey).findFirst().orElse(name);
  }

  private Object items(List<Object> document, Node.Items before, Node.Items after) {
    // A set forgets the order and the duplicates of the document.
    boolean aligned = before.order() == Node.Order.LIST && before.items().size() == document.size();
    List<Node> old =
        aligned
            ? before.items()
            : document.stream().map(item -> reread(item, before.itemType())).toList();
    boolean ordered = after.order() == Node.Order.LIST;
    int[] origins = ItemMatcher.origins(trees(old), trees(after.items()), ordered);

    List<Integer> order = new ArrayList<>(IntStream.range(0, origins.length).boxed().toList());
    if (!ordered) {
      order.sort(Comparator.comparing(i -> origins[i] < 0 ? document.size() : origins[i]));
    }
    List<@Nullable Object> edited = new ArrayList<>();
    for (int i : order) {
      Node item = after.items().get(i);
      edited.add(
          origins[i] < 0
              ? minimal.tree(item)
              : apply(document.get(origins[i]), old.get(origins[i]), item));
    }
    return edited;
  }

  private List<@Nullable Object> trees(List<Node> items) {
    List<@Nullable Object> trees = new ArrayList<>();
    items.forEach(item -> trees.add(minimal.tree(item)));
    return trees;
  }
}
