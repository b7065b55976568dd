package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.Item;
import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.fields.Pairing;
import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what other managers have added where the author wants only desired's fields. */
public final class ForeignFields {
  private final List<Path> exclusive;
  private final List<Path> exempt;
  private final Canonical canonical;
  private final MetadataFilter filter;
  private final List<Stray> found = new ArrayList<>();

  private ForeignFields(
      List<Path> exclusive, List<Path> exempt, Canonical canonical, MetadataFilter filter) {
    this.exclusive = exclusive;
    this.exempt = exempt;
    this.canonical = canonical;
    this.filter = filter;
  }

  /**
   * The outermost such fields and items. Defaults, stamps and directives such as restartedAt are
   * none.
   *
   * @param exempt patterns of what others may write all the same
   */
  public static List<Stray> in(
      DesiredAndLive pair, List<Path> exclusive, List<Path> exempt, MetadataFilter filter) {
    ForeignFields intruders = new ForeignFields(exclusive, exempt, pair.canonical(), filter);
    intruders.parts(Path.ROOT, pair.desired(), pair.live(), pair.shape(), pair.owners());
    return intruders.found;
  }

  private void parts(
      Path path, @Nullable Object desired, @Nullable Object live, Shape shape, Owners owners) {
    List<Object> items = Trees.list(live);
    if (!items.isEmpty()) {
      for (Item item :
          Pairing.of(Trees.list(desired), items, owners, canonical.keyDefaults(shape.item()))) {
        visit(
            path.child(item.step()),
            item.desired(Trees.list(desired)),
            item.live(items),
            shape.item(),
            item.owners());
      }
    }
    Map<String, Object> fields = Trees.map(live);
    List<String> defaults = new ArrayList<>();
    int foundElsewhere = found.size();
    for (String name : fields.keySet()) {
      Path child = path.field(name);
      Object wanted = Trees.map(desired).get(name);
      if (wanted == null && isForTools(path, name)) {
        continue;
      }
      if (wanted != null || canonical.fieldOf(child, fields, shape) != null) {
        visit(child, wanted, fields.get(name), shape.field(name).shape(), owners.field(name));
      } else {
        defaults.add(name);
      }
    }
    if (defaults.isEmpty()) {
      return;
    }
    List<Stray> inside = List.copyOf(found.subList(foundElsewhere, found.size()));
    // What this write turns from a default into an intruder must not cost a second one.
    Map<String, Object> after =
        new StrayFields(path, Trees.map(desired), fields, shape, owners, canonical, inside).after();
    for (String name : defaults) {
      Path child = path.field(name);
      if (canonical.fieldOf(child, after, shape) != null) {
        visit(child, null, fields.get(name), shape.field(name).shape(), owners.field(name));
      }
    }
  }

  private void visit(
      Path path, @Nullable Object desired, @Nullable Object live, Shape shape, Owners owners) {
    if (live == null
        || owners.others().isEmpty()
        || Takeover.isNeverTaken(path)
        || covers(exempt, path)) {
      return;
    }
    boolean holdsExempt =
        Stamps.mayHoldStamps(path) || (!path.name().isEmpty() && leadsTo(exempt, path));
    if (desired == null && covers(exclusive, path) && !holdsExempt) {
      found.add(new Stray(path, Stray.Kind.INTRUDING));
    } else if (owners.othersHaveChildren()
        && (covers(exclusive, path) || leadsTo(exclusive, path))) {
      parts(path, desired, live, shape, owners);
    }
  }

  private boolean isForTools(Path map, String key) {
    return canonical.stamps().isMap(map) && !Stamps.isInherited(filter, map.name(), key);
  }

  private static boolean covers(List<Path> patterns, Path path) {
    return patterns.stream().anyMatch(pattern -> pattern.covers(path));
  }

  private static boolean leadsTo(List<Path> patterns, Path path) {
    return patterns.stream()
        .anyMatch(
            pattern -> pattern.size() > path.size() && pattern.prefix(path.size()).covers(path));
  }
}
