package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The labels that say in which owner's list an object has been, so that pruning never has to guess.
 * docs/internals/stored-formats.md specifies them. A child of one owner has two:
 *
 * <pre>
 * hygiene.dev/child-MANAGER:       digest of the child's kind, namespace and name
 * hygiene.dev/child-MANAGER-OWNER: the owner's uid, and a digest of the set's name
 * </pre>
 *
 * <p>The first lets one request find the children of all owners. Its value does not match an object
 * that has only copied the labels, as Endpoints copy those of their Service. The second is there
 * once for each owner. Its key is made from the owner's name and not its uid, so a recreated owner
 * overwrites its predecessor's label.
 *
 * <p>Release 0.3 first stored them. Fixtures: {@code 0.3.0/children} and {@code 0.3.0/old-pods};
 * none pins the values {@link #RETAINED} and {@link #BY_FINALIZER}.
 *
 * @param set the digest of the set's name
 */
public record ChildLabels(String managerKey, String ownerKey, String ownerUid, String set) {
  public static final String PREFIX = "hygiene.dev/child-";

  public static final String RETAINED = "retained";
  public static final String BY_FINALIZER = ".finalizer";

  /** The labels for one set of an owner's children. The default set has an empty name. */
  public static ChildLabels of(String manager, ObjectRef owner, String uid, String setName) {
    String managerKey = managerKeyOf(manager);
    return new ChildLabels(
        managerKey, managerKey + "-" + digestOf(owner), uid, Encoding.hex(setName, 4));
  }

  /** The key of the label that all of a manager's children have. */
  public static String managerKeyOf(String manager) {
    return Encoding.annotationOf(PREFIX, manager).name();
  }

  public static String digestOf(ObjectRef object) {
    return Encoding.hex(List.of(object.kind(), object.namespace(), object.name()), 8);
  }

  /** The same labels for another set of this owner, given as its digest. */
  public ChildLabels in(String otherSet) {
    return new ChildLabels(managerKey, ownerKey, ownerUid, otherSet);
  }

  /** The digest of the set in which this owner has listed the object; null if it is in none. */
  public @Nullable String setOf(Marks object) {
    String value = object.labels().getOrDefault(ownerKey, "");
    return value.startsWith(ownerUid + ".")
            && isValid(value, object)
            && digestOf(object.ref()).equals(object.labels().get(managerKey))
        ? value.substring(ownerUid.length() + 1).replace(BY_FINALIZER, "")
        : null;
  }

  /** Whether the owner's finalizer deletes the object, and not the garbage collector. */
  public boolean isByFinalizer(Marks object) {
    return object.labels().getOrDefault(ownerKey, "").endsWith(BY_FINALIZER);
  }

  /**
   * Whether the object has this owner's label but has lost its owner reference, as after a deletion
   * with {@code --cascade=orphan}.
   */
  public boolean isOrphaned(Marks object) {
    String value = object.labels().getOrDefault(ownerKey, "");
    return value.startsWith(ownerUid + ".") && !isValid(value, object);
  }

  /** The labels by which other owners of this manager still list the object. */
  public Map<String, String> ofOtherOwners(Marks object) {
    Map<String, String> others = new TreeMap<>(object.labels());
    others
        .entrySet()
        .removeIf(
            label ->
                !label.getKey().startsWith(managerKey + "-")
                    || label.getKey().equals(ownerKey)
                    || !isValid(label.getValue(), object));
    return others;
  }

  /** Whether another owner lists the object, and will delete it with its finalizer. */
  public boolean isClaimedByFinalizer(Marks object) {
    return ofOtherOwners(object).values().stream().anyMatch(value -> value.endsWith(BY_FINALIZER));
  }

  /** Whether the object has another owner, by an owner reference or by a label. */
  public boolean hasOtherOwner(Marks object) {
    return object.owners().stream().anyMatch(uid -> !uid.equals(ownerUid))
        || !ofOtherOwners(object).isEmpty();
  }

  /** The uid in the value of an owner's label. */
  public static String uidIn(String value) {
    return value.substring(0, Math.max(0, value.indexOf('.')));
  }

  /**
   * Whether an owner's label still counts. The garbage collector removes a deleted owner's
   * reference but not its label, and a user may remove a reference to keep an object. So a label
   * that was written with an owner reference counts only while that reference exists.
   */
  private static boolean isValid(String value, Marks object) {
    return value.equals(RETAINED)
        || value.endsWith(BY_FINALIZER)
        || object.owners().contains(uidIn(value))
        || (object.owners().isEmpty() && KindRules.holdsData(object.ref().apiKind()));
  }
}
