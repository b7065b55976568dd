package dev.hygiene.core.internal.rollout;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.format.RestartInputs;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Remembers this operator's writes to ConfigMaps and Secrets, so that it knows what pods may have
 * read before them. When room runs out it forgets what a write changed before it forgets that there
 * was one, so the price is a needless restart and not a missed one. Safe across threads.
 */
public final class Rewrites {
  private static final int MAX_OBJECTS = 100_000;
  private static final int MAX_WRITES_EACH = 16;
  private static final int MAX_KEYS = 100_000;

  private final AtomicLong count = new AtomicLong();
  private final Cache<Fingerprint, List<Rewrite>> writes =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();
  private final Cache<Long, Map<String, Object>> digests =
      Caffeine.newBuilder()
          .maximumWeight(MAX_KEYS)
          .weigher((Long number, Map<String, Object> keys) -> keys.size() + 1)
          .executor(Runnable::run)
          .build();

  /** The number for a new write. */
  public long next() {
    return count.incrementAndGet();
  }

  /**
   * Notes a write that is about to be sent, in place of an earlier attempt of its number. The
   * caller holds the object's lock.
   *
   * @param live null if the write creates the object
   */
  public void sending(
      ObjectRef object, long number, @Nullable Copy live, List<Difference> differences) {
    Rewrite rewrite = Rewrite.of(number, object.kind(), live, differences);
    if (rewrite != null) {
      put(object, rewrite);
    }
  }

  /** Notes the time that the server's reply gives a write. */
  public void answered(ObjectRef object, long number, Copy reply, String manager) {
    notesOf(object).stream()
        .filter(note -> note.number() == number)
        .forEach(note -> put(object, note.answeredBy(reply, manager)));
  }

  private void put(ObjectRef object, Rewrite rewrite) {
    List<Rewrite> list = new ArrayList<>(notesOf(object));
    list.removeIf(earlier -> earlier.number() == rewrite.number());
    list.add(rewrite.remembering(null));
    if (rewrite.before() != null) {
      digests.put(rewrite.number(), rewrite.before());
    }
    if (list.size() > MAX_WRITES_EACH) {
      // The oldest that stays now stands for both, so what it changed is no longer known.
      digests.invalidateAll(List.of(list.remove(0).number(), list.get(0).number()));
    }
    writes.put(object.key(), List.copyOf(list));
  }

  /** The writes to the inputs, if any, of a workload in this namespace. */
  public InputHistory historyOf(@Nullable RestartInputs inputs, String namespace) {
    Map<String, List<Rewrite>> byInput = new HashMap<>();
    long latest = count.get();
    if (inputs != null) {
      inputs.sources().forEach((name, source) -> byInput.put(name, of(source.ref(namespace))));
    }
    return new InputHistory(latest, byInput, null);
  }

  private List<Rewrite> of(ObjectRef object) {
    return notesOf(object).stream()
        .map(note -> note.remembering(digests.getIfPresent(note.number())))
        .toList();
  }

  /** Drops what is remembered of the object. */
  public void forget(ObjectRef object) {
    notesOf(object).forEach(note -> digests.invalidate(note.number()));
    writes.invalidate(object.key());
  }

  private List<Rewrite> notesOf(ObjectRef object) {
    return requireNonNullElse(writes.getIfPresent(object.key()), List.of());
  }
}
