package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.BeanProperty;
import dev.hygiene.fabric8.internal.beans.DtoNode;
import dev.hygiene.fabric8.internal.beans.DtoNode.Member;
import dev.hygiene.fabric8.internal.beans.DtoNodes;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonType;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the code's changes to a user's document, and leaves the rest of it as the user wrote it.
 *
 * <p>It compares the DTO as read from the document ({@code before}) with the DTO as the code left
 * it ({@code after}), and edits the document only where they differ. For example:
 *
 * <pre>
 * document  {tls: false, retries: 3}   the class has no "retries"
 * before    {tls: false, port: 80}     both are defaults
 * after     {tls: false, port: 81}
 * result    {tls: false, retries: 3, port: 81}
 * </pre>
 */
final class ThreeWayMerge {
  private final TreeWriter minimal;
  private final TreeWriter complete;

  private ThreeWayMerge(TreeWriter minimal, TreeWriter complete) {
    this.minimal = minimal;
    this.complete = complete;
  }

  /**
   * Edits the document in place where it can, and returns the result. Errors name {@code dtoClass}.
   */
  static @Nullable Object apply(
      @Nullable Object document, DtoNode before, DtoNode after, String dtoClass) {
    return new ThreeWayMerge(TreeWriter.minimal(dtoClass), TreeWriter.complete(dtoClass))
        .merge(document, before, after);
  }

  private @Nullable Object merge(@Nullable Object document, DtoNode before, DtoNode after) {
    if (same(before, after)) {
      return document;
    }
    if (document instanceof Map
        && before instanceof DtoNode.Fields old
        && after instanceof DtoNode.Fields fields) {
      DtoNode.Fields comparable = readAsTypeOfDto(document, old, fields.type());
      if (comparable.type() == fields.type() || fields.type() == null) {
        return fields(Trees.map(document), comparable, fields);
      }
    }
    if (document instanceof List
        && before instanceof DtoNode.Items old
        && after instanceof DtoNode.Items items) {
      return items(Trees.list(document), old, items);
    }
    return minimal.tree(after);
  }

  private boolean same(DtoNode one, DtoNode other) {
    return JsonValues.same(complete.tree(one), complete.tree(other));
  }

  // Where a type argument is erased, the document was read as a map although the code holds a DTO.
  // It is read again as that DTO's class, so that the two can be compared.
  private static DtoNode.Fields readAsTypeOfDto(
      Object document, DtoNode.Fields read, @Nullable Class<?> type) {
    return read.type() == null
            && type != null
            && reread(document, MAPPER.type(type)) instanceof DtoNode.Fields typed
        ? typed
        : read;
  }

  private static DtoNode reread(@Nullable Object document, JsonType type) {
    try {
      Object value = type.read(document);
      return value == null ? new DtoNode.Scalar(null, null) : DtoNodes.of(value, type, any -> {});
    } catch (JacksonFailure anotherType) {
      return new DtoNode.Scalar(null, null);
    }
  }

  private Object fields(Map<String, Object> document, DtoNode.Fields before, DtoNode.Fields after) {
    before
        .members()
        .forEach(
            (name, member) -> {
              if (!after.members().containsKey(name)) {
                document.remove(keyOf(name, member.property(), document));
              }
            });
    for (var entry : after.members().entrySet()) {
      Member now = entry.getValue();
      Member was = before.members().get(entry.getKey());
      String key = keyOf(entry.getKey(), now.property(), document);
      Object written = document.get(key);
      if (was != null && written != null) {
        document.put(key, merge(written, was.node(), now.node()));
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
  static String keyOf(String name, @Nullable BeanProperty property, Map<String, Object> document) {
    JsonAlias alias = property == null ? null : property.annotation(JsonAlias.class);
    return alias == null || document.containsKey(name)
        ? name
        : Arrays.stream(alias.value()).filter(document::containsKey).findFirst().orElse(name);
  }

  private Object items(List<Object> document, DtoNode.Items before, DtoNode.Items after) {
    // A set loses the document's order and duplicates, so its items are read again one by one.
    boolean aligned =
        before.order() == DtoNode.Order.LIST && before.items().size() == document.size();
    List<DtoNode> old =
        aligned
            ? before.items()
            : document.stream().map(item -> reread(item, before.itemType())).toList();
    boolean ordered = after.order() == DtoNode.Order.LIST;
    int[] origins = ItemMatcher.origins(trees(old), trees(after.items()), ordered);

    List<Integer> order = new ArrayList<>(IntStream.range(0, origins.length).boxed().toList());
    if (!ordered) {
      order.sort(Comparator.comparing(i -> origins[i] < 0 ? document.size() : origins[i]));
    }
    List<@Nullable Object> edited = new ArrayList<>();
    for (int i : order) {
      DtoNode item = after.items().get(i);
      edited.add(
          origins[i] < 0
              ? minimal.tree(item)
              : merge(document.get(origins[i]), old.get(origins[i]), item));
    }
    return edited;
  }

  private List<@Nullable Object> trees(List<DtoNode> items) {
    List<@Nullable Object> trees = new ArrayList<>();
    items.forEach(item -> trees.add(minimal.tree(item)));
    return trees;
  }
}
