package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a body the stored form of what means the same: live's stamps instead of the author's, and
 * live's spelling of equal quantities. The server compares templates as stored, so either would
 * otherwise roll pods, or be refused as a change to a claim template.
 */
public final class StoredForm {
  private static final String METADATA = "metadata";

  private final Canonical canonical;

  private StoredForm(Canonical canonical) {
    this.canonical = canonical;
  }

  /** Edits the desired side in place, leaving the object's own metadata as the author wrote it. */
  public static void keep(DesiredAndLive pair) {
    new StoredForm(pair.canonical())
        .fields(Path.ROOT, pair.desired(), pair.live(), pair.shape(), pair.owners(), false);
  }

  private void visit(
      Path path,
      @Nullable Object body,
      @Nullable Object live,
      Shape shape,
      Owners owners,
      boolean atomic) {
    boolean whole = atomic || owners.whole() || (live instanceof List && !owners.granular());
    if (body instanceof Map && live instanceof Map) {
      fields(path, Trees.map(body), Trees.map(live), shape, owners, whole);
    } else if (body instanceof List && live instanceof List) {
      List<Object> wanted = Trees.list(body);
      List<Object> stored = Trees.list(live);
      for (Item item : Pairing.of(wanted, stored, owners, canonical.keyDefaults(shape.item()))) {
        visit(
            path.child(item.step()),
            item.desired(wanted),
            item.live(stored),
            shape.item(),
            item.owners(),
            whole);
      }
    }
  }

  private void fields(
      Path path,
      Map<String, Object> body,
      Map<String, Object> live,
      Shape shape,
      Owners owners,
      boolean atomic) {
    if (path.size() > 0 && (body.containsKey(METADATA) || live.containsKey(METADATA))) {
      for (String map : Stamps.MAPS) {
        swapStamps(
            path.field(METADATA).field(map), body, live, owners.field(METADATA).field(map), atomic);
      }
    }
    for (var entry : body.entrySet()) {
      Path child = path.field(entry.getKey());
      Shape childShape = shape.field(entry.getKey()).shape();
      Object stored = live.get(entry.getKey());
      if (childShape != Shape.QUANTITY && childShape != Shape.Leaf.MILLI_QUANTITY) {
        visit(child, entry.getValue(), stored, childShape, owners.field(entry.getKey()), atomic);
      } else if (stored != null
          && Objects.equals(
              canonical.of(child, entry.getValue(), childShape),
              canonical.of(child, stored, childShape))) {
        entry.setValue(stored);
      }
    }
  }

  private void swapStamps(
      Path path,
      Map<String, Object> body,
      Map<String, Object> live,
      Owners owners,
      boolean atomic) {
    Map<String, Object> wanted = Trees.map(Trees.get(body, METADATA, path.name()));
    if (wanted.keySet().removeIf(key -> canonical.stamps().isStamp(path, key))
        && wanted.isEmpty()) {
      Trees.open(body, METADATA).remove(path.name());
    }
    Trees.map(Trees.get(live, METADATA, path.name()))
        .forEach(
            (key, value) -> {
              if (canonical.stamps().isStamp(path, key)
                  && (atomic || owners.field(key).ours() != null)) {
                Trees.open(body, METADATA, path.name()).put(key, value);
              }
            });
  }
}
