package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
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
 * Walks a body and its live object to the places that a pattern selects, and edits the body there.
 */
final class PatternWalk {
  /**
   * A selected field. Either side may lack it.
   *
   * @param atomic whether it lies inside a value that is replaced as a whole
   */
  record Site(
      Path path,
      @Nullable Object wanted,
      @Nullable Object live,
      Shape shape,
      Owners owners,
      boolean atomic) {
    @Override
    public String toString() {
      return "Site";
    }
  }

  /** What to put at the selected places; null leaves one out. */
  interface Edit {
    @Nullable Object field(Site site);

    default @Nullable Object item(Item item, List<Object> body, List<Object> live, boolean atomic) {
      return item.desired(body);
    }

    /** Whether to go into structs and items that are not stored yet. */
    default boolean entersNew() {
      return false;
    }
  }

  private final List<Step> pattern;
  private final Canonical canonical;
  private final Edit edit;

  private PatternWalk(Path pattern, Canonical canonical, Edit edit) {
    this.pattern = pattern.steps();
    this.canonical = canonical;
    this.edit = edit;
  }

  /** Edits the desired side in place. */
  static void edit(List<Path> patterns, DesiredAndLive pair, Edit edit) {
    for (Path pattern : patterns) {
      new PatternWalk(pattern, pair.canonical(), edit)
          .fields(Path.ROOT, pair.desired(), pair.live(), pair.shape(), pair.owners(), false);
    }
  }

  private void descend(
      Path path,
      @Nullable Object body,
      @Nullable Object live,
      Shape shape,
      Owners owners,
      boolean atomic) {
    boolean whole = atomic || (owners.whole() && !Stamps.mayHoldStamps(path));
    if (body instanceof List) {
      items(path, Trees.list(body), Trees.list(live), shape.item(), owners, whole);
    } else if (body instanceof Map
        && (live != null || edit.entersNew() || Stamps.mayHoldStamps(path))) {
      fields(path, Trees.map(body), Trees.map(live), shape, owners, whole);
    }
  }

  private void fields(
      Path path,
      Map<String, Object> body,
      Map<String, Object> live,
      Shape shape,
      Owners owners,
      boolean atomic) {
    Step step = pattern.get(path.size());
    for (String name : Trees.keys(body, live)) {
      if (!(step instanceof Step.Any) && !step.equals(new Step.Field(name))) {
        continue;
      }
      Owners child = owners.field(name);
      if (path.size() + 1 == pattern.size()) {
        body.compute(
            name,
            (n, old) ->
                edit.field(
                    new Site(
                        path.field(n), old, live.get(n), shape.field(n).shape(), child, atomic)));
      } else if (body.get(name) != null) {
        descend(
            path.field(name),
            body.get(name),
            live.get(name),
            shape.field(name).shape(),
            child,
            atomic);
      } else {
        Object holder = live.get(name) instanceof List ? new ArrayList<>() : new LinkedHashMap<>();
        descend(path.field(name), holder, live.get(name), shape.field(name).shape(), child, atomic);
        if (!Trees.isEmpty(holder)) {
          body.put(name, holder);
        }
      }
    }
  }

  private void items(
      Path path, List<Object> body, List<Object> live, Shape shape, Owners owners, boolean atomic) {
    Step step = pattern.get(path.size());
    boolean last = path.size() + 1 == pattern.size();
    List<Object> result = new ArrayList<>();
    for (Item item : Pairing.of(body, live, owners, canonical.keyDefaults(shape))) {
      Object value = item.isDesired() ? item.desired(body) : item.live(live);
      boolean selected =
          item.isLive()
              ? Path.selects(step, item.liveIndex(), item.live(live))
              : edit.entersNew() && Path.selects(step, result.size(), value);
      if (selected && last) {
        Object stored = edit.item(item, body, live, atomic);
        if (stored != null) {
          result.add(stored);
        }
      } else if (item.isDesired()) {
        if (selected) {
          descend(path.child(item.step()), value, item.live(live), shape, item.owners(), atomic);
        }
        result.add(value);
      }
    }
    body.clear();
    body.addAll(result);
  }
}
