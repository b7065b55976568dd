package dev.hygiene.core.internal.merge;

import dev.hygiene.core.internal.compare.DesiredAndLive;
import dev.hygiene.core.internal.compare.Node;
import dev.hygiene.core.internal.fields.OwnedPart;
import dev.hygiene.core.internal.schema.Relation;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Edits desired so that an apply does not change the paths that the author leaves to other
 * managers.
 *
 * <p>Leaving them out is not enough, because the server resets a field that only we own. For
 * example, we create a Deployment with {@code replicas: 3}, and leave that field to an autoscaler.
 * While we still own the field, each apply repeats its live value. Once the autoscaler has taken it
 * over, we leave it out. The author's value is written only once, when the field's parent is
 * created.
 */
public final class LeftToOthers implements PatternWalk.Edit {
  private final boolean anyOwner;

  private LeftToOthers(boolean anyOwner) {
    this.anyOwner = anyOwner;
  }

  /** Edits the desired side in place. */
  public static void apply(List<Path> patterns, DesiredAndLive pair) {
    PatternWalk.edit(patterns, pair, new LeftToOthers(false));
  }

  /** Copies the live values at these paths into the desired side, whoever owns them. */
  public static void copyStored(List<Path> patterns, DesiredAndLive pair) {
    PatternWalk.edit(patterns, pair, new LeftToOthers(true));
  }

  /**
   * The quantities that cannot be lowered, such as a claim's size, and that another manager has
   * raised above the desired value.
   */
  public static List<Path> grown(DesiredAndLive pair) {
    List<Path> grown = new ArrayList<>();
    for (Relation relation : pair.shape().relations()) {
      Path path = Path.of(relation.field().split("\\.", -1));
      if (relation.kind() == Relation.Kind.GROWS
          && pair.owners().at(path).ours() == null
          && pair.canonical().of(path, path.valueIn(pair.live()), Shape.QUANTITY)
              instanceof Number stored
          && pair.canonical().of(path, path.valueIn(pair.desired()), Shape.QUANTITY)
              instanceof Number wanted
          && stored.doubleValue() > wanted.doubleValue()) {
        grown.add(path);
      }
    }
    return grown;
  }

  @Override
  public @Nullable Object field(Node field) {
    return copiesAll(field) ? Trees.copy(field.live()) : OwnedPart.of(field.live(), field.owners());
  }

  @Override
  public @Nullable Object item(Node item) {
    return copiesAll(item) ? Trees.copy(item.live()) : OwnedPart.ofItem(item.item());
  }

  private boolean copiesAll(Node node) {
    return anyOwner || PatternWalk.isInsideAtomic(node);
  }
}
