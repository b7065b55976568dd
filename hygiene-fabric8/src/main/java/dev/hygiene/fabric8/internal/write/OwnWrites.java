package dev.hygiene.fabric8.internal.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Patch;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps from one version of an object to the next that were our own recent writes. */
final class OwnWrites {
  private static final int REMEMBERED = 10_000;

  private record Step(String uid, String from, String to) {
    static Step of(@Nullable Copy before, Copy after) {
      return new Step(
          after.uid(), before == null ? "" : before.resourceVersion(), after.resourceVersion());
    }
  }

  private final Cache<Step, Boolean> steps =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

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
      steps.put(Step.of(before, reply), true);
    }
  }

  boolean contains(@Nullable Copy before, Copy after) {
    return steps.getIfPresent(Step.of(before, after)) != null;
  }
}
