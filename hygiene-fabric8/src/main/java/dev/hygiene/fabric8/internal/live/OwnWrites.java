package dev.hygiene.fabric8.internal.live;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Desired;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Patch;
import dev.hygiene.core.internal.tree.Fingerprint;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps from one version of an object to the next that were our own recent writes. */
public final class OwnWrites {
  private static final int REMEMBERED = 10_000;
  private static final int GROWTH = 500;

  /** Their fingerprints, in a ring. A cache would take as much heap for a step as for a receipt. */
  private long[] steps = new long[0];

  private long count;

  /** For each version that an edit of metadata or of a status has made, the version before it. */
  private final Cache<String, String> earlier =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

  /**
   * Notes the reply to one of a plan's patches. The copy before it is null if the patch created the
   * object.
   */
  public void add(
      Intent intent, Patch patch, List<Difference> meant, @Nullable Copy before, Copy reply) {
    add(patch, meant, before, reply);
    if (intent instanceof Desired desired) {
      if (desired.membership() != null && desired.target().holdsFiles()) {
        add(step(reply, reply));
      }
    } else if (before != null) {
      addEdit(patch, before, reply);
    }
  }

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
      add(step(before, reply));
    }
  }

  private synchronized void add(long step) {
    int place = Math.floorMod(count++, REMEMBERED);
    if (place == steps.length) {
      steps = Arrays.copyOf(steps, place + GROWTH);
    }
    steps[place] = step;
  }

  /** Notes an edit that has left the spec alone, unless another writer may have come between. */
  private void addEdit(Patch patch, Copy before, Copy reply) {
    if (before.version() < reply.version()
        && before.generation() == reply.generation()
        && (patch.guarded() || reply.generation() > 0)) {
      earlier.put(reply.uid() + reply.resourceVersion(), before.resourceVersion());
    }
  }

  /** Whether nothing but such edits lies between two versions of an object. */
  public boolean onlyEditsBetween(Copy before, Copy after) {
    return Stream.iterate(
            after.resourceVersion(),
            Objects::nonNull,
            version -> earlier.getIfPresent(after.uid() + version))
        .anyMatch(before.resourceVersion()::equals);
  }

  /**
   * Whether this version of a ConfigMap or Secret was written by applyChildren, and not by a plain
   * apply.
   */
  public boolean isListed(Copy version) {
    return contains(step(version, version));
  }

  boolean contains(@Nullable Copy before, Copy after) {
    return contains(step(before, after));
  }

  private synchronized boolean contains(long step) {
    return Arrays.stream(steps, 0, (int) Math.min(count, REMEMBERED)).anyMatch(own -> own == step);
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
