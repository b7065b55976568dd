package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The records that one owner has in systems outside the cluster, as an annotation on the owner
 * lists them. docs/internals/stored-formats.md specifies it. For example, this is one record that
 * is known to be there, and one for which a call may or may not have been made:
 *
 * <pre>
 * v1:SET/dns,SET/dns/a.example.com=DIGEST@1767225600,SET/dns/b.example.com=?
 * </pre>
 *
 * <p>The annotation's key ends in a digest of the owner's uid, so a copy of the owner inherits no
 * record, and in a number. If a GitOps tool starts to manage the annotation, we move on to the next
 * number, and do not fight over it.
 *
 * <p>Release 0.3 first stored it. {@code InventoryTest} pins the format.
 *
 * @param scopes every scope that has ever had a record. They stay, so that a missing annotation
 *     always means that it was wiped
 */
public record Inventory(Set<Scope> scopes, Map<Id, Entry> entries) {
  public static final Inventory EMPTY = new Inventory(Set.of(), Map.of());

  static final String PREFIX = "hygiene.dev/external-";

  private static final int DIGEST_DIGITS = 32;

  private static final Pattern ITEM =
      Pattern.compile("([0-9a-f]+)/([a-z0-9-]+)(?:/([^=]+)=(?:([0-9a-f]+)@(\\d{1,12})|.*))?");

  /**
   * One system, as one set of children uses it.
   *
   * @param set the digest of the set's name
   */
  public record Scope(String set, String system) {}

  /** Names a record. */
  public record Id(Scope scope, String key) {}

  /**
   * What a record holds.
   *
   * @param time the epoch second at which it was last put
   */
  public record Entry(String digest, long time) {
    /** A call was about to be made, so the record may have any value, or may not exist. */
    public static final Entry UNKNOWN = new Entry("", 0);
  }

  /** The finalizer that keeps an owner until its records are removed. */
  public static String finalizerOf(String manager) {
    return Encoding.annotationOf(PREFIX, manager).name();
  }

  /** The annotation's key, up to its number. */
  public static String prefixOf(String manager, String ownerUid) {
    return finalizerOf(manager) + "-" + Encoding.hex(ownerUid, 4) + "-";
  }

  /** The highest number that an annotation with this prefix has; 0 if there is none. */
  public static int numberIn(Set<String> annotations, String prefix) {
    int highest = 0;
    for (String key : annotations) {
      if (key.startsWith(prefix) && key.substring(prefix.length()).matches("\\d{1,6}")) {
        highest = Math.max(highest, Integer.parseInt(key.substring(prefix.length())));
      }
    }
    return highest;
  }

  /**
   * The digest of a record's value.
   *
   * @param secret keys the digest; empty for a value that is not secret
   */
  public static String digestOf(String system, String key, @Nullable Object tree, byte[] secret) {
    Digester digester = secret.length == 0 ? Digester.PLAIN : Digester.keyed(secret);
    return digester.digest(Arrays.asList(system, key, tree)).substring(0, DIGEST_DIGITS);
  }

  /**
   * Reads the items of an {@link OwnerRecord}. A record whose entry is garbled or given twice is
   * unknown.
   */
  public static Inventory parse(Set<String> items) {
    Set<Scope> scopes = new HashSet<>();
    Map<Id, Entry> entries = new HashMap<>();
    for (String text : items) {
      Matcher item = ITEM.matcher(text);
      if (item.matches()) {
        Scope scope = new Scope(item.group(1), item.group(2));
        scopes.add(scope);
        if (item.group(3) != null) {
          Entry entry =
              item.group(4) == null
                  ? Entry.UNKNOWN
                  : new Entry(item.group(4), Long.parseLong(item.group(5)));
          entries.merge(
              new Id(scope, OwnerRecord.decode(item.group(3))),
              entry,
              (one, other) -> Entry.UNKNOWN);
        }
      }
    }
    return new Inventory(scopes, entries);
  }

  /** The items to store in an {@link OwnerRecord}. */
  public Set<String> items() {
    Set<String> items = new TreeSet<>();
    scopes.forEach(scope -> items.add(scope.set + "/" + scope.system));
    entries.forEach(
        (id, entry) ->
            items.add(
                "%s/%s/%s=%s"
                    .formatted(
                        id.scope.set,
                        id.scope.system,
                        OwnerRecord.encode(id.key),
                        entry.equals(Entry.UNKNOWN) ? "?" : entry.digest + "@" + entry.time)));
    return items;
  }

  /** A copy with these entries; a null drops its record. */
  public Inventory with(Map<Id, @Nullable Entry> changes) {
    if (changes.isEmpty()) {
      return this;
    }
    Inventory next = new Inventory(new HashSet<>(scopes), new HashMap<>(entries));
    changes.forEach(
        (id, entry) -> {
          next.scopes.add(id.scope);
          next.entries.compute(id, (unused, old) -> entry);
        });
    return next;
  }

  /** A copy that still names each record, and trusts no digest. */
  public Inventory distrusted() {
    return new Inventory(
        scopes, entries.keySet().stream().collect(Collectors.toMap(id -> id, id -> Entry.UNKNOWN)));
  }

  /** The entries for the same record of the same system, in any set. */
  public Map<Id, Entry> inEverySet(Id id) {
    Map<Id, Entry> same = new HashMap<>();
    for (Scope scope : scopes) {
      Id other = new Id(scope, id.key);
      same.compute(
          other,
          (unused, none) -> scope.system.equals(id.scope.system) ? entries.get(other) : null);
    }
    return same;
  }

  /**
   * The changes that mark this record as unknown in each set that has noted another value than this
   * digest.
   */
  public Map<Id, @Nullable Entry> markOtherValuesUnknown(Id id, String digest) {
    Map<Id, @Nullable Entry> doubts = new HashMap<>(inEverySet(id));
    doubts.values().removeIf(entry -> requireNonNull(entry).digest.equals(digest));
    doubts.replaceAll((other, entry) -> Entry.UNKNOWN);
    return doubts;
  }
}
