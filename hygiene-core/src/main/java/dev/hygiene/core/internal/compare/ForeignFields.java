package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.Takeover;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.metadata.MetadataFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds what other managers have added under the paths that the author has declared exclusive.
 *
 * <p>For example, with an exclusive {@code .spec.template}, it finds a variable that someone added
 * with {@code kubectl set env}. It skips defaults, stamps, and directives such as the annotation of
 * {@code kubectl rollout restart}.
 */
public final class ForeignFields {
  private final List<Path> exclusive;
  private final List<Path> exempt;
  private final MetadataFilter filter;
  private final List<Stray> found = new ArrayList<>();

  private ForeignFields(List<Path> exclusive, List<Path> exempt, MetadataFilter filter) {
    this.exclusive = exclusive;
    this.exempt = exempt;
    this.filter = filter;
  }

  /**
   * The outermost fields and items that others have added.
   *
   * @param exempt patterns of what others may write even under an exclusive path
   */
  public static List<Stray> in(
      DesiredAndLive pair, List<Path> exclusive, List<Path> exempt, MetadataFilter filter) {
    ForeignFields search = new ForeignFields(exclusive, exempt, filter);
    search.visitFields(pair.root());
    return search.found;
  }

  private void visit(Node node) {
    Path path = node.path();
    if (node.live() == null
        || node.owners().others().isEmpty()
        || Takeover.isNeverTaken(path)
        || covers(exempt, path)) {
      return;
    }
    boolean mayHoldExempt =
        Stamps.mayHoldStamps(path) || (!path.name().isEmpty() && leadsTo(exempt, path));
    if (node.desired() == null && covers(exclusive, path) && !mayHoldExempt) {
      found.add(new Stray(path, Stray.Kind.FOREIGN));
    } else if (node.owners().othersHaveChildren()
        && (covers(exclusive, path) || leadsTo(exclusive, path))) {
      if (node.liveItems().isEmpty()) {
        visitFields(node);
      } else {
        node.items().forEach(this::visit);
      }
    }
  }

  private void visitFields(Node struct) {
    List<Node> defaults = new ArrayList<>();
    int foundBefore = found.size();
    for (String name : struct.liveFields().keySet()) {
      Node field = struct.field(name);
      if (field.desired() == null && isStampOrDirective(struct, name)) {
        continue;
      }
      if (field.desired() != null || field.canonicalLive() != null) {
        visit(field);
      } else {
        defaults.add(field);
      }
    }
    if (defaults.isEmpty()) {
      return;
    }
    // A value can stop being a default because this write changes or removes its sibling. It is
    // removed now as well, since otherwise the next pass would need a second write.
    Map<String, Object> after =
        StrayFields.afterApply(struct, found.subList(foundBefore, found.size()));
    defaults.stream().filter(field -> field.canonicalIn(after) != null).forEach(this::visit);
  }

  private boolean isStampOrDirective(Node map, String key) {
    return map.canonical().stamps().isMap(map.path())
        && !Stamps.isInherited(filter, map.path().name(), key);
  }

  private static boolean covers(List<Path> patterns, Path path) {
    return patterns.stream().anyMatch(pattern -> pattern.covers(path));
  }

  /** Whether one of the patterns may match something beneath the path. */
  private static boolean leadsTo(List<Path> patterns, Path path) {
    return patterns.stream()
        .anyMatch(
            pattern -> pattern.size() > path.size() && pattern.prefix(path.size()).covers(path));
  }
}
