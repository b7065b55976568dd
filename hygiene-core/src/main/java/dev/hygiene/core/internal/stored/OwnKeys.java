package dev.hygiene.core.internal.stored;

import dev.hygiene.core.metadata.MetadataFilter;

/**
 * The labels and annotations that the library writes. They never count as drift, whatever the
 * author's filter says.
 */
public final class OwnKeys {
  /** On a workload: what the pods of its earlier templates still need. */
  public static final String OLD_PODS_NEED = "hygiene.dev/old-pods-need";

  private OwnKeys() {}

  /** The filter, with all these keys as stamps. */
  public static MetadataFilter ignoredBy(MetadataFilter filter) {
    return filter
        .ignoreAnnotations(
            RestartFormat.INPUTS,
            RestartFormat.HASH,
            ReceiptAnnotation.PREFIX + "*",
            SharedItemsRecord.KEY + "*",
            OLD_PODS_NEED,
            OwnerRecord.KINDS + "*",
            OwnerRecord.JOBS + "*")
        .ignoreLabels(ChildLabels.PREFIX + "*");
  }
}
