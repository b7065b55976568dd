package dev.hygiene.fabric8.watch;

import dev.hygiene.core.internal.compare.Author;
import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.compare.Difference;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.fields.OwnerIndex;
import dev.hygiene.core.internal.report.FightDetector;
import dev.hygiene.core.internal.report.Masks;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.Patterns;
import dev.hygiene.fabric8.listen.HygieneListener;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An event handler for any informer that detects two writers flipping a field back and forth, even
 * if they share a manager name. It logs each fight, notifies its listeners, and writes nothing.
 * Status is not watched, because it is normal for it to flip.
 *
 * <p>Stamps are watched too. One person who toggles a value six times looks like two writers with
 * the same name.
 */
public final class FightWatcher implements ResourceEventHandler<HasMetadata> {
  private final FightDetector detector = new FightDetector(InstantSource.system());
  private final List<HygieneListener> listeners;
  private final Listeners notifier;
  private final Masks masks;

  private FightWatcher(List<HygieneListener> listeners, Masks masks) {
    this.listeners = listeners;
    this.notifier = new Listeners(listeners);
    this.masks = masks;
  }

  /** A watcher that reports to the log and to these listeners. */
  public static FightWatcher create(HygieneListener... listeners) {
    return new FightWatcher(List.of(listeners), Masks.of(List.of()));
  }

  /** A new watcher that also hides the values at these paths. A Secret's data is always hidden. */
  public FightWatcher mask(String... paths) {
    return new FightWatcher(
        listeners,
        Masks.of(
            Stream.concat(masks.patterns().stream(), Patterns.parse(paths).stream()).toList()));
  }

  @Override
  public void onUpdate(HasMetadata before, HasMetadata after) {
    if (Objects.equals(
        before.getMetadata().getResourceVersion(), after.getMetadata().getResourceVersion())) {
      return;
    }
    Map<String, Object> old = Models.DEFAULT.tree(before);
    Map<String, Object> now = Models.DEFAULT.tree(after);
    old.remove("status");
    now.remove("status");
    List<Difference> edits = Diff.between(old, now);
    if (edits.isEmpty()) {
      return;
    }
    List<ManagedEntry> entries = Diff.entries(now);
    OwnerIndex owners = OwnerIndex.of(entries);
    Fingerprint object = Names.of(after).key(String.valueOf(after.getMetadata().getUid()));
    for (Difference edit : edits) {
      boolean removal = edit.desired() == null;
      String writer =
          removal
              ? Author.of(edits, Diff.entries(old), entries).map(ManagedEntry::manager).orElse(null)
              : owners.lastWriter(edit.path());
      // An autoscaler changes replicas back and forth by itself, which is no fight. It writes
      // through the scale subresource, which records no owner for replicas that had none.
      boolean scaled =
          !removal
              && !entries.isEmpty()
              && owners.owners(edit.path()).stream()
                  .allMatch(entry -> entry.subresource().equals("scale"));
      detector
          .edited(
              object,
              edit,
              writer,
              masks.forKind(after.getApiVersion(), after.getKind(), Shape.UNKNOWN))
          .filter(fight -> !(scaled && fight.rival().equals(fight.writer())))
          .ifPresent(fight -> notifier.tell(listener -> listener.fight(after, fight)));
    }
  }

  @Override
  public void onAdd(HasMetadata object) {}

  @Override
  public void onDelete(HasMetadata object, boolean finalStateUnknown) {}
}
