package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a status write off other controllers' conditions. Authors carry those over from the copy
 * that they reconciled, which may be stale by the time we write.
 *
 * @param seen the conditions of that copy
 * @param ownWritesSeen whether that copy shows all of our own status writes
 */
public record SharedConditions(List<Object> seen, boolean ownWritesSeen) {
  private static final String STATUS = "status";
  private static final String CONDITIONS = "conditions";

  /** The conditions of an object's tree. */
  public static List<Object> in(Map<String, Object> object) {
    return Trees.list(Trees.get(object, STATUS, CONDITIONS));
  }

  /** Edits the desired side in place. */
  public void leaveOthers(DesiredAndLive pair) {
    List<Object> wanted = in(pair.desired());
    List<Object> stored = in(pair.live());
    Owners owners = owners(pair);
    if (wanted.isEmpty()) {
      return;
    }
    if (owners.granular()) {
      for (Item item : Pairing.of(List.copyOf(seen), stored, owners)) {
        if (item.isDesired() && !item.isOurs() && (item.isLive() || ownWritesSeen)) {
          wanted.removeIf(condition -> same(condition, item.desired(seen)));
        }
      }
    } else if (owners.ours() == null) {
      // The list is atomic, and someone else wrote it last.
      for (Object condition : stored) {
        int index = indexOfType(wanted, condition);
        if (index < 0 && indexOfType(seen, condition) < 0) {
          wanted.add(Trees.copy(condition));
        } else if (index >= 0
            && ownWritesSeen
            && seen.stream().anyMatch(old -> same(old, wanted.get(index)))) {
          wanted.set(index, Trees.copy(condition));
        }
      }
    }
  }

  private static Owners owners(DesiredAndLive pair) {
    return pair.owners().field(STATUS).field(CONDITIONS);
  }

  private static boolean same(@Nullable Object first, @Nullable Object second) {
    return Fingerprint.ofTree(first).equals(Fingerprint.ofTree(second));
  }

  private static int indexOfType(List<Object> conditions, @Nullable Object like) {
    return conditions.stream()
        .map(c -> Trees.get(c, "type"))
        .toList()
        .indexOf(Trees.get(like, "type"));
  }
}
