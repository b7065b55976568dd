package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.ObjectRef;

/**
 * The object that a call is about.
 *
 * @param builtIn whether its kind is compiled into the API server
 * @param uid the uid that the object must have; empty for any object of this name
 */
public record Target(ObjectRef ref, Shape shape, boolean builtIn, String uid) {
  /** A uid that no existing object has, for a call that may only create. */
  public static final String NOT_YET_CREATED = "-";

  public boolean isSecret() {
    return SecretData.isSecret(ref.apiVersion(), ref.kind());
  }

  /** Whether it is a ConfigMap or a Secret. */
  public boolean holdsFiles() {
    return KindRules.holdsFiles(ref.apiVersion(), ref.kind());
  }
}
