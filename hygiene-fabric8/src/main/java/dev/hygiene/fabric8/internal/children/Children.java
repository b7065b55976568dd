package dev.hygiene.fabric8.internal.children;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.plan.Target;
import dev.hygiene.fabric8.internal.write.Intents;
import dev.hygiene.fabric8.internal.write.Wiring;
import dev.hygiene.fabric8.internal.write.Writer;
import dev.hygiene.fabric8.watch.OwnerName;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The way into this package. Safe across threads. */
public final class Children {
  static final int MAX_OWNERS = 100_000;

  private final Wiring wiring;
  private final Writer writer;
  private final Intents intents;
  private final Wakes wakes;
  private final Cache<String, Family> families =
      Caffeine.newBuilder().maximumSize(MAX_OWNERS).executor(Runnable::run).build();

  /** Sends no request. */
  public Children(Wiring wiring, Writer writer) {
    this.wiring = wiring;
    this.writer = writer;
    this.intents = new Intents(wiring);
    this.wakes = new Wakes(writer, wiring.settings().options().filter());
  }

  /** Makes the listed objects the owner's children. */
  public Results apply(HasMetadata owner, List<HasMetadata> listed, Hasher hasher) {
    Target target = intents.existing(owner);
    List<Child> children = new Ownership(wiring, intents, target).childrenOf(listed);
    // From here on every change wakes the owner, so none falls between a read and the end of the
    // pass.
    wakes.register(target, children);
    Family family =
        wiring.settings().observeOnly()
            ? new Family()
            : requireNonNull(families.get(target.uid(), unused -> new Family()));
    synchronized (family) {
      return new Pass(wiring, writer, new Household(owner, target, children, family), hasher).run();
    }
  }

  /** The owners to reconcile for an event. */
  public Set<OwnerName> ownersToWake(@Nullable HasMetadata before, @Nullable HasMetadata after) {
    return wakes.owners(before, after);
  }

  /** Drops what is remembered of an owner's children. */
  public void forget(HasMetadata owner) {
    String uid = intents.existing(owner).uid();
    families.invalidate(uid);
    wakes.forget(uid);
  }
}
