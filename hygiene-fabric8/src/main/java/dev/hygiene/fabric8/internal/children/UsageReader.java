package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.Needs;
import dev.hygiene.core.internal.children.Usage;
import dev.hygiene.core.internal.plan.Lookup;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.fabric8.ApplyResult;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the workloads, pods and service accounts that may need an unlisted child, and builds the
 * {@link Usage} for pruning.
 */
final class UsageReader {
  private final ChildrenRequest request;
  private final Map<ObjectRef, ApplyResult<HasMetadata>> results;
  private final Map<ObjectRef, Optional<ObjectCopy<HasMetadata>>> stored = new HashMap<>();
  private final Set<ObjectRef> unreadable = new HashSet<>();
  private Lookup.Need need = Lookup.Need.WHOLE;

  UsageReader(ChildrenRequest request, Map<ObjectRef, ApplyResult<HasMetadata>> results) {
    this.request = request;
    this.results = results;
  }

  /**
   * From now on, reads from the server and not from informers, whose copy may still have the status
   * of an earlier, finished roll.
   */
  void distrustCaches() {
    if (need != Lookup.Need.FRESH) {
      need = Lookup.Need.FRESH;
      stored.keySet().removeIf(request.wiring().live()::isCached);
    }
  }

  /** The needs of the listed children, and of all other objects that the owner is known to have. */
  Usage usage() {
    Usage usage = new Usage();
    Map<Fingerprint, ObjectRef> others = new HashMap<>(request.known().otherOwned);
    request.known().members.forEach((key, member) -> others.put(key, member.ref()));
    for (Child child : request.listed()) {
      others.remove(child.key());
      if (child.inputs() != null || Needs.isAccount(child.ref().apiKind())) {
        usage.add(child.ref(), child.desired().tree(), copyOf(child.ref()));
      }
    }
    for (ObjectRef other : others.values()) {
      if (Needs.mayHaveNeeds(other.apiKind())) {
        usage.add(other, null, copyOf(other));
      }
    }
    unreadable.forEach(usage::addUnreadable);
    return usage;
  }

  private @Nullable ObjectCopy<HasMetadata> copyOf(ObjectRef user) {
    return stored.computeIfAbsent(user, ref -> read(ref).map(request::copyOf)).orElse(null);
  }

  private Optional<HasMetadata> read(ObjectRef user) {
    ApplyResult<HasMetadata> result = results.get(user);
    Outcome outcome = result == null ? Outcome.GONE : result.outcome();
    try {
      if (result != null && (outcome == Outcome.CREATED || outcome == Outcome.UPDATED)) {
        return Optional.of(result.resource());
      }
      if (result != null && outcome == Outcome.UNCHANGED && result.reason().isEmpty()) {
        return request
            .writer()
            .latest(
                result.resource(),
                request.wiring().live().isCached(user) ? need : Lookup.Need.WHOLE);
      }
      Optional<HasMetadata> found = request.find(user, need);
      if (found.isEmpty()) {
        request.known().otherOwned.remove(user.key());
      }
      return found;
    } catch (KubernetesClientException e) {
      unreadable.add(user);
      return Optional.empty();
    }
  }
}
