package dev.hygiene.core.internal.stored;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The labels that say which list has had an object, so that pruning reads membership and never
 * infers it. docs/deleting.md specifies them. A child of one owner has two:
 *
 * <pre>
 * hygiene.dev/child-MANAGER:       digest of the child's kind, namespace and name
 * hygiene.dev/child-MANAGER-OWNER: the owner's uid, and a digest of the set's name
 * </pre>
 *
 * <p>The first lets one request find the children of all owners. Its value exposes copies, such as
 * the Endpoints that get a Service's labels. The second comes once for each owner. Its key has the
 * owner's name and not its uid, so an owner that is created again replaces its predecessor's label.
 *
 * @param set the digest of the set's name
 */
public record ChildLabels(String managerKey, String ownerKey, String ownerUid, String set) {
  /** How every key starts. */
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

  /** The digest of the set in which the owner has listed the object; null if it is no member. */
  public @Nullable String setOf(Marks object) {
    String value = object.labels().getOrDefault(ownerKey, "");
    return value.startsWith(ownerUid + ".")
            && isInForce(value, object)
            && digestOf(object.ref()).equals(object.labels().get(managerKey))
        ? value.substring(ownerUid.length() + 1).replace(BY_FINALIZER, "")
        : null;
  }

  /** Whether the object is left to the owner's finalizer, and not to the garbage collector. */
  public boolean isByFinalizer(Marks object) {
    return object.labels().getOrDefault(ownerKey, "").endsWith(BY_FINALIZER);
  }

  /** Whether the object has this owner's label and has lost the reference that went with it. */
  public boolean isOrphaned(Marks object) {
    String value = object.labels().getOrDefault(ownerKey, "");
    return value.startsWith(ownerUid + ".") && !isInForce(value, object);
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
                    || !isInForce(label.getValue(), object));
    return others;
  }

  /** Whether another owner lists the object, and will delete it with its finalizer. */
  public boolean isClaimedByFinalizer(Marks object) {
    return ofOtherOwners(object).values().stream().anyMatch(value -> value.endsWith(BY_FINALIZER));
  }

  /** Whether anything but this owner keeps the object, by a reference or by a label. */
  public boolean hasOtherOwner(Marks object) {
    return object.owners().stream().anyMatch(uid -> !uid.equals(ownerUid))
        || !ofOtherOwners(object).isEmpty();
  }

  /** The uid in the value of an owner's label. */
  public static String uidIn(String value) {
    return value.substring(0, Math.max(0, value.indexOf('.')));
  }

  /**
   * The garbage collector removes a dead owner's reference and leaves its label, and a user removes
   * a reference to keep an object. So a label counts only beside its reference, if it came with
   * one.
   */
  private static boolean isInForce(String value, Marks object) {
    return value.equals(RETAINED)
        || value.endsWith(BY_FINALIZER)
        || object.owners().contains(uidIn(value))
        || (object.owners().isEmpty() && KindRules.holdsData(object.ref().apiKind()));
  }
}
