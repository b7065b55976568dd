package dev.hygiene.core.internal.plan;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;

/** A bounded store of what is remembered, by {@link ObjectRef#key}. Safe across threads. */
public final class Memories {
  private final Cache<Fingerprint, Memory> memories;
  private final boolean keepsAny;

  /** A store for at most so many objects. */
  public Memories(long bound) {
    this.keepsAny = bound > 0;
    this.memories = Caffeine.newBuilder().maximumSize(bound).executor(Runnable::run).build();
  }

  /** What is remembered of the object. */
  public Memory get(Fingerprint object) {
    return requireNonNullElse(memories.getIfPresent(object), Memory.NONE);
  }

  /** Records what the server has just said. The caller holds the object's lock. */
  public void put(Fingerprint object, Memory memory) {
    if (keepsAny) {
      memories.put(object, memory);
    }
  }

  /** Records what a cached copy showed, unless another thread has learned something meanwhile. */
  @SuppressWarnings("ReferenceEquality") // It spares most passes the comparison.
  public void offer(Fingerprint object, Memory before, Memory after) {
    if (keepsAny && after != before && (before == Memory.NONE || !after.equals(before))) {
      memories.asMap().merge(object, after, (now, unused) -> now.equals(before) ? after : now);
    }
  }

  /** Drops what is remembered of the object. */
  public void forget(Fingerprint object) {
    memories.invalidate(object);
  }
}
