package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a status write off others' fields. An author who edits the status that was read carries
 * those over. Applying them would put back what has changed since, and would keep them from going
 * when their owner drops them. Conditions are left to {@link SharedConditions}.
 *
 * @param seen the value in the author's copy
 * @param then its owners there
 * @param now its owners in the stored object
 */
public record CarriedOver(@Nullable Object seen, Owners then, Owners now) {
  /**
   * The body, less what the author left as it was read and is someone else's.
   *
   * @throws IllegalArgumentException if a field set is malformed
   */
  public Map<String, Object> removeFrom(Map<String, Object> body) {
    String name = SharedConditions.PATH.parent().name();
    Object status = body.get(name);
    return Trees.isMap(status)
        ? Map.of(name, field(name).fields(Path.of(name), Trees.map(status)))
        : body;
  }

  private Map<String, Object> fields(Path path, Map<String, Object> wanted) {
    Map<String, Object> kept = new LinkedHashMap<>();
    wanted.forEach(
        (name, value) -> {
          CarriedOver field = field(name);
          if (path.field(name).equals(SharedConditions.PATH)) {
            kept.put(name, value);
          } else if (!field.isOthers(value)) {
            kept.put(name, field.parts(path.field(name), value));
          }
        });
    return kept;
  }

  private @Nullable Object parts(Path path, @Nullable Object wanted) {
    if (!now.granular() && !then.granular()) {
      return wanted;
    }
    return Trees.isMap(wanted)
        ? fields(path, Trees.map(wanted))
        : Trees.isList(wanted) ? items(Trees.list(wanted)) : wanted;
  }

  private List<Object> items(List<Object> wanted) {
    List<Item> read = Pairing.of(wanted, Trees.list(seen), then);
    List<Item> stored = Pairing.of(wanted, List.of(), now);
    List<Object> kept = new ArrayList<>();
    for (int i = 0; i < wanted.size(); i++) {
      Item item = read.get(i);
      if (!new CarriedOver(item.live(Trees.list(seen)), item.owners(), stored.get(i).owners())
          .isOthers(wanted.get(i))) {
        kept.add(wanted.get(i));
      }
    }
    return kept;
  }

  private boolean isOthers(@Nullable Object wanted) {
    boolean removedByThem = then.ours() == null && !then.others().isEmpty();
    return now.ours() == null
        && (!now.others().isEmpty() || removedByThem)
        && SharedConditions.same(wanted, seen);
  }

  private CarriedOver field(String name) {
    return new CarriedOver(Trees.map(seen).get(name), then.field(name), now.field(name));
  }

  @Override
  public String toString() {
    return "CarriedOver";
  }
}
