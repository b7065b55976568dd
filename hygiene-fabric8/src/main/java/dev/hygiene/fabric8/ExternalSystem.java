package dev.hygiene.fabric8;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.fabric8.internal.external.Provider;
import dev.hygiene.fabric8.internal.external.RecordList;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A system outside the cluster in which the operator keeps records, such as hostnames at a DNS
 * provider. Give it to {@link HygieneBuilder#externalSystem}, and list the records that an owner
 * wants among its {@link Children}:
 *
 * <pre>{@code
 * ExternalSystem<String> dns = ExternalSystem.of("dns", provider::upsert, provider::delete);
 * hygiene.applyChildren(owner, Children.of(service).add(dns.records(Map.of(hostname, address))));
 * }</pre>
 *
 * <p>The system is called only for a record that was added, changed or dropped, also after a
 * restart of the operator, and never in a preview. All records are removed when their owner is
 * deleted. The owner gets a finalizer, and an annotation with each record's key and a digest of its
 * value. Immutable.
 *
 * <p>Of a Kubernetes object in a value, the status, labels and annotations do not count as a
 * change. So to publish a Service's address, pass the address and not the Service.
 *
 * <p>Each call is logged with its reason. A {@code put} that fails does not stop the other puts,
 * but no record is removed in that reconcile. Its exception is thrown at the end, and {@link
 * ChildrenResult#ready} names the record.
 *
 * @param <V> a record's value: text, a number, a collection, a DTO, or a Kubernetes object
 */
public final class ExternalSystem<V> {
  private static final int MIN_KEY_BYTES = 16;

  /** The records that one owner wants in one system. */
  public static final class Records<V> {
    private final Provider provider;
    private final @Nullable Map<String, V> wanted;
    private final Map<String, V> adopted;

    private Records(Provider provider, @Nullable Map<String, V> wanted, Map<String, V> adopted) {
      this.provider = provider;
      this.wanted = wanted;
      this.adopted = adopted;
    }

    /**
     * These records, for an owner whose earlier ones were made without this library. Those that are
     * still wanted then cost no call, and the others are removed. It has no effect once the owner
     * has had a record in this system.
     *
     * @param existing what the system holds, as the earlier version of the operator noted it
     */
    public Records<V> adopting(Map<String, V> existing) {
      return new Records<>(provider, wanted, new HashMap<>(existing));
    }

    RecordList listed(List<ChildOption> options) {
      return new RecordList(
          provider,
          wanted == null ? Map.of() : Collections.unmodifiableMap(wanted),
          Collections.unmodifiableMap(adopted),
          wanted == null,
          ChildOption.gate(provider.name(), options));
    }
  }

  private final Provider provider;

  private ExternalSystem(Provider provider) {
    this.provider = provider;
  }

  /**
   * A system with these two calls. A call that fails, or that a crash cuts short, is made again, so
   * both must be idempotent. A key names one record in the whole system: it stays while any owner
   * of the same kind wants it.
   *
   * <p>For example, when a user renames a resource, the old and the new one both want its hostname
   * for a while. So the owners are listed before a removal, which needs {@code list} on their kind.
   * If the remaining owner wants another value, that value is put again. An operator that may not
   * list all namespaces looks only in those where it has reconciled an owner with records since it
   * started.
   *
   * @param name lower-case letters, digits and dashes. It is stored on the owners, so never change
   *     it
   * @param put creates the record with this key, or replaces its value
   * @param remove removes the record with this key, if there is one
   */
  @SuppressWarnings("unchecked") // Only records() gives the provider a value, and that takes a V.
  public static <V> ExternalSystem<V> of(
      String name, BiConsumer<String, V> put, Consumer<String> remove) {
    if (!name.matches("[a-z0-9-]{1,63}")) {
      throw new IllegalArgumentException(
          Text.value(name)
              + " cannot be the name of an external system. Use 1 to 63 lower-case letters, digits and dashes, such as dns.");
    }
    return new ExternalSystem<>(
        new Provider(
            name,
            (BiConsumer<String, Object>) requireNonNull(put, "put"),
            requireNonNull(remove, "remove"),
            null,
            ""));
  }

  /**
   * A copy that puts each record again when it has reached this age. That renews a lease, or
   * repairs what others have changed in the system.
   *
   * <p>Renewals go on while the records {@linkplain ChildOption#after wait} for a child or are
   * held.
   */
  public ExternalSystem<V> renewAfter(Duration maxAge) {
    if (maxAge.toSeconds() < 1) {
      throw new IllegalArgumentException(
          "The maximum age of the records of %s is %s. Give at least a second."
              .formatted(provider.name(), maxAge));
    }
    return new ExternalSystem<>(
        new Provider(
            provider.name(), provider.put(), provider.remove(), maxAge, provider.secret()));
  }

  /**
   * A copy whose digests nobody can test a guess against without this key. Use it for a password in
   * a value. A value that holds a stored {@code Secret} needs no key, because that Secret's uid
   * keys its digest. Changing the key puts each record again.
   *
   * <p>With neither a key nor a stored Secret, a value that has a field such as {@code password} is
   * refused. A password that is the whole value cannot be told from other text, so its digest is
   * stored without a key unless you call this.
   *
   * @param key at least 16 random bytes, the same for every replica of the operator
   */
  public ExternalSystem<V> key(byte[] key) {
    if (key.length < MIN_KEY_BYTES) {
      throw new IllegalArgumentException(
          "The key of %s is short enough to guess. Give at least 16 random bytes."
              .formatted(provider.name()));
    }
    return new ExternalSystem<>(
        new Provider(
            provider.name(),
            provider.put(),
            provider.remove(),
            provider.maxAge(),
            HexFormat.of().formatHex(key)));
  }

  /**
   * All the records that an owner wants in this system, for {@link Children#add(Records,
   * ChildOption...)}. Any other that it has had is removed, also if a later list has no records of
   * this system at all.
   *
   * @param wanted the values by key. Whoever may read the owner can read the keys
   */
  public Records<V> records(Map<String, V> wanted) {
    return new Records<>(provider, new HashMap<>(wanted), Map.of());
  }

  /**
   * In place of {@link #records}: the owner's records stay as they are in the system, and are
   * forgotten.
   */
  public Records<V> abandoned() {
    return new Records<>(provider, null, Map.of());
  }

  Provider provider() {
    return provider;
  }

  @Override
  public String toString() {
    return provider.name();
  }
}
