package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.canonical.Canonical;
import dev.hygiene.core.internal.canonical.Shape;
import dev.hygiene.core.internal.canonical.Stamps;
import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes paths that are left to others out of a body. An apply resets a field that only we own and
 * leave out, so until another manager takes such a field, the body repeats its stored value. The
 * author's value serves only where the object, item or struct that holds it is new.
 */
public final class LeftToOthers {
  private final List<Step> pattern;
  private final Canonical canonical;

  private LeftToOthers(Path pattern, Canonical canonical) {
    this.pattern = pattern.steps();
    this.canonical = canonical;
  }

  /** Edits the desired side in place. */
  public static void apply(List<Path> patterns, DesiredAndLive pair) {
    for (Path pattern : patterns) {
      new LeftToOthers(pattern, pair.canonical())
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
    } else if (body instanceof Map && (live != null || Stamps.mayHoldStamps(path))) {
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
            name, (n, old) -> atomic ? Trees.copy(live.get(n)) : OwnedPart.of(live.get(n), child));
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
      boolean selected = item.isLive() && Path.selects(step, item.liveIndex(), item.live(live));
      if (selected && last) {
        Object stored = atomic ? Trees.copy(item.live(live)) : OwnedPart.ofItem(item, live);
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
