package dev.hygiene.core.internal.compare;

import dev.hygiene.core.internal.fields.Owners;
import dev.hygiene.core.internal.schema.BuiltInMap;
import dev.hygiene.core.internal.schema.BuiltInStruct;
import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.UpdateRule;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the server would undo the change that an apply makes to one value, by the {@link
 * UpdateRule}s of updates.tsv.
 *
 * <p>For example, desired has {@code clusterIP: ""} and live has {@code 10.0.0.7}. The values
 * differ, but in an update the server restores the assigned address, so the apply would change
 * nothing.
 *
 * @param node a value that the apply replaces as a whole
 */
record ReplacedValue(DesiredAndLive pair, Node node) {
  /** Whether the rules undo all of these differences, which are at or beneath the node. */
  boolean isUndone(List<Difference> differences) {
    // Unless we alone own the value, the apply changes its owners even if the value is restored.
    Owners owners = node.owners();
    boolean onlyOurs =
        owners.ours() != null
            && owners.others().isEmpty()
            && (owners.whole() || stored(node.path()) == null);
    return onlyOurs && differences.stream().map(Difference::path).allMatch(this::isUndone);
  }

  private boolean isUndone(Path difference) {
    return IntStream.rangeClosed(node.path().size(), difference.size())
        .anyMatch(size -> keepsLiveValue(difference.prefix(size)));
  }

  /** Whether a rule of any enclosing struct makes the server keep the live value at the target. */
  private boolean keepsLiveValue(Path target) {
    for (int depth = 0; depth < target.size(); depth++) {
      Path holder = target.prefix(depth);
      if (Shape.at(pair.shape(), holder) instanceof BuiltInStruct struct) {
        for (UpdateRule rule : struct.updates()) {
          if (rule.isAbout(relativePath(holder, target))
              && (rule.kind() == UpdateRule.Kind.APPENDED || holds(rule, holder, stored(holder)))
              && restores(rule, target)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean holds(UpdateRule rule, Path at, @Nullable Object value) {
    return pair.canonical().holds(rule.when(), at, Trees.map(value), Shape.at(pair.shape(), at));
  }

  private boolean restores(UpdateRule rule, Path target) {
    Object sent = relativePath(node.path(), target).valueIn(node.desired());
    return switch (rule.kind()) {
      case IGNORED -> true;
      case RESTORED -> isBlank(target, sent) && !isRepeated(target);
      case MERGED -> target.equals(node.path()) && (sent == null || Trees.isEmpty(sent));
      case COPIED -> isSame(target, copied(rule, target, sent), stored(target));
      case APPENDED -> isAppendedTo(rule, target, Trees.list(sent));
    };
  }

  private boolean isAppendedTo(UpdateRule rule, Path target, List<Object> sent) {
    List<Object> items = Trees.list(stored(target));
    return items.size() > sent.size()
        && isSame(target, sent, items.subList(0, sent.size()))
        && items.stream()
            .skip(sent.size())
            .allMatch(item -> holds(rule, target.child(new Step.Any()), item));
  }

  private boolean isSame(Path target, @Nullable Object one, @Nullable Object other) {
    Shape shape = Shape.at(pair.shape(), target);
    return Objects.equals(
        pair.canonical().of(target, one, shape), pair.canonical().of(target, other, shape));
  }

  /** The value that was sent, after the server has filled it in from its siblings. */
  private @Nullable Object copied(UpdateRule rule, Path target, @Nullable Object sent) {
    Object value = sent;
    for (Path sibling : rule.siblings()) {
      Object source = sibling.valueIn(stored(target.parent()));
      if (isBlank(target, value)) {
        value = source;
      } else if (Trees.isMap(value) && Shape.at(pair.shape(), target) instanceof BuiltInMap) {
        Map<String, Object> filled = new HashMap<>(Trees.map(source));
        filled.putAll(Trees.map(value));
        value = filled;
      }
    }
    return value;
  }

  private boolean isBlank(Path target, @Nullable Object value) {
    Shape.Field field = Shape.at(pair.shape(), target.parent()).field(target.name());
    return value == null || (field.dropsZero() && Canonical.isZero(Trees.scalar(value)));
  }

  /**
   * Whether the target is a field of a list item, and another item has the same value in it. The
   * server may assign a new value in that case.
   */
  private boolean isRepeated(Path target) {
    Object value = stored(target);
    return Trees.list(stored(target.parent().parent())).stream()
            .filter(item -> Objects.equals(value, Trees.get(item, target.name())))
            .count()
        > 1;
  }

  private @Nullable Object stored(Path at) {
    return at.valueIn(pair.live());
  }

  private static Path relativePath(Path outer, Path inner) {
    Path rest = Path.ROOT;
    for (Step step : inner.steps().subList(outer.size(), inner.size())) {
      rest = rest.child(step);
    }
    return rest;
  }

  @Override
  public String toString() {
    return "ReplacedValue";
  }
}
