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
 * Takes paths that are left to others out of a body. An apply resets a field that only we own and
 * leave out, so until another manager takes such a field, the body repeats its stored value. The
 * author's value serves only where the object, item or struct that holds it is new.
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

  /** Puts the stored values at these paths into the desired side, whoever owns them. */
  public static void copyStored(List<Path> patterns, DesiredAndLive pair) {
    PatternWalk.edit(patterns, pair, new LeftToOthers(true));
  }

  /** The quantities that cannot be lowered, and that another writer has raised above desired's. */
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
