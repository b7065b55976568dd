package dev.hygiene.fabric8.internal.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.error.UndeclaredFieldException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Remembers fields that a schema lacks, so that they are tried again now and then, not on every
 * reconcile.
 */
final class Undeclared {
  private static final Duration FIRST_WAIT = Duration.ofSeconds(30);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final int MAX_OBJECTS = 10_000;

  /**
   * What the server last refused.
   *
   * @param intent the meaning of the intent that held the fields
   */
  record Refused(Fingerprint intent, List<FieldPath> paths, Duration pause, Instant due) {}

  private final Context context;
  private final Cache<Fingerprint, Refused> refused =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();

  Undeclared(Context context) {
    this.context = context;
  }

  /** The last refusal for the object or its status, unless it is time to try again. */
  @Nullable Refused current(HasMetadata object, Fingerprint key) {
    Refused last = refused.getIfPresent(key);
    Instant now = context.settings.clock().instant();
    if (last == null || !last.due().isAfter(now)) {
      return null;
    }
    // A queue may keep only the latest request for an object, so every reconcile renews it.
    context.settings.requeue(object, Duration.between(now, last.due()));
    return last;
  }

  /** Notes a refusal, reports it if it is news, and asks for the next try. */
  void note(HasMetadata object, Fingerprint key, Intent intent, UndeclaredFieldException problem) {
    Refused last = refused.getIfPresent(key);
    boolean known = last != null && last.paths().equals(problem.paths());
    Duration pause =
        last != null && known
            ? Collections.min(List.of(last.pause().multipliedBy(2), LONGEST_WAIT))
            : FIRST_WAIT;
    refused.put(
        key,
        new Refused(
            intent.meaning(),
            problem.paths(),
            pause,
            context.settings.clock().instant().plus(pause)));
    if (!known) {
      context.audience.tell(listener -> listener.undeclared(object, problem));
    }
    context.settings.requeue(object, pause);
  }

  void forget(Fingerprint key) {
    refused.invalidate(key);
  }

  /**
   * Finds the fields of a body that the server did not keep, naming every item of a list at once.
   */
  static void collect(Path path, @Nullable Object sent, @Nullable Object kept, Set<Path> missing) {
    for (var field : Trees.map(sent).entrySet()) {
      if (field.getValue() != null && !Trees.map(kept).containsKey(field.getKey())) {
        missing.add(path.field(field.getKey()));
      } else {
        collect(
            path.field(field.getKey()),
            field.getValue(),
            Trees.map(kept).get(field.getKey()),
            missing);
      }
    }
    for (int i = 0; i < Math.min(Trees.list(sent).size(), Trees.list(kept).size()); i++) {
      collect(
          path.child(new Step.Any()), Trees.list(sent).get(i), Trees.list(kept).get(i), missing);
    }
  }

  /** Removes what {@link #collect} found, in place. */
  static void remove(@Nullable Object tree, List<Step> steps) {
    List<Step> rest = steps.subList(1, steps.size());
    if (!(steps.get(0) instanceof Step.Field field)) {
      Trees.list(tree).forEach(item -> remove(item, rest));
    } else if (rest.isEmpty()) {
      Trees.map(tree).remove(field.name());
    } else {
      remove(Trees.map(tree).get(field.name()), rest);
    }
  }
}
