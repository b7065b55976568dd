package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;

/** A bounded cache of each object's {@link Memory}, by {@link ObjectRef#key}. Thread-safe. */
public final class Memories {
  private final Cache<Fingerprint, Memory> memories;
  private final boolean keepsAny;

  /** A cache for at most this many objects. With 0 it keeps nothing. */
  public Memories(long bound) {
    this.keepsAny = bound > 0;
    this.memories = Caffeine.newBuilder().maximumSize(bound).executor(Runnable::run).build();
  }

  /** The object's memory, or {@link Memory#NONE}. */
  public Memory get(Fingerprint object) {
    return requireNonNullElse(memories.getIfPresent(object), Memory.NONE);
  }

  /** Stores a memory unconditionally. The caller holds the object's lock. */
  public void put(Fingerprint object, Memory memory) {
    if (keepsAny) {
      memories.put(object, memory);
    }
  }

  /**
   * Replaces {@code before} with {@code after}, unless another thread has stored something else in
   * the meantime. It needs no lock.
   */
  @SuppressWarnings("ReferenceEquality") // It spares most passes the comparison.
  public void offer(Fingerprint object, Memory before, Memory after) {
    if (keepsAny && after != before && (before == Memory.NONE || !after.equals(before))) {
      memories.asMap().merge(object, after, (now, unused) -> now.equals(before) ? after : now);
    }
  }

  public void forget(Fingerprint object) {
    memories.invalidate(object);
  }
}
