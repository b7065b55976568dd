package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.children.Gate;
import dev.hygiene.core.internal.children.Membership;
import dev.hygiene.fabric8.internal.model.Names;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One item of the caller's list, with its options.
 *
 * @param object null if the list has a null. That is rejected later, when the error can name the
 *     owner
 * @param gate names other children as the caller did, perhaps without a namespace
 * @param rule the caller's rule of readiness; null for that of the kind
 */
public record Entry(
    @Nullable HasMetadata object,
    Membership.Cleanup cleanup,
    boolean shared,
    boolean generated,
    Gate gate,
    @Nullable Predicate<HasMetadata> rule) {

  /** Collects the options of one item. */
  public static final class Options {
    private final @Nullable HasMetadata object;
    private Membership.Cleanup cleanup = Membership.Cleanup.GARBAGE_COLLECTOR;
    private boolean shared;
    private boolean generated;
    private Gate gate = Gate.OPEN;
    private @Nullable Predicate<HasMetadata> rule;

    public Options(@Nullable HasMetadata object) {
      this.object = object;
    }

    public void cleanup(Membership.Cleanup by) {
      cleanup = by;
    }

    public void share() {
      shared = true;
    }

    public void generate() {
      generated = true;
    }

    public void waitFor(Gate other) {
      gate = gate.and(other);
    }

    public void judgeBy(Class<?> type, Predicate<HasMetadata> another) {
      if (object != null && !type.isInstance(object)) {
        throw new IllegalArgumentException(
            "%s is a %s, and its rule is for a %s. Give readyWhen the child's class."
                .formatted(
                    Names.of(object), object.getClass().getSimpleName(), type.getSimpleName()));
      }
      rule = rule == null ? another : rule.and(another);
    }

    public Entry build() {
      return new Entry(object, cleanup, shared, generated, gate, rule);
    }
  }
}
