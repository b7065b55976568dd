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

/**
 * Remembers our recent writes, so that their watch events need not trigger a reconcile.
 *
 * <p>A write is recorded as a step: the object's uid with its resourceVersions before and after.
 * For example, our patch takes a ConfigMap from version 6 to 9, so the event from 6 to 9 is ours.
 * If another writer made version 7 in between, the events are from 6 to 7 and from 7 to 9. Neither
 * matches, so the other writer's change is not missed.
 */
public final class OwnWrites {
  private static final int REMEMBERED = 10_000;
  private static final int GROWTH = 500;

  /**
   * A ring buffer of the steps' fingerprints. A cache entry for a step would take as much heap as a
   * receipt.
   */
  private long[] steps = new long[0];

  private long count;

  /** For each version that our edit of metadata or status produced, the version before it. */
  private final Cache<String, String> previousVersions =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

  /**
   * Records the reply to one of a plan's patches.
   *
   * @param before null if the patch created the object
   */
  public void add(
      Intent intent, Patch patch, List<Difference> intended, @Nullable Copy before, Copy reply) {
    add(patch, intended, before, reply);
    if (intent instanceof Desired desired) {
      if (desired.membership() != null && desired.target().holdsFiles()) {
        add(step(reply, reply));
      }
    } else if (before != null) {
      addEdit(patch, before, reply);
    }
  }

  /**
   * Records the step that a patch made, unless the reply may show only another writer's change.
   *
   * @param before null if the patch created the object
   */
  void add(Patch patch, List<Difference> intended, @Nullable Copy before, Copy reply) {
    // If a patch without a resourceVersion changes nothing, the server replies with whatever
    // another writer has just stored. So such a step counts only if a field that we meant to change
    // did.
    if (before == null
        || patch.guarded()
        || intended.stream()
            .map(Difference::path)
            .anyMatch(
                path ->
                    !Objects.equals(
                        path.valueIn(before.content(false)), path.valueIn(reply.content(false))))) {
      add(step(before, reply));
    }
  }

  private synchronized void add(long step) {
    int index = Math.floorMod(count++, REMEMBERED);
    if (index == steps.length) {
      steps = Arrays.copyOf(steps, index + GROWTH);
    }
    steps[index] = step;
  }

  /**
   * Records an edit that left the spec unchanged. If the patch named no resourceVersion, another
   * writer may have come in between, and only a kind with a generation shows that the spec is the
   * same.
   */
  private void addEdit(Patch patch, Copy before, Copy reply) {
    if (before.version() < reply.version()
        && before.generation() == reply.generation()
        && (patch.guarded() || reply.generation() > 0)) {
      previousVersions.put(reply.uid() + reply.resourceVersion(), before.resourceVersion());
    }
  }

  /**
   * Whether two copies are of the same version, or differ only by our own edits of metadata or
   * status.
   */
  public boolean onlyEditsBetween(Copy before, Copy after) {
    return Stream.iterate(
            after.resourceVersion(),
            Objects::nonNull,
            version -> previousVersions.getIfPresent(after.uid() + version))
        .anyMatch(before.resourceVersion()::equals);
  }

  /**
   * Whether this version of a ConfigMap or Secret was written by applyChildren, and not by a plain
   * apply.
   */
  public boolean isListed(Copy version) {
    return contains(step(version, version));
  }

  /**
   * Records that this version of a ConfigMap or Secret was written as a dependent of this owner.
   * That pass sees to the rolls of the owner's workloads, so the event need not wake the owner.
   */
  public void addWriter(String ownerUid, Copy version) {
    add(writer(ownerUid, version));
  }

  /** Whether {@link #addWriter} has recorded this owner for this version. */
  public boolean isWriter(String ownerUid, Copy version) {
    return contains(writer(ownerUid, version));
  }

  private static long writer(String ownerUid, Copy version) {
    return step(version, version) ^ Fingerprint.ofText(ownerUid).high();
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
