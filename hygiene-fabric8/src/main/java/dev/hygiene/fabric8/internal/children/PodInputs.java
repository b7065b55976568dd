package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.hash.InputReader;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The stored ConfigMaps and Secrets that the workloads of one pass read. Each is fetched once in a
 * pass, however many workloads read it. Its digests are handed on to the set's next pass, and
 * reused while its uid and resourceVersion are the same.
 *
 * <p>For example, one pass digests version 7 of a ConfigMap, and idle passes only compare that
 * version with the informer's. Then the informer shows version 8, which is digested and makes a
 * roll due. An informer may lag, so before the roll {@link #isOutdated} asks the server. If that
 * has version 9, {@link #reload} digests it, and the pods roll once and not twice.
 */
final class PodInputs {
  /** The digests of one version of a ConfigMap or Secret. */
  record Digested(String uid, String resourceVersion, DataDigests data) {
    boolean isOf(HasMetadata object) {
      return uid.equals(object.getMetadata().getUid())
          && resourceVersion.equals(object.getMetadata().getResourceVersion());
    }
  }

  private final ChildrenRequest request;
  private final Map<ObjectRef, Optional<Digested>> lastPass;

  /** The inputs that this pass has fetched; empty for one that does not exist. */
  private final Map<ObjectRef, Optional<Digested>> fetched = new HashMap<>();

  /** The results for the listed ConfigMaps and Secrets that this pass has applied. */
  private final Map<ObjectRef, ApplyResult<HasMetadata>> applied = new HashMap<>();

  /**
   * The inputs that came from an informer in this pass, and have not been checked against the
   * server.
   */
  private final Set<ObjectRef> unconfirmed = new HashSet<>();

  PodInputs(ChildrenRequest request) {
    this.request = request;
    this.lastPass = request.set().inputs;
    request.set().inputs = fetched;
  }

  /** The digests of an input; null if it does not exist. */
  @Nullable DataDigests get(ObjectRef input) {
    return fetched.computeIfAbsent(input, this::fetch).map(Digested::data).orElse(null);
  }

  boolean wasRead(ObjectRef input) {
    return fetched.containsKey(input);
  }

  boolean isMissing(ObjectRef input) {
    return Optional.empty().equals(fetched.get(input));
  }

  /** Notes a listed child that this pass has applied. */
  void applied(ObjectRef child, ApplyResult<HasMetadata> result) {
    applied.put(child, result);
    forget(child);
  }

  /** As {@link #applied}, where an unchanged child is a copy from the caller's own cache. */
  void appliedFromCache(ObjectRef child, ApplyResult<HasMetadata> result) {
    applied(child, result);
    if (result.outcome() == Outcome.UNCHANGED) {
      unconfirmed.add(child);
    }
  }

  /** Has the next {@link #get} fetch the input again. */
  void forget(ObjectRef input) {
    fetched.remove(input);
    unconfirmed.remove(input);
  }

  /** Notes a child that this pass has deleted. */
  void deleted(ObjectRef child) {
    unconfirmed.remove(child);
    fetched.put(child, Optional.empty());
  }

  /**
   * Whether the server has another version of an input than the informer has shown. Each input is
   * checked once in a pass.
   */
  boolean isOutdated(ObjectRef input) {
    if (!wasRead(input) || !unconfirmed.remove(input)) {
      return false;
    }
    ObjectCopy<HasMetadata> now = request.wiring().server().get(input);
    Digested used = fetched.getOrDefault(input, Optional.empty()).orElse(null);
    return used == null ? now != null : now == null || !used.isOf(now.object());
  }

  /** Replaces an outdated input by what the server has. */
  void reload(ObjectRef input) {
    fetched.put(input, find(input, Lookup.Need.FRESH).map(this::digest));
  }

  private Optional<Digested> fetch(ObjectRef input) {
    ApplyResult<HasMetadata> result = applied.get(input);
    // The reply to a write is complete and current. In a preview, no other copy has the new data.
    if (result != null
        && (result.outcome() != Outcome.UNCHANGED || request.wiring().server().isDryRun())) {
      return Optional.of(digest(result.resource()));
    }
    if (request.wiring().live().isCached(input)) {
      unconfirmed.add(input);
    }
    Optional<Digested> last = lastPass.getOrDefault(input, Optional.empty());
    if (result == null && last.isEmpty()) {
      return find(input, Lookup.Need.WHOLE).map(this::digest);
    }
    Optional<HasMetadata> newest =
        result == null ? find(input, Lookup.Need.NEWEST) : Optional.of(result.resource());
    if (last.isPresent() && newest.isPresent() && last.get().isOf(newest.get())) {
      return last;
    }
    // An informer may have stripped the data from its copy, so digest only a copy known to be
    // whole.
    return newest
        .flatMap(copy -> request.writer().latest(copy, Lookup.Need.WHOLE))
        .map(this::digest);
  }

  private Optional<HasMetadata> find(ObjectRef input, Lookup.Need need) {
    HasMetadata named = input.kind().equals("Secret") ? new Secret() : new ConfigMap();
    named.setMetadata(new ObjectMeta());
    named.getMetadata().setNamespace(input.namespace());
    named.getMetadata().setName(input.name());
    return request.writer().find(named, need);
  }

  private Digested digest(HasMetadata stored) {
    ObjectCopy<HasMetadata> copy = request.copyOf(stored);
    return new Digested(
        copy.uid(), copy.resourceVersion(), requireNonNull(InputReader.digestsOf(stored)));
  }
}
