package dev.hygiene.fabric8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.fabric8.internal.children.Entry;
import dev.hygiene.fabric8.internal.children.Results;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What {@link Hygiene#applyChildren} did to each child, and why. It prints as a line for each. */
public final class ChildrenResult {
  /**
   * A child that is no longer listed.
   *
   * <p>It is deleted, by its uid and resourceVersion, so that an object which someone has put in
   * its place is safe. It is kept in these cases:
   *
   * <ul>
   *   <li>No list has ever had it, as with an object that you wrote with {@link
   *       Hygiene#apply(HasMetadata)}.
   *   <li>It {@linkplain HygieneBuilder#alsoPrune holds or owns data}.
   *   <li>A workload of the same owner needs it, or has old pods that do. Pods need their
   *       ConfigMaps, Secrets, pull Secrets, service account, claims, priority class and the like.
   *       An input that is optional in both the old and the new template is deleted, which rolls
   *       the pods.
   *   <li>A listed child has failed or is waiting. The exception is an old child that blocks a
   *       listed one, for example by holding its node port or its quota.
   *   <li>Another owner {@linkplain ChildOption#shared shares} it.
   *   <li>It has come back after three deletions, as when two {@linkplain Children#named unnamed}
   *       lists have one owner. A warning names it, and it stays until the owner changes.
   * </ul>
   *
   * <p>Old pods count as gone when the workload's status has its current generation, and only
   * updated and available pods. A custom workload shows that by {@code observedGeneration},
   * together with {@code updatedReplicas} or a {@code Ready} or {@code Available} condition. A
   * custom workload without {@code observedGeneration} never shows it, and neither does a
   * ReplicaSet that has pods, so what their old pods needed stays until the workload is deleted.
   *
   * @param resource as it was last seen
   * @param deleted whether this call deleted it
   * @param reason why it was deleted or kept
   */
  public record Unlisted(HasMetadata resource, boolean deleted, String reason) {
    @Override
    public String toString() {
      return Names.of(resource) + (deleted ? " deleted: " : " kept: ") + reason;
    }
  }

  /**
   * The results of calls that threw, by exception. They are not attached to the exceptions, because
   * callers rely on each one's class and on its suppressed exceptions.
   */
  private static final Cache<Throwable, ChildrenResult> OF_FAILURES =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private final List<Entry> children;
  private final List<ApplyResult<?>> applied;
  private final List<Unlisted> unlisted;
  private final List<String> calls;
  private final HasMetadata owner;
  private final Supplier<ReadyCondition> ready;

  private ChildrenResult(HasMetadata owner, List<Entry> children, Results results) {
    this.owner = owner;
    this.children = children;
    this.applied = List.copyOf(results.applied());
    this.unlisted = List.copyOf(results.unlisted());
    this.calls = List.copyOf(results.calls());
    this.ready = results.ready();
  }

  static ChildrenResult orThrow(HasMetadata owner, List<Entry> children, Results results) {
    ChildrenResult result = new ChildrenResult(owner, children, results);
    RuntimeException failure = results.failure();
    if (failure != null) {
      OF_FAILURES.put(failure, result);
      throw failure;
    }
    return result;
  }

  /**
   * What a call had done to each child when it threw this exception. The children that failed have
   * the outcome {@code FAILED}.
   *
   * @return empty if {@link Hygiene#applyChildren} did not throw this, or threw it before any write
   */
  public static Optional<ChildrenResult> from(Throwable thrown) {
    return Optional.ofNullable(OF_FAILURES.getIfPresent(thrown));
  }

  /**
   * A condition of type {@code Ready} for the owner's generation, to pass to {@link
   * Hygiene#applyStatus}. It is true when every child of this list is stored as desired and ready
   * in that version, and its external records are in step.
   *
   * <p>Otherwise its reason is the worst of {@code Failed}, {@code Refused}, {@code Stuck}, {@code
   * Missing}, {@code Progressing} and {@code Waiting}, and its message names up to ten such
   * children, each with the cure. It stays the same while nothing changes. For a call that has
   * thrown, see {@link Conditions#failed}.
   */
  public Condition ready() {
    return Conditions.of(owner, ready.get());
  }

  /** The result for each listed child, in the list's order. */
  public List<ApplyResult<?>> applied() {
    return applied;
  }

  /**
   * The result for one listed child.
   *
   * @param child the same instance that was in the list
   */
  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A result has the class of its child.
  public <T extends HasMetadata> ApplyResult<T> of(T child) {
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i).object() == child) {
        return (ApplyResult<T>) applied.get(i);
      }
    }
    throw new IllegalArgumentException(
        Names.of(child)
            + " was not among the children. Pass the very object that was in the list.");
  }

  /**
   * The existing children that are no longer listed. On the first pass for an owner, it also has
   * the objects with that owner which lack the labels of {@code applyChildren}, and so are never
   * pruned.
   */
  public List<Unlisted> unlisted() {
    return unlisted;
  }

  @Override
  public String toString() {
    return String.join(
        "\n",
        Stream.of(applied, calls, unlisted).flatMap(List::stream).map(String::valueOf).toList());
  }
}
