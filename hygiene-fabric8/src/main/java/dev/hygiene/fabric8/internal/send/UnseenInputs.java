package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;

/**
 * Checks whether a ConfigMap or Secret that pods require, and that the restart hash was not given,
 * is really missing. The caller's informer may filter it out, and then a roll that waited for it
 * would wait for ever. Safe across threads.
 */
final class UnseenInputs {
  private static final Duration ANSWER_TTL = Duration.ofMinutes(1);
  private static final int MAX_OBJECTS = 100_000;

  private record Answer(boolean exists, Instant time) {}

  private final Wiring wiring;
  private final Cache<Fingerprint, Answer> answers =
      Caffeine.newBuilder().maximumSize(MAX_OBJECTS).executor(Runnable::run).build();

  UnseenInputs(Wiring wiring) {
    this.wiring = wiring;
  }

  /**
   * The inputs of a workload in this namespace, with only those objects marked as missing that the
   * server does not have.
   *
   * @param mayAsk false to send no request, and use only earlier answers
   */
  RestartInputs checked(
      RestartInputs inputs, HasMetadata workload, String namespace, boolean mayAsk) {
    return inputs.notWaitingFor(
        name -> {
          if (inputs.names().contains(name)) {
            return false;
          }
          String[] parts = name.split("/", 2);
          ObjectRef ref = new ObjectRef("v1", parts[0], namespace, parts[1]);
          Instant now = wiring.settings().clock().instant();
          Answer answer = answers.getIfPresent(ref.key());
          if (mayAsk && (answer == null || !now.isBefore(answer.time().plus(ANSWER_TTL)))) {
            answer = new Answer(exists(ref, workload), now);
            answers.put(ref.key(), answer);
          }
          return answer != null && answer.exists();
        });
  }

  /** An object that the operator may not read is assumed to exist. */
  private boolean exists(ObjectRef ref, HasMetadata workload) {
    if (Permission.orElse(() -> wiring.server().metadata().get(ref) == null, () -> false)) {
      return false;
    }
    wiring
        .listeners()
        .warnOnce(
            workload,
            "",
            "pods require %s, and the restart hash was given none, so its changes roll nothing. Watch it and pass it, or name it in leaveOut."
                .formatted(ref));
    return true;
  }
}
