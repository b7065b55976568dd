package dev.hygiene.random.edits;

import dev.hygiene.random.Json;
import dev.hygiene.random.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the fields that the hand edit's field manager owns and that a wanted spec does not set. */
final class Additions {
  private Additions() {}

  /** A copy of the wanted spec with those fields added. */
  static Map<String, Object> addedTo(Map<String, Object> wanted, Map<String, Object> stored) {
    Map<String, Object> sum = Trees.copyMap(wanted);
    for (Object entry : Trees.list(Trees.get(stored, "metadata", "managedFields"))) {
      if (HandEdit.MANAGER.equals(Trees.get(entry, "manager"))) {
        addFields(
            Trees.map(Trees.get(entry, "fieldsV1", "f:spec")),
            Allocated.without(Server.spec(stored)),
            sum);
      }
    }
    return sum;
  }

  /** Whether a wanted value leaves the choice to the server. */
  static boolean isUnset(@Nullable Object wanted) {
    return wanted == null || wanted.equals("") || wanted.equals(List.of());
  }

  private static void addFields(
      Map<String, Object> owned, Map<String, Object> stored, Map<String, Object> sum) {
    stored.forEach(
        (field, value) -> {
          if (!owned.containsKey("f:" + field)) {
            return;
          }
          Map<String, Object> beneath = Trees.map(owned.get("f:" + field));
          if (Items.areKeyed(field)) {
            List<Object> items = new ArrayList<>(Trees.list(sum.get(field)));
            addItems(field, beneath, Items.byKey(field, value), items);
            sum.put(field, items);
          } else if (!beneath.isEmpty()) {
            addFields(beneath, Trees.map(value), Trees.open(sum, field));
          } else if (isUnset(sum.get(field))) {
            sum.put(field, value);
          }
        });
  }

  private static void addItems(
      String field, Map<String, Object> owned, Map<String, Object> stored, List<Object> sum) {
    owned.forEach(
        (step, beneath) -> {
          if (step.startsWith("k:")) {
            Map<String, Object> keyFields = Trees.map(Json.read(step.substring(2)));
            String key = Items.key(field, keyFields);
            if (!Items.byKey(field, sum).containsKey(key)) {
              sum.add(Trees.copyMap(keyFields));
            }
            addFields(
                Trees.map(beneath),
                Trees.map(stored.get(key)),
                Trees.map(Items.byKey(field, sum).get(key)));
          }
        });
  }
}
