package dev.hygiene.fabric8;

import dev.hygiene.fabric8.internal.children.Results;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.stream.Stream;

/** What {@link Hygiene#applyChildren} did to each child, and why. It prints as a line for each. */
public final class ChildrenResult {
  /**
   * A child that is no longer listed.
   *
   * @param resource as it was last seen
   * @param deleted whether this call deleted it
   * @param reason why it did, or why not
   */
  public record Unlisted(HasMetadata resource, boolean deleted, String reason) {
    @Override
    public String toString() {
      return Names.of(resource) + (deleted ? " deleted: " : " kept: ") + reason;
    }
  }

  private final List<HasMetadata> children;
  private final List<ApplyResult<?>> applied;
  private final List<Unlisted> unlisted;

  ChildrenResult(List<HasMetadata> children, Results results) {
    this.children = children;
    this.applied = results.applied().stream().<ApplyResult<?>>map(ApplyResult::new).toList();
    this.unlisted =
        results.unlisted().stream()
            .map(one -> new Unlisted(one.object(), one.deleted(), one.reason()))
            .toList();
  }

  /** The result for each listed child, in the list's order. */
  public List<ApplyResult<?>> applied() {
    return applied;
  }

  /**
   * The result for one of them.
   *
   * @param child the very object that was in the list
   */
  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A result has the class of its child.
  public <T extends HasMetadata> ApplyResult<T> of(T child) {
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i) == child) {
        return (ApplyResult<T>) applied.get(i);
      }
    }
    throw new IllegalArgumentException(
        Names.of(child)
            + " was not among the children. Pass the very object that was in the list.");
  }

  /** The children that were found and are no longer listed. */
  public List<Unlisted> unlisted() {
    return unlisted;
  }

  @Override
  public String toString() {
    return String.join(
        "\n", Stream.concat(applied.stream(), unlisted.stream()).map(String::valueOf).toList());
  }
}
