package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.drift.Outcome;
import dev.hygiene.core.internal.children.OwnerState;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.send.Confirmation.Objection;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server whether the owner is still the one from which the list of children was made. A
 * success holds for one step only, since the owner may be deleted in the middle of a pass. After a
 * failure, the pass writes nothing more.
 */
final class OwnerCheck {
  static final Objection GONE = new Objection(Outcome.GONE, "its owner is gone or going");

  private static final Objection CHANGED =
      new Objection(Outcome.HELD_BACK, "its owner has changed since the list was made");
  private static final Duration REQUEUE = Duration.ofSeconds(1);

  private final ChildrenRequest request;

  private @Nullable Objection objection;
  private HasMetadata confirmed;

  OwnerCheck(ChildrenRequest request) {
    this.request = request;
    this.confirmed = request.owner();
  }

  /** Reads the owner, and returns why the pass must stop; null if it may go on. */
  @Nullable Objection confirm() {
    if (objection == null) {
      ObjectCopy<HasMetadata> stored =
          request
              .wiring()
              .server()
              .getAgain(request.target().ref(), request.owner(), request.copyOf(request.owner()));
      if (stored == null || stored.isDeleting() || !stored.uid().equals(request.target().uid())) {
        objection = GONE;
      } else if (isCurrent(stored)) {
        confirmed = stored.object();
      } else {
        objection = CHANGED;
        request.requeue(REQUEUE);
      }
    }
    return objection;
  }

  /** Why an earlier {@link #confirm} has failed; null if none has. */
  @Nullable Objection objection() {
    return objection;
  }

  @Nullable String reason() {
    return objection == null ? null : objection.reason();
  }

  /** The owner as the last successful {@link #confirm} read it. */
  HasMetadata confirmed() {
    return confirmed;
  }

  /**
   * The caller may have edited its copy or stripped fields from it, so the contents are compared
   * only if the versions differ by more than our own metadata edits.
   */
  private boolean isCurrent(ObjectCopy<HasMetadata> stored) {
    ObjectCopy<HasMetadata> given = request.copyOf(request.owner());
    MetadataFilter filter = request.options().filter();
    return request.wiring().live().ownWrites().onlyEditsBetween(given, stored)
        || OwnerState.of(given, filter).equals(OwnerState.of(stored, filter));
  }
}
