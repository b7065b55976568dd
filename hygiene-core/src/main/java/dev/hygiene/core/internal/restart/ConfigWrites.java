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
 * Remembers this operator's writes to ConfigMaps and Secrets, so that it knows what running pods
 * may have read before them. Safe across threads.
 *
 * <p>For example, a pass changes a ConfigMap from A to B, and then applies a Deployment that has no
 * baseline yet. The server no longer has A, but the remembered write has its digest. So the first
 * baseline says A, and the pods roll.
 *
 * <p>Memory is bounded. The digests are cached apart from the writes, so that they can be evicted
 * while the write is still known. The earlier value then counts as different, which may cause a
 * needless restart but not a missed one.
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
   * Records a write that is about to be sent, replacing any earlier attempt with the same number.
   * The caller holds the object's lock.
   *
   * @param live null if the write creates the object
   */
  public void sending(
      ObjectRef object,
      long number,
      @Nullable Copy live,
      List<Difference> differences,
      String manager) {
    put(object, number, ConfigWrite.of(number, object.kind(), live, differences, manager));
  }

  /** Forgets a write that the server has refused. */
  public void refused(ObjectRef object, long number) {
    put(object, number, null);
  }

  /** Uses an object that the server has just returned to confirm or drop its unanswered writes. */
  public void seen(ObjectRef object, Copy stored, String manager) {
    for (ConfigWrite write : of(object)) {
      if (write.time().isEmpty()) {
        put(object, write.number(), write.confirmedBy(object.kind(), stored, manager));
      }
    }
  }

  private void put(ObjectRef object, long number, @Nullable ConfigWrite write) {
    List<ConfigWrite> list = new ArrayList<>(withoutDigests(object));
    list.removeIf(earlier -> earlier.number() == number);
    digests.asMap().compute(number, (unused, old) -> write == null ? null : write.before());
    if (write != null) {
      list.add(write.withBefore(null));
      list.sort(Comparator.comparingLong(ConfigWrite::number));
    }
    if (list.size() > MAX_WRITES_EACH) {
      // The second oldest write now stands for the dropped one too, so its digests are incomplete.
      digests.invalidateAll(List.of(list.remove(0).number(), list.get(0).number()));
    }
    writes
        .asMap()
        .compute(object.key(), (unused, old) -> list.isEmpty() ? null : List.copyOf(list));
  }

  /** Our writes to the ConfigMaps and Secrets among the inputs of a workload in this namespace. */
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
    List<ConfigWrite> all = new ArrayList<>(withoutDigests(object));
    all.replaceAll(
        write -> write.created() ? write : write.withBefore(digests.getIfPresent(write.number())));
    return all;
  }

  public void forget(ObjectRef object) {
    withoutDigests(object).forEach(write -> digests.invalidate(write.number()));
    writes.invalidate(object.key());
  }

  private List<ConfigWrite> withoutDigests(ObjectRef object) {
    return requireNonNullElse(writes.getIfPresent(object.key()), List.of());
  }
}
