package dev.hygiene.fabric8;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.children.Entry;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets when one of the {@link Children} is written, and how it is tied to its owner. By default a
 * child is written at once, and gets a controller reference to the owner.
 */
public final class ChildOption {
  private static final ChildOption RETAINED =
      new ChildOption("retained", entry -> entry.cleanup(Membership.Cleanup.NOTHING));
  private static final ChildOption SHARED = new ChildOption("shared", Entry.Options::share);
  private static final ChildOption BY_FINALIZER =
      new ChildOption("cleanedUpByFinalizer", entry -> entry.cleanup(Membership.Cleanup.FINALIZER));
  private static final ChildOption GENERATED =
      new ChildOption("generated", Entry.Options::generate);

  private final String name;
  private final Consumer<Entry.Options> effect;

  private ChildOption(String name, Consumer<Entry.Options> effect) {
    this.name = name;
    this.effect = effect;
  }

  /**
   * The child is written only while these other children of the list are {@linkplain
   * ChildrenResult#ready ready}, in the version that the list has. Until then it is neither
   * created, changed nor pruned, and its outcome is {@code HELD_BACK} unless it is as desired. The
   * other children are written, also the ConfigMaps and Secrets that it reads.
   *
   * <p>While a child waits:
   *
   * <ul>
   *   <li>The children that come after it wait too.
   *   <li>If it is a ConfigMap or Secret, the workloads that read it do not roll, and a Job that
   *       reads it is not created.
   *   <li>If it is a workload, a key that its stored template requires stays in the ConfigMap or
   *       Secret even if desired drops it, so that its pods can still start. The key is removed
   *       once the workload has its new template. That is a second roll if the pods also read the
   *       whole object.
   *   <li>Children that are no longer listed stay, because the waiting child may be their
   *       replacement. Jobs are still deleted. If only workloads wait, so are the ConfigMaps,
   *       Secrets and the like that no pod needs.
   * </ul>
   *
   * <p>Give the library an {@linkplain HygieneBuilder#cache informer} for each awaited kind.
   * Without one, it asks for a reconcile every ten seconds. If only an informer has shown that an
   * awaited child is ready, the server is asked before a creation or a roll.
   */
  public static ChildOption after(HasMetadata... children) {
    return after(Arrays.asList(children));
  }

  /** As {@link #after(HasMetadata...)}. */
  public static ChildOption after(List<? extends HasMetadata> children) {
    List<ObjectRef> names = children.stream().map(Names::of).toList();
    return new ChildOption("after", entry -> entry.waitFor(new Gate(names, List.of(), null)));
  }

  /**
   * As {@link #after}, for the child's creation alone. Once it exists, a change to it waits for no
   * other child. Use it for an order of starting.
   */
  public static ChildOption createdAfter(HasMetadata... children) {
    List<ObjectRef> names = Stream.of(children).map(Names::of).toList();
    return new ChildOption(
        "createdAfter", entry -> entry.waitFor(new Gate(List.of(), names, null)));
  }

  /**
   * The child waits as with {@link #after}, for a reason of your own. Leave the option out when the
   * wait is over.
   *
   * @param reason is shown in the result and in its condition, such as "taking a backup"
   */
  public static ChildOption held(String reason) {
    if (reason.isBlank()) {
      throw new IllegalArgumentException(
          "A child cannot be held for a blank reason. Say what it waits for, or leave held out.");
    }
    return new ChildOption("held", entry -> entry.waitFor(new Gate(List.of(), List.of(), reason)));
  }

  /**
   * A value is written only where none is stored, so you can make up a new password in each
   * reconcile. A key that you add later is written once, and one that you drop is removed. Labels
   * and annotations are applied as usual.
   *
   * <p>A value that a user changes stays changed, and one that a user removes is generated again. A
   * list counts as one value.
   *
   * <p>The child is pruned, and deleted with its owner, like any other. If a password must outlive
   * them, as for a database on a retained claim, add {@link #retained} too.
   */
  public static ChildOption generated() {
    return GENERATED;
  }

  /**
   * Judges whether the child is ready by this rule, in place of the one for its kind. The rule gets
   * the stored object, and must not change it. It is not asked while the status is known to be
   * about an earlier version, and one that throws counts as false.
   *
   * @param type the child's class
   */
  public static <T extends HasMetadata> ChildOption readyWhen(
      Class<T> type, Predicate<? super T> rule) {
    requireNonNull(rule, "rule");
    return new ChildOption(
        "readyWhen", entry -> entry.judgeBy(type, stored -> rule.test(type.cast(stored))));
  }

  /**
   * The child outlives its owner: it has no owner reference, and is never pruned. It may be in any
   * namespace. A reference that it already has to this owner is removed.
   */
  public static ChildOption retained() {
    return RETAINED;
  }

  /**
   * Several owners may list the child, each with the same content. It gets a non-controller owner
   * reference to each, and is deleted when the last of them drops it or is deleted.
   */
  public static ChildOption shared() {
    return SHARED;
  }

  /**
   * For a child that is cluster-scoped or in another namespace, where Kubernetes allows no owner
   * reference to a namespaced owner. The owner gets a finalizer, and the child is deleted by {@link
   * Hygiene#cleanUpChildren}. It can be combined with {@link #shared}.
   *
   * <p>If the owner is deleted with {@code kubectl delete --cascade=orphan}, the child is kept. But
   * Kubernetes soon removes the sign of that from the owner, and then it shows only on the children
   * that had an owner reference. So <b>if the owner has no such child, this one may be deleted
   * despite the flag.</b>
   */
  public static ChildOption cleanedUpByFinalizer() {
    return BY_FINALIZER;
  }

  static Entry entry(@Nullable HasMetadata child, List<ChildOption> options) {
    if (child != null
        && options.contains(RETAINED)
        && (options.contains(SHARED) || options.contains(BY_FINALIZER))) {
      throw new IllegalArgumentException(
          "%s has the options %s. A retained child is never deleted, so it can be neither shared nor cleaned up."
              .formatted(Names.of(child), options));
    }
    Entry.Options entry = new Entry.Options(child);
    options.forEach(option -> option.effect.accept(entry));
    return entry.build();
  }

  /** The gate that these options give a list of external records. */
  static Gate gate(String system, List<ChildOption> options) {
    if (!options.stream()
        .allMatch(option -> option.name.equals("after") || option.name.equals("held"))) {
      throw new IllegalArgumentException(
          "The records of %s have the options %s. Give them only after() and held()."
              .formatted(system, options));
    }
    return entry(null, options).gate();
  }

  @Override
  public String toString() {
    return name + "()";
  }
}
