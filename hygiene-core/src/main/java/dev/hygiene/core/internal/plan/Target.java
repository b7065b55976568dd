package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.schema.SecretData;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.tree.ObjectRef;

/**
 * The object that a call is about.
 *
 * @param builtIn whether its kind is compiled into the API server
 * @param uid the one object of this name that is meant; empty for whichever exists
 */
public record Target(ObjectRef ref, Shape shape, boolean builtIn, String uid) {
  /** As the uid, means an object that is yet to be created, and so none that exists. */
  public static final String UNBORN = "-";

  /** Whether it is a Secret. */
  public boolean isSecret() {
    return SecretData.isSecret(ref.apiVersion(), ref.kind());
  }

  /** Whether it is a ConfigMap or a Secret. */
  public boolean holdsFiles() {
    return KindRules.holdsFiles(ref.apiVersion(), ref.kind());
  }
}
