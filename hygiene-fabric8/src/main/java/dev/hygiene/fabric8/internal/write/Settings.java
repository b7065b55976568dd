package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.fabric8.internal.preview.Ledger;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the author chose.
 *
 * @param options the part that the planner needs
 * @param ledger null unless the operator only observes
 * @param requeue null if the operator has no way to come back to an object later
 */
public record Settings(
    Options options,
    List<LeftPath> leftToOthers,
    boolean force,
    int maxReceipts,
    List<HygieneListener> listeners,
    @Nullable BiConsumer<HasMetadata, Duration> requeue,
    InstantSource clock,
    @Nullable Ledger ledger) {

  /** A path that is left to others, in the objects that a predicate chooses. */
  public record LeftPath(Predicate<HasMetadata> objects, Path path) {}

  boolean observeOnly() {
    return ledger != null;
  }

  List<Path> leftToOthers(HasMetadata object) {
    return leftToOthers.isEmpty()
        ? List.of()
        : leftToOthers.stream()
            .filter(left -> left.objects().test(object))
            .map(LeftPath::path)
            .toList();
  }

  void requeue(HasMetadata object, Duration delay) {
    if (requeue != null) {
      requeue.accept(object, delay);
    }
  }
}
