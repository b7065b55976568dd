package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.tree.FingerprintBuilder;
import dev.hygiene.core.internal.tree.Snapshot;

/**
 * A status to apply.
 *
 * @param snapshot a map whose only field is {@code status}
 * @param seen the copy of the resource from which the author made the status
 * @param partial whether the other fields and conditions that we have written stay
 */
public record DesiredStatus(
    Target target, Snapshot snapshot, Copy seen, FieldOptions fieldOptions, boolean partial)
    implements Intent {
  /** The name of the field, and of its subresource. */
  public static final String STATUS = "status";

  /**
   * A fingerprint of the status and its options, and of the resourceVersions of the author's copy
   * and the live one. It does not cover the content of either copy.
   */
  long fingerprint(Copy live) {
    return FingerprintBuilder.begin()
        .add(target.ref().apiVersion())
        .add(partial ? "partial" : "")
        .add(seen.resourceVersion())
        .add(live.resourceVersion())
        .add(fieldOptions.isEmpty() ? "" : fieldOptions.toString())
        .build()
        .and(snapshot.fingerprint())
        .high();
  }

  @Override
  public String part() {
    return STATUS;
  }

  @Override
  public String toString() {
    return "DesiredStatus";
  }
}
