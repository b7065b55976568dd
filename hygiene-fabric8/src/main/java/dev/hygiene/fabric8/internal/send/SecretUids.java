package dev.hygiene.fabric8.internal.send;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.stored.RestartInputs;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.internal.hash.SecretKeys;
import dev.hygiene.fabric8.internal.server.Permission;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Optional;

/**
 * Finds the uids of the Secrets in a restart hash. A Secret's digest is keyed with its uid, so that
 * nobody can check a guessed password against it, but a Secret that the operator has built itself
 * has no uid yet. Safe across threads.
 */
final class SecretUids {
  private static final int MAX_SECRETS = 100_000;

  private final Wiring wiring;

  /** The uid is empty for a Secret that was missing or could not be read. */
  private final Cache<Fingerprint, String> uids =
      Caffeine.newBuilder().maximumSize(MAX_SECRETS).executor(Runnable::run).build();

  SecretUids(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Records the uid of a Secret that has just been applied, which saves a read. */
  void applied(Fingerprint key, HasMetadata secret) {
    String uid = secret.getMetadata().getUid();
    if (uid != null && !uid.equals(uids.getIfPresent(key))) {
      uids.put(key, uid);
      SecretKeys.remember(uid);
    }
  }

  /**
   * The inputs of a workload, with each Secret's uid.
   *
   * @param mayAsk whether a Secret whose uid is not known may be read from the server
   */
  RestartInputs keyed(
      RestartInputs inputs, HasMetadata workload, String namespace, boolean mayAsk) {
    return inputs.keyedBy(
        source -> {
          // A bare pod's hash must equal the one that RestartHash.decide computes, and that has no
          // client to look up a uid.
          if (workload.getKind().equals("Pod")) {
            return warnUnkeyed(
                source, workload, "a bare pod's hash must be given it as it is stored");
          }
          ObjectRef ref = source.ref(namespace);
          return mayAsk
              ? uids.get(ref.key(), unused -> read(ref, source, workload))
              : requireNonNullElse(uids.getIfPresent(ref.key()), "");
        });
  }

  private String read(ObjectRef ref, Source source, HasMetadata workload) {
    String uid =
        Permission.orElse(
            () -> Optional.ofNullable(wiring.server().get(ref)).map(Copy::uid).orElse(""),
            () -> warnUnkeyed(source, workload, "the operator may not read it"));
    SecretKeys.remember(uid);
    return uid;
  }

  private String warnUnkeyed(Source source, HasMetadata workload, String why) {
    wiring
        .listeners()
        .warnOnce(
            workload,
            "",
            "the digest of %s has no key, since %s. Pass the stored Secret to the restart hash, or give that a key."
                .formatted(source, why));
    return "";
  }
}
