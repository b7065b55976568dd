package dev.hygiene.check.diagnose;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Content;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The latest version of every object, and the history of each that has changed. Thread-safe. */
final class Observations {
  static final int MAX_OBJECTS = 100_000;
  static final int MAX_MEGABYTES = 200;

  /** In fields. Beyond it, the histories that change least often are forgotten. */
  private static final int MAX_HISTORY = 50_000;

  private final int maxObjects;
  private final Map<ObjectRef, Packed> latest = new HashMap<>();
  private final FightDetector detector = new FightDetector(InstantSource.system());
  private final Cache<ObjectRef, ObjectHistory> histories =
      Caffeine.newBuilder()
          .maximumWeight(MAX_HISTORY)
          .weigher((ObjectRef ref, ObjectHistory history) -> history.weight())
          .executor(Runnable::run)
          .build();
  private long bytes;
  private long changes;

  Observations(int maxObjects) {
    this.maxObjects = maxObjects;
  }

  /** Takes an object from a list or a watch, and returns its name. */
  ObjectRef stored(ApiKind kind, Map<String, Object> object) {
    // The items of a list may lack these two fields, which those of a watch always have.
    object.keySet().removeAll(Content.TYPE_FIELDS);
    ObjectRef ref = nameOf(kind, object);
    store(ref, new Packed(object));
    return ref;
  }

  private synchronized void store(ObjectRef ref, Packed now) {
    Packed earlier = latest.put(ref, now);
    bytes += now.size() - (earlier == null ? 0 : earlier.size());
    if (latest.size() > maxObjects || bytes > MAX_MEGABYTES * 1_000_000L) {
      throw new IllegalStateException(
          ("There are more than %,d objects, or they take more than %d MB when compressed."
                  + " Choose a namespace with -n, or kinds with --kind.")
              .formatted(maxObjects, MAX_MEGABYTES));
    }
    if (earlier != null) {
      // A new list also brings the versions that were already seen.
      var write = new Write(ref, earlier.unpack(), now.unpack());
      if (write.changes("resourceVersion")) {
        update(ref, history -> history.add(write, detector));
      }
    } else if (histories.getIfPresent(ref) != null) {
      update(ref, history -> history.created(now.unpack()));
    }
  }

  synchronized void deleted(ApiKind kind, Map<String, Object> object) {
    remove(nameOf(kind, object));
  }

  /** Takes the objects that a new list lacks as deleted. */
  synchronized void keepOnly(ApiKind kind, Set<ObjectRef> present) {
    latest.keySet().stream()
        .filter(ref -> ref.apiKind().equals(kind) && !present.contains(ref))
        .toList()
        .forEach(this::remove);
  }

  private void remove(ObjectRef ref) {
    Packed last = latest.remove(ref);
    if (last != null) {
      bytes -= last.size();
      update(ref, history -> history.deleted = last);
    }
  }

  private void update(ObjectRef ref, Consumer<ObjectHistory> change) {
    changes++;
    ObjectHistory history = histories.get(ref, ObjectHistory::new);
    change.accept(history);
    // The cache weighs a value only when it is put.
    histories.put(ref, history);
  }

  synchronized int objects() {
    return latest.size();
  }

  synchronized long changes() {
    return changes;
  }

  synchronized boolean hasAny(ApiKind kind) {
    return latest.keySet().stream().map(ObjectRef::apiKind).anyMatch(kind::equals);
  }

  /** The latest version of each object, as of now. */
  synchronized Map<ObjectRef, Packed> snapshot() {
    return new HashMap<>(latest);
  }

  synchronized List<Finding> findings() {
    return new Findings(histories.asMap().values()).all();
  }

  private static ObjectRef nameOf(ApiKind kind, Map<String, Object> object) {
    return kind.named(Metadata.text(object, "namespace"), Metadata.text(object, "name"));
  }
}
