package dev.hygiene.fabric8.internal.server;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.restart.RestartDecision;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Records what an operator in a preview would do, according to its latest calls. Safe across
 * threads.
 */
public final class PreviewLog {
  private static final int MAX_OBJECTS = 100_000;
  private static final int MAX_REQUESTS = 1000;

  /**
   * What one call would do.
   *
   * @param refusal why it would fail; null if it would not
   */
  public record Line(
      boolean creates,
      boolean deletes,
      List<Change> changes,
      RestartDecision restart,
      @Nullable String refusal) {}

  private final Cache<ObjectRef, Map<String, Line>> objects =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();
  private final Cache<String, Boolean> requests =
      Caffeine.newBuilder().maximumSize(MAX_REQUESTS).executor(Runnable::run).build();

  /** Records a call, replacing the previous one about the same part of the object. */
  public void put(ObjectRef object, String part, Line line) {
    requireNonNull(objects.get(object, unused -> new ConcurrentSkipListMap<>())).put(part, line);
  }

  public void forget(ObjectRef object) {
    objects.invalidate(object);
  }

  /** Records a write that the operator has made outside the library. */
  public void addRequest(String request) {
    requests.put(request, true);
  }

  /** The latest lines of each object. */
  public Map<ObjectRef, List<Line>> objects() {
    Map<ObjectRef, List<Line>> lines = new HashMap<>();
    objects.asMap().forEach((object, parts) -> lines.put(object, List.copyOf(parts.values())));
    return lines;
  }

  /** The writes that {@link DryRunInterceptor} has seen, sorted. */
  public List<String> requests() {
    return requests.asMap().keySet().stream().sorted().toList();
  }
}
