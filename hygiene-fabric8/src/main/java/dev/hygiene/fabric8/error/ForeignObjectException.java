package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import java.util.List;

/**
 * An object with the desired name exists and belongs to someone else. Either another owner controls
 * it, or it has neither the desired controller reference nor fields that this operator wrote.
 *
 * <p>A typical case is a user's own Secret with the name of a child. An owner that was deleted and
 * created again under the same name is not affected: it gets the children that this operator
 * applied for the old one.
 */
public final class ForeignObjectException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /**
   * For an object that lacks the desired owner's reference, and that this operator has never
   * written.
   */
  public ForeignObjectException(String object, String owner) {
    super(
        ("%s belongs to someone else: .metadata.ownerReferences does not name %s, and this operator has never written it."
                + " Use another name, or give the object that owner reference to hand it over.")
            .formatted(object, owner),
        409,
        List.of(FieldPath.of("metadata", "ownerReferences")));
  }

  /** For an object that has another controller than the desired owner. */
  public ForeignObjectException(String object, String owner, String controller) {
    super(
        ("%s belongs to someone else: .metadata.ownerReferences names %s as its controller, not %s."
                + " Use another name, or change that owner reference to hand the object over.")
            .formatted(object, controller, owner),
        409,
        List.of(FieldPath.of("metadata", "ownerReferences")));
  }

  private ForeignObjectException(String message) {
    super(message, 409, List.of(FieldPath.of("metadata", "labels")));
  }

  /**
   * For an object without an owner reference whose labels show that it is another owner's child.
   */
  public static ForeignObjectException listedByAnotherOwner(String object, String owner) {
    return new ForeignObjectException(
        "%s belongs to someone else: .metadata.labels show it as the child of another owner than %s. Use another name, or list it as shared() for both."
            .formatted(object, owner));
  }
}
