package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Removes from a desired status the other controllers' fields that the author has only copied.
 *
 * <p>Authors often read an object, edit its status and send all of it. Say that status has another
 * controller's {@code address: a}. Applying it would overwrite a newer {@code address: b}. It would
 * also make us an owner, so that the field would stay when its controller drops it. A field is
 * therefore left out if it is someone else's and the author has not changed it. Conditions are
 * handled by {@link SharedConditions}.
 *
 * @param seen the object as the author read it
 * @param ownersThen the owners in that copy
 * @param ownersNow the owners in the latest copy
 */
public record CopiedStatusFields(@Nullable Object seen, Owners ownersThen, Owners ownersNow) {
  private static final String STATUS = "status";

  /**
   * The body without the copied fields.
   *
   * @throws IllegalArgumentException if a field set is malformed
   */
  public Map<String, Object> removeFrom(Map<String, Object> body) {
    // Two nodes descend side by side, one with each set of owners.
    Node then = Node.untyped(body, seen, ownersThen).field(STATUS);
    Node now = Node.untyped(body, null, ownersNow).field(STATUS);
    return Trees.isMap(then.desired()) ? Map.of(STATUS, keptFields(then, now)) : body;
  }

  private static Map<String, Object> keptFields(Node then, Node now) {
    Map<String, Object> kept = new LinkedHashMap<>();
    for (String name : then.desiredFields().keySet()) {
      Node fieldThen = then.field(name);
      Node fieldNow = now.field(name);
      if (fieldThen.path().equals(SharedConditions.PATH)) {
        kept.put(name, fieldThen.desired());
      } else if (!isCopied(fieldThen, fieldNow)) {
        kept.put(name, keptPart(fieldThen, fieldNow));
      }
    }
    return kept;
  }

  private static @Nullable Object keptPart(Node then, Node now) {
    boolean merged = then.owners().hasOwnedChildren() || now.owners().hasOwnedChildren();
    if (merged && Trees.isMap(then.desired())) {
      return keptFields(then, now);
    }
    return merged && Trees.isList(then.desired()) ? keptItems(then, now) : then.desired();
  }

  private static List<Object> keptItems(Node then, Node now) {
    List<Node> itemsThen = then.items();
    List<Node> itemsNow = now.items();
    List<Object> kept = new ArrayList<>();
    for (int i = 0; i < then.desiredItems().size(); i++) {
      if (!isCopied(itemsThen.get(i), itemsNow.get(i))) {
        kept.add(itemsThen.get(i).desired());
      }
    }
    return kept;
  }

  private static boolean isCopied(Node then, Node now) {
    // Its owner may have removed it since, and then it must not come back.
    boolean wasTheirs = then.owners().ours() == null && !then.owners().others().isEmpty();
    return now.owners().ours() == null
        && (!now.owners().others().isEmpty() || wasTheirs)
        && SharedConditions.same(then.desired(), then.live());
  }

  @Override
  public String toString() {
    return "CopiedStatusFields";
  }
}
