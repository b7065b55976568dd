package dev.hygiene.core.internal.stored;

import dev.hygiene.core.metadata.MetadataFilter;

/**
 * The labels and annotations that the library writes. They never count as drift, whatever the
 * operator's filter says.
 */
public final class OwnKeys {
  /**
   * On a workload: the objects that the pods of its earlier templates still need, in the format of
   * an {@link OwnerRecord}. Release 0.3 first stored it. Fixture: {@code 0.3.0/old-pods}.
   */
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
            OwnerRecord.JOBS + "*",
            OwnerRecord.CONDITIONS + "*",
            Inventory.PREFIX + "*")
        .ignoreLabels(ChildLabels.PREFIX + "*");
  }
}
