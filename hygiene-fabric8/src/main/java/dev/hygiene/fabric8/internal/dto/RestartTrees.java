package dev.hygiene.fabric8.internal.dto;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.restart.NoRestart;
import dev.hygiene.fabric8.internal.dto.Node.Slot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The tree that the restart hash digests for an author's input. Hashes are stored on clusters, so
 * its rules, which docs/dtos.md lists under "How a DTO becomes a tree", never change.
 */
public final class RestartTrees extends Pruner {
  private final BiFunction<Object, Object, Object> model;
  private boolean insideModel;

  private RestartTrees(String subject, BiFunction<Object, Object, Object> model) {
    super(subject);
    this.model = model;
  }

  /**
   * A new, mutable tree of maps, lists, text, booleans and numbers.
   *
   * @param model is given each outermost fabric8 model object and its tree, and returns the tree to
   *     use. It also sees those among defaults, so that the two compare alike.
   * @throws IllegalArgumentException naming class, property and cure, if the value has no tree that
   *     is the same on every version of fabric8
   */
  public static Object of(Object value, BiFunction<Object, Object, Object> model) {
    String subject = value.getClass().getName();
    Object tree =
        new RestartTrees(subject, model).tree(Nodes.of(value, JsonType.ANY, Portability::require));
    return requireNonNullElse(tree, Map.of());
  }

  @Override
  boolean sorts(Node.Order order) {
    return order != Node.Order.LIST;
  }

  @Override
  boolean keeps(Node.Fields owner, Slot slot, @Nullable Object tree) {
    return slot.restarts() && !isDefault(slot, tree) && !hasOnlyLiveKeys(slot, tree);
  }

  @Override
  @Nullable Object scalar(@Nullable Object value) {
    return Trees.scalar(TreeOrder.scalar(value));
  }

  @Override
  @Nullable Object model(Node.Model node) {
    boolean nested = insideModel;
    insideModel = true;
    Object tree = tree(node.content());
    insideModel = nested;
    return nested || tree == null ? tree : model.apply(node.object(), tree);
  }

  @Override
  Object object(Node.Fields fields, Map<String, Object> kept) {
    if (!fields.unnamedSubtype()) {
      return kept;
    }
    return new LinkedHashMap<>(Map.of("@" + requireNonNull(fields.type()).getSimpleName(), kept));
  }

  // Adding the first key that reloads live brings the map into being, and must not restart either.
  private static boolean hasOnlyLiveKeys(Slot slot, @Nullable Object tree) {
    DtoProperty property = slot.property();
    return property != null
        && property.type().isMap()
        && property.annotation(NoRestart.class) != null
        && property.defaultNode() == null
        && Trees.isEmpty(tree);
  }
}
