package dev.hygiene.fabric8.internal.write;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.plan.Receipts;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.fabric8.internal.listen.Listeners;
import dev.hygiene.fabric8.internal.model.Models;
import dev.hygiene.fabric8.internal.model.ObjectRef;
import dev.hygiene.fabric8.internal.rollout.EarlierFiles;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** What all the verbs of one operator share. */
final class Context {
  /** Each further attempt follows a fresh read, so only a very busy object uses them up. */
  static final int MAX_ATTEMPTS = 10;

  final Settings settings;
  final Models models;
  final Requests requests;
  final Receipts receipts;
  final Judge judge;
  final Listeners audience;
  final EarlierFiles earlierFiles;

  private final Cache<Fingerprint, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build();

  Context(KubernetesClient client, Settings settings) {
    this.settings = settings;
    this.models = new Models(client.getKubernetesSerialization());
    this.requests = new Requests(client, settings);
    this.receipts = new Receipts(settings.maxReceipts(), settings.clock());
    this.judge = new Judge(settings, models, receipts);
    this.audience = new Listeners(settings.listeners());
    this.earlierFiles =
        new EarlierFiles(
            models,
            name -> name.equals(settings.manager()) || settings.predecessors().contains(name),
            requests::get);
  }

  /** Writes to one object go one at a time, so that its receipt is always that of the last one. */
  <R> R locked(ObjectRef ref, Supplier<R> work) {
    ReentrantLock lock = requireNonNull(locks.get(ref.key(""), unused -> new ReentrantLock()));
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }
}
