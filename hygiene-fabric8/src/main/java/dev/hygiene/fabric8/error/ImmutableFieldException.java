package dev.hygiene.fabric8.error;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Text;
import java.util.List;

/**
 * The server does not allow these fields to be changed once the object exists, either at all or in
 * this way.
 *
 * <p>Restore the value, give the object a new name, or have it {@linkplain
 * dev.hygiene.fabric8.HygieneBuilder#recreateIfImmutable replaced}. Common cases are:
 *
 * <ul>
 *   <li>A workload's selector, and a StatefulSet's {@code serviceName} or {@code
 *       volumeClaimTemplates}. {@code kubectl delete --cascade=orphan} keeps the pods.
 *   <li>A Job's pod template, and most of a Pod's spec.
 *   <li>A Service's {@code clusterIP}, including a change to or from headless. A new Service gets a
 *       new address.
 *   <li>A volume claim's storage class, a smaller size, or a larger size before it is bound.
 *       Deleting a claim may delete its data.
 *   <li>A Secret's {@code type}, and the data of a ConfigMap or Secret with {@code immutable:
 *       true}.
 *   <li>A binding's {@code roleRef}, a StorageClass's provisioner or parameters, and a
 *       PriorityClass's value.
 * </ul>
 *
 * <p>Kubernetes has no error code for this, so it is recognised by the wording of the 422. A CRD's
 * rule on {@code oldSelf} counts if it has no message of its own, or one with words such as "is
 * immutable" or "cannot be changed". Otherwise it gives an {@link InvalidObjectException}.
 */
public final class ImmutableFieldException extends WriteRefusedException {
  private static final long serialVersionUID = 1L;

  /** For the named object. */
  public ImmutableFieldException(String object, List<FieldPath> paths) {
    this(object, paths, "");
  }

  /** For the named object, with a sentence that gives the server's reason, or empty text. */
  public ImmutableFieldException(String object, List<FieldPath> paths, String reason) {
    super(
        "%s: %s cannot be changed once the object exists. %sRestore the value, or delete the object so that it is created anew."
            .formatted(object, Text.list(paths, ", "), reason.isEmpty() ? "" : reason + " "),
        422,
        paths);
  }
}
