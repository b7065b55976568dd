package dev.hygiene.core.internal.fields;

import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts our own fields out of a live value. Applying them again changes nothing. */
public final class OwnedPart {
  private OwnedPart() {}

  /** A copy of what we own of the value, with list items in their stored order; null if nothing. */
  public static @Nullable Object of(@Nullable Object live, Owners owners) {
    if (owners.ours() == null || live == null) {
      return null;
    }
    if (!owners.granular()) {
      return Trees.copy(live);
    }
    return live instanceof List ? items(Trees.list(live), owners) : fields(Trees.map(live), owners);
  }

  /** What we own of a list item, with the key that names it. */
  public static @Nullable Object ofItem(Item item, List<Object> list) {
    Object part = of(item.live(list), item.owners());
    if (part instanceof Map && item.step() instanceof Step.Key key) {
      key.fields().forEach(Trees.map(part)::putIfAbsent);
    }
    return part;
  }

  private static Map<String, Object> fields(Map<String, Object> live, Owners owners) {
    Map<String, Object> part = new LinkedHashMap<>();
    live.forEach(
        (name, value) -> {
          Owners child = owners.field(name);
          if (child.ours() != null) {
            part.put(name, of(value, child));
          }
        });
    return part;
  }

  private static List<Object> items(List<Object> live, Owners owners) {
    List<Object> part = new ArrayList<>();
    Pairing.of(List.of(), live, owners).stream()
        .filter(item -> item.isOurs() && item.isLive())
        .sorted(Comparator.comparingInt(item -> item.liveIndex))
        .forEach(item -> part.add(ofItem(item, live)));
    return part;
  }
}
