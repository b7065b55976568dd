package dev.hygiene.fabric8.internal.write;

import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The steps from one version of an object to the next that were our own recent writes. */
final class OwnWrites {
  private static final int REMEMBERED = 10_000;

  /** Their fingerprints, in a ring. A cache would take as much heap for a step as for a receipt. */
  private final AtomicLongArray steps = new AtomicLongArray(REMEMBERED);

  private final AtomicLong count = new AtomicLong();

  /**
   * Notes the reply to a patch.
   *
   * @param before null if the patch created the object
   */
  void add(Patch patch, List<Difference> meant, @Nullable Copy before, Copy reply) {
    // An unguarded patch that changed nothing is answered with whatever a rival has just written.
    if (before == null
        || patch.guarded()
        || meant.stream()
            .map(Difference::path)
            .anyMatch(
                path ->
                    !Objects.equals(
                        path.valueIn(before.content(false)), path.valueIn(reply.content(false))))) {
      steps.set(Math.floorMod(count.getAndIncrement(), REMEMBERED), step(before, reply));
    }
  }

  boolean contains(@Nullable Copy before, Copy after) {
    long step = step(before, after);
    return IntStream.range(0, (int) Math.min(count.get(), REMEMBERED))
        .anyMatch(i -> steps.get(i) == step);
  }

  private static long step(@Nullable Copy before, Copy after) {
    return Fingerprint.ofTree(
            List.of(
                after.uid(),
                before == null ? "" : before.resourceVersion(),
                after.resourceVersion()))
        .high();
  }
}
