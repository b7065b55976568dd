package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import java.util.List;

/**
 * An object of the desired name exists, and is not ours: another owner controls it, or it shows
 * neither the desired controller nor a manager of ours.
 */
public final class ForeignObjectException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /** For the named object and the owner that it was to get. */
  public ForeignObjectException(String object, String owner) {
    super(
        ("%s belongs to someone else: .metadata.ownerReferences does not name %s, and this operator has never written it."
                + " Use another name, or give the object that owner reference to hand it over.")
            .formatted(object, owner),
        409,
        List.of(FieldPath.of("metadata", "ownerReferences")));
  }

  /** For the named object, the owner that it was to get, and the one that controls it. */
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

  /** For the named object, which has no owner reference, and the owner that wanted it too. */
  public static ForeignObjectException listedByAnotherOwner(String object, String owner) {
    return new ForeignObjectException(
        "%s belongs to someone else: .metadata.labels show it as the child of another owner than %s. Use another name, or list it as shared() for both."
            .formatted(object, owner));
  }
}
