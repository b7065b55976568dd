package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the items of a desired and a live list, in linear time.
 *
 * <p>No schema is needed, because managedFields show the list's keys. For example, an owned item
 * {@code k:{"port":80,"protocol":"TCP"}} shows that the keys are {@code port} and {@code protocol}.
 * A desired {@code {port: 80}} is paired with that item once its default protocol is filled in. If
 * nobody owns an item, the list is atomic or new, and is paired by position.
 */
public final class Pairing {
  private final Map<Step, Item> items;
  private final Set<String> keyNames = new TreeSet<>();
  private final Map<Set<String>, Map<Step, Item>> byPartialKey = new HashMap<>();
  private boolean isSet;

  private Pairing(int size) {
    items = new LinkedHashMap<>(size * 2);
  }

  /**
   * The desired items in their order, then all other items that are live or owned.
   *
   * @param defaults the defaults of key fields that a desired item leaves out
   */
  public static List<Item> of(
      List<Object> desired, List<Object> live, Owners owners, KeyDefaults defaults) {
    Pairing pairing = new Pairing(live.size());
    if (owners.ours() != null) {
      owners.ours().forEachChild((step, fields) -> pairing.owned(step).ownedByUs(fields));
    }
    for (FieldSet other : owners.others()) {
      other.forEachChild((step, fields) -> pairing.owned(step).ownedByOther(fields));
    }
    for (int i = 0; i < live.size(); i++) {
      pairing
          .items
          .computeIfAbsent(pairing.stepOf(live.get(i), i), Item::new)
          .foundInLive(i, live.get(i));
    }
    List<Item> paired = new ArrayList<>(pairing.items.size());
    for (int i = 0; i < desired.size(); i++) {
      Item item = pairing.find(desired.get(i), i, defaults);
      item.foundInDesired(desired.get(i));
      paired.add(item);
    }
    for (Item item : pairing.items.values()) {
      if (!item.isDesired()) {
        paired.add(item);
      }
    }
    return paired;
  }

  /** Pairs two lists without knowing any default. */
  public static List<Item> of(List<Object> desired, List<Object> live, Owners owners) {
    return of(desired, live, owners, (item, name) -> null);
  }

  /** The defaults that the server fills into a list item. */
  public interface KeyDefaults {
    /** The default of the named field; null if none is known. */
    @Nullable Object of(Map<String, Object> item, String name);
  }

  private Item owned(Step step) {
    if (step instanceof Step.Key key) {
      key.fields().forEach((name, value) -> keyNames.add(name));
    }
    isSet |= step instanceof Step.Member;
    return items.computeIfAbsent(step, Item::new);
  }

  private Step stepOf(@Nullable Object item, int index) {
    if (isSet) {
      return new Step.Member(Trees.scalar(item));
    }
    Map<String, Object> key = keyOf(Trees.map(item), keyNames);
    return key.isEmpty() ? new Step.Index(index) : new Step.Key(key);
  }

  private Item find(@Nullable Object desired, int index, KeyDefaults defaults) {
    Step step = stepOf(desired, index);
    Item item = items.get(step);
    if (item == null && step instanceof Step.Key key && key.fields().size() < keyNames.size()) {
      Map<String, Object> filled = new HashMap<>(key.fields());
      keyNames.forEach(
          name -> filled.computeIfAbsent(name, n -> defaults.of(Trees.map(desired), n)));
      step = new Step.Key(filled);
      item =
          filled.size() == keyNames.size()
              ? items.get(step)
              : appliedWithOnly(filled.keySet()).get(step);
    }
    // The server refuses an apply that repeats a key. The repeat stays unpaired and so counts as a
    // change, which makes sure that the apply is sent and the author sees the error.
    return item == null || item.isDesired() ? new Item(step) : item;
  }

  /**
   * Indexes the items that we applied with only these key fields, for when the other keys' defaults
   * are unknown. We do not own a key field that the server filled in, so managedFields show which
   * ones we sent.
   */
  private Map<Step, Item> appliedWithOnly(Set<String> names) {
    return byPartialKey.computeIfAbsent(
        names,
        unused -> {
          Map<Step, Item> index = new HashMap<>();
          for (Item item : items.values()) {
            if (item.isOurs()
                && item.step() instanceof Step.Key key
                && keyNames.stream()
                    .allMatch(n -> names.contains(n) || item.owners().field(n).ours() == null)) {
              index.putIfAbsent(new Step.Key(keyOf(key.fields(), names)), item);
            }
          }
          return index;
        });
  }

  private static Map<String, Object> keyOf(Map<String, Object> item, Set<String> names) {
    if (names.size() == 1) {
      String name = names.iterator().next();
      Object value = Trees.scalar(item.get(name));
      return value == null ? Map.of() : Collections.singletonMap(name, value);
    }
    Map<String, Object> key = new HashMap<>(4);
    for (String name : names) {
      Object value = Trees.scalar(item.get(name));
      if (value != null) {
        key.put(name, value);
      }
    }
    return key;
  }
}
