package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.drift.Change;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.plan.DesiredStatus;
import dev.hygiene.core.internal.plan.Plan;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.live.Call;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Warns once about a field whose desired value changes on every pass, such as a timestamp. */
final class UnstableFieldDetector {
  /** A field that changes on this many passes in a row is unlikely to be edited by a person. */
  private static final int PASSES = 5;

  private static final int MAX_OBJECTS = 10_000;
  private static final int MAX_FIELDS = 100;

  private record Key(Fingerprint object, String part) {}

  /**
   * For each field, the number of consecutive passes that have changed it.
   *
   * @param generation the object's generation if the fields are in its status; otherwise 0
   */
  private record Streak(long generation, Map<FieldPath, Integer> passes) {}

  private final Listeners listeners;
  private final Cache<Key, Streak> streaks =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();

  UnstableFieldDetector(Listeners listeners) {
    this.listeners = listeners;
  }

  void unchanged(Fingerprint object, String part) {
    if (streaks.estimatedSize() > 0) {
      streaks.invalidate(new Key(object, part));
    }
  }

  void written(Call<?> call, ObjectCopy<?> reply, Plan plan) {
    Key key = new Key(call.key(), call.intent().part());
    // A status is expected to change when the user edits the spec, so a new generation resets the
    // count.
    long generation = call.intent() instanceof DesiredStatus ? reply.generation() : 0;
    Streak last = streaks.getIfPresent(key);
    Map<FieldPath, Integer> before =
        last == null || last.generation() != generation ? Map.of() : last.passes();
    Map<FieldPath, Integer> now = new LinkedHashMap<>();

    for (Plan.Reason reason : plan.reasons()) {
      Change change = reason.change();
      if (change.kind().altersValue()
          && !reason.isRepair()
          && now.size() < MAX_FIELDS
          && !reason.difference().path().name().equals(RestartFormat.INPUTS)) {
        now.put(change.path(), before.getOrDefault(change.path(), 0) + 1);
      }
    }
    streaks
        .asMap()
        .compute(key, (unused, old) -> now.isEmpty() ? null : new Streak(generation, now));
    List<FieldPath> unstable =
        now.entrySet().stream()
            .filter(field -> field.getValue() == PASSES)
            .map(Map.Entry::getKey)
            .toList();
    if (!unstable.isEmpty()) {
      listeners.warnOnce(
          reply.object(),
          call.ref().toString(),
          "desired never settles: %s has changed at each of the last %d passes. Leave timestamps out. Give a value that is made only once to leaveToOthers, and a list in no fixed order to ignoreOrder."
              .formatted(Text.list(unstable, ", "), PASSES));
    }
  }
}
