package dev.hygiene.core.internal.restart;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.ArrayList;
import java.util.Comparator;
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
public final class ConfigWrites {
  private static final int MAX_OBJECTS = 100_000;
  private static final int MAX_WRITES_EACH = 16;
  private static final int MAX_KEYS = 100_000;

  private final AtomicLong count = new AtomicLong();
  private final Cache<Fingerprint, List<ConfigWrite>> writes =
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
    put(object, number, ConfigWrite.of(number, object.kind(), live, differences));
  }

  /** Drops the note of a write that the server has refused. */
  public void refused(ObjectRef object, long number) {
    put(object, number, null);
  }

  /** Settles the writes that are still in doubt, by what the server has just sent. */
  public void seen(ObjectRef object, Copy stored, String manager) {
    for (ConfigWrite rewrite : of(object)) {
      if (rewrite.time().isEmpty()) {
        put(object, rewrite.number(), rewrite.shownBy(object.kind(), stored, manager));
      }
    }
  }

  private void put(ObjectRef object, long number, @Nullable ConfigWrite rewrite) {
    List<ConfigWrite> list = new ArrayList<>(notesOf(object));
    list.removeIf(earlier -> earlier.number() == number);
    digests.asMap().compute(number, (unused, old) -> rewrite == null ? null : rewrite.before());
    if (rewrite != null) {
      list.add(rewrite.remembering(null));
      list.sort(Comparator.comparingLong(ConfigWrite::number));
    }
    if (list.size() > MAX_WRITES_EACH) {
      // The oldest that stays now stands for both, so what it changed is no longer known.
      digests.invalidateAll(List.of(list.remove(0).number(), list.get(0).number()));
    }
    writes
        .asMap()
        .compute(object.key(), (unused, old) -> list.isEmpty() ? null : List.copyOf(list));
  }

  /** The writes to the inputs, if any, of a workload in this namespace. */
  public InputHistory historyOf(@Nullable RestartInputs inputs, String namespace) {
    long latest = count.get();
    if (inputs == null) {
      return new InputHistory(latest, Map.of(), null);
    }
    Map<String, List<ConfigWrite>> byInput = new HashMap<>();
    inputs.sources().forEach((name, source) -> byInput.put(name, of(source.ref(namespace))));
    return new InputHistory(latest, byInput, null);
  }

  private List<ConfigWrite> of(ObjectRef object) {
    List<ConfigWrite> all = new ArrayList<>(notesOf(object));
    all.replaceAll(
        note -> note.created() ? note : note.remembering(digests.getIfPresent(note.number())));
    return all;
  }

  /** Drops what is remembered of the object. */
  public void forget(ObjectRef object) {
    notesOf(object).forEach(note -> digests.invalidate(note.number()));
    writes.invalidate(object.key());
  }

  private List<ConfigWrite> notesOf(ObjectRef object) {
    return requireNonNullElse(writes.getIfPresent(object.key()), List.of());
  }
}
