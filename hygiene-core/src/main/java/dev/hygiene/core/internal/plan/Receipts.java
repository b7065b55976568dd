package dev.hygiene.core.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.restart.RestartDecision;
import java.time.Duration;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** A bounded store of receipts, by object. Safe across threads. */
public final class Receipts {
  /** Stands for a write that was sent and not answered, so it may or may not have landed. */
  private static final Receipt UNKNOWN =
      new Receipt(
          new Fingerprint(0, 0),
          Receipt.NO_VERSION,
          new Fingerprint(0, 0),
          null,
          null,
          0,
          RestartDecision.NONE);

  /** Webhooks and CRDs change, so what they did to a write is not believed for ever. */
  private static final Duration LIFETIME = Duration.ofHours(6);

  /** An informer catches up within this time; versions also run backwards when etcd is restored. */
  private static final Duration CACHE_LAG = Duration.ofMinutes(1);

  private final Cache<Fingerprint, Receipt> receipts;
  private final InstantSource clock;

  /** A store that keeps at most so many receipts. */
  public Receipts(long bound, InstantSource clock) {
    this.receipts = Caffeine.newBuilder().maximumSize(bound).executor(Runnable::run).build();
    this.clock = clock;
  }

  /** The object's receipt, unless there is none or it has expired. */
  public @Nullable Receipt get(Fingerprint object) {
    Receipt receipt = receipts.getIfPresent(object);
    return receipt == null || isUnknown(receipt) || age(receipt) < LIFETIME.toMillis()
        ? receipt
        : null;
  }

  /** Whether a copy at this version may lack a write of ours, so that it proves nothing. */
  public static boolean isAhead(@Nullable Receipt receipt, long version) {
    return receipt != null
        && (isUnknown(receipt) || (version != Receipt.NO_VERSION && version < receipt.version()));
  }

  /** Whether the receipt is so fresh that a cache may simply not have caught up with it. */
  public boolean isRecent(Receipt receipt) {
    return !isUnknown(receipt) && age(receipt) < CACHE_LAG.toMillis();
  }

  /** To be called before each write, because its reply can be lost. */
  public void markUnknown(Fingerprint object) {
    receipts.put(object, UNKNOWN);
  }

  /** Records what the server has just said. The caller holds the object's lock. */
  public void put(Fingerprint object, Receipt receipt) {
    receipts.put(object, receipt);
  }

  /** Records what a cached copy showed, unless something newer is known by now. */
  public void offer(Fingerprint object, Receipt receipt) {
    receipts
        .asMap()
        .merge(object, receipt, (old, offered) -> isAhead(old, offered.version()) ? old : offered);
  }

  /** Drops the object's receipt. */
  public void forget(Fingerprint object) {
    receipts.invalidate(object);
  }

  /** The time for a new receipt. */
  public long now() {
    return clock.millis();
  }

  private long age(Receipt receipt) {
    return now() - receipt.time();
  }

  private static boolean isUnknown(Receipt receipt) {
    return receipt.time() == 0 && receipt.equals(UNKNOWN);
  }
}
