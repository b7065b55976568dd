package dev.hygiene.fabric8.internal.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.plan.Intent;
import dev.hygiene.core.internal.plan.Live;
import dev.hygiene.core.internal.plan.Memories;
import dev.hygiene.core.internal.plan.Memory;
import dev.hygiene.core.internal.plan.Options;
import dev.hygiene.core.internal.restart.ConfigWrites;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.ApiServer;
import dev.hygiene.fabric8.internal.server.Refusal;
import dev.hygiene.fabric8.watch.ObjectCache;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The single source of live objects. For each call it gives a copy, reports that the object is
 * absent, or requires a read. It also holds what the operator remembers about each object. {@link
 * Live} decides how far a copy can be trusted.
 *
 * <p>For example, we update a ConfigMap to version 7, and the next pass gets version 6 from the
 * informer. {@link #withoutRequest} gives version 6, and the planner finds it older than our write.
 * {@link #lastReply} then gives version 7, which was kept from the write, so nothing is sent. A
 * minute later that reply is dropped, and a copy that still lags leads to a {@link #read}.
 *
 * <p>A preview reads every object from the server and keeps no receipts, because a caller's cached
 * copy may be the reply to a dry run. Safe across threads.
 */
public final class LiveObjects {
  /**
   * A watch event can arrive before the reply to the write that caused it, but seldom by more than
   * this.
   */
  private static final Duration REPLY_WAIT = Duration.ofSeconds(2);

  private final ApiServer server;
  private final Models models;
  private final Options options;
  private final String defaultNamespace;
  private final Caches caches;
  private final Memories memories;
  private final Replies replies;
  private final Absences absences;
  private final OwnWrites ownWrites = new OwnWrites();
  private final ConfigWrites configWrites = new ConfigWrites();
  private final Cache<Fingerprint, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build();

  public LiveObjects(
      ApiServer server,
      Models models,
      Options options,
      List<ObjectCache> caches,
      int maxReceipts,
      InstantSource clock) {
    this.server = server;
    this.models = models;
    this.options = options;
    this.defaultNamespace = server.defaultNamespace();
    this.caches = new Caches(server.isDryRun() ? List.of() : caches, models);
    this.memories = new Memories(server.isDryRun() ? 0 : maxReceipts);
    this.replies = new Replies(models, clock);
    this.absences = new Absences(clock);
  }

  public Caches caches() {
    return caches;
  }

  /** The newest version and the receipts of each object. */
  public Memories memories() {
    return memories;
  }

  public OwnWrites ownWrites() {
    return ownWrites;
  }

  /** What our writes to ConfigMaps and Secrets have replaced. */
  public ConfigWrites configWrites() {
    return configWrites;
  }

  /**
   * The key under which an object is remembered. A generic object does not show whether its kind is
   * namespaced, so every key includes a namespace.
   */
  public Fingerprint keyOf(ObjectRef ref) {
    return ref.orIn(defaultNamespace).key();
  }

  /**
   * Begins a call.
   *
   * @param given the caller's copy of the live object; if null, the informers are asked for one
   */
  public <T extends HasMetadata> Call<T> call(Intent intent, T object, @Nullable T given) {
    Fingerprint key = keyOf(intent.target().ref());
    if (given != null) {
      return new Call<>(intent, key, object, new ObjectCopy<>(given, models), null);
    }
    Caches.Found<T> found = caches.find(intent.target().ref(), object);
    return found == null
        ? new Call<>(intent, key, object, null, null)
        : new Call<>(
            intent, key, object, found.copy(), found.copy() == null ? found.version() : null);
  }

  /**
   * What is known without a request: a cached copy, or that the object is absent if the informer
   * can be trusted on that. Null if the object must be read.
   */
  public <T extends HasMetadata> @Nullable Seen<T> withoutRequest(Call<T> call) {
    if (server.isDryRun()) {
      return null;
    }
    Memory memory = memories.get(call.key());
    ObjectCopy<T> cached = call.cached();
    if (cached != null) {
      // Without a memory, as after an eviction, only a kept reply can show that the copy is stale.
      ObjectCopy<T> newer =
          memory.isEmpty() && cached.version() != Copy.NO_VERSION
              ? replies.since(call.key(), cached.version() + 1, cached.object())
              : null;
      return new Seen<>(requireNonNullElse(newer, cached), false, memory);
    }
    Long version = call.absentAt();
    if (version == null || absences.isHidden(call.key())) {
      return null;
    }
    // The informer may not have seen our creation of the object yet.
    ObjectCopy<T> created =
        version == Copy.NO_VERSION ? null : replies.since(call.key(), version + 1, call.object());
    return created != null
            || Live.believesAbsence(call.intent(), memory, version, absences.isMissing(call.key()))
        ? new Seen<>(created, false, memory)
        : null;
  }

  /**
   * The server's last reply, in place of a cached copy that is stale or partial; null if none is
   * kept that is at least as new.
   */
  public <T extends HasMetadata> @Nullable Seen<T> lastReply(Call<T> call, Memory memory) {
    ObjectCopy<T> cached = call.cached();
    ObjectCopy<T> reply =
        cached == null ? null : replies.since(call.key(), cached.version(), cached.object());
    return reply == null ? null : new Seen<>(reply, false, memory);
  }

  /** What the server has now. The caller holds the object's lock. */
  public <T extends HasMetadata> Seen<T> read(Call<T> call) {
    ObjectCopy<T> copy;
    try {
      copy = server.getAgain(call.ref(), call.object(), call.cached());
    } catch (KubernetesClientException e) {
      Path field = new Refusal(e).unreadableField().orElseThrow(() -> e);
      throw Refusal.unreadable(call.ref(), options.masksFor(call.intent()).show(field));
    }
    Seen<T> seen = new Seen<>(copy, true, memories.get(call.key()));
    absences.read(call, copy != null);
    if (copy == null) {
      markGone(call.key());
    } else {
      remember(call, copy, seen.live().memory());
    }
    return seen;
  }

  /** Remembers an object that the server has just returned. The caller holds the object's lock. */
  public void remember(Call<?> call, ObjectCopy<?> stored, Memory memory) {
    memories.put(call.key(), memory);
    replies.put(call, stored);
    absences.exists(call.key());
    if (call.intent().target().holdsFiles()) {
      configWrites.seen(call.ref(), stored, options.manager());
    }
  }

  /** Marks every cached copy as stale, for an object that is deleted or being deleted. */
  public void markGone(Fingerprint key) {
    memories.put(key, memories.get(key).inDoubt());
    replies.forget(key);
  }

  /** Drops what is remembered of an object. */
  public void forget(ObjectRef ref) {
    Fingerprint key = keyOf(ref);
    memories.forget(key);
    replies.forget(key);
    absences.forget(key);
    configWrites.forget(ref);
  }

  /** Whether an informer watches this kind, and is not known to filter this object out. */
  public boolean isCached(ObjectRef ref) {
    return caches.watch(ref.apiKind()) && !isHidden(ref);
  }

  /** Whether a read has found this object although the informers lack it. */
  public boolean isHidden(ObjectRef ref) {
    return absences.isHidden(keyOf(ref));
  }

  /**
   * Runs the work under the object's lock. Requests for one object are sent one at a time, so that
   * the reply that is remembered is the latest.
   */
  public <R> R locked(Fingerprint key, Supplier<R> work) {
    ReentrantLock lock = requireNonNull(locks.get(key, unused -> new ReentrantLock()));
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Whether the change from one version of an object to the other was our own write. If a write to
   * the object is in flight, it first waits for the reply.
   *
   * @param before null if the object was created
   */
  public boolean wrote(@Nullable HasMetadata before, HasMetadata after) {
    ReentrantLock lock = locks.getIfPresent(keyOf(Names.of(after)));
    try {
      if (lock != null && lock.tryLock(REPLY_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
        lock.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return ownWrites.contains(
        before == null ? null : new ObjectCopy<>(before, models), new ObjectCopy<>(after, models));
  }
}
