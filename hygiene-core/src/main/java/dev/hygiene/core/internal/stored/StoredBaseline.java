package dev.hygiene.core.internal.stored;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a restart-inputs annotation tells by itself, before it is compared with any inputs. */
public final class StoredBaseline {
  private StoredBaseline() {}

  /**
   * Whether a workload must be adopted, because nothing that this release can read says what its
   * pods were started with. Either it has no baseline and no hash, or a later release has written
   * them.
   */
  public static boolean isAdoption(@Nullable String stored, @Nullable String hash) {
    return RestartFormat.isNewer(stored)
        || (stored == null && (hash == null || RestartFormat.isNewer(hash)));
  }

  /** Whether a stored restart-inputs annotation can be read. */
  public static boolean isWellFormed(@Nullable String stored) {
    return Baseline.parse(stored) != null;
  }

  /** Whether a stored annotation has a digest for this input. */
  public static boolean hasDigestOf(String name, @Nullable String stored) {
    Baseline before = Baseline.parse(stored);
    return before != null && before.inputs().containsKey(name);
  }

  /** The introduced names in a stored annotation. */
  public static List<Object> introducedIn(@Nullable String stored) {
    Baseline before = Baseline.parse(stored);
    return before == null ? List.of() : before.introduced();
  }

  /** Whether a template's hash is that of the digests in a stored annotation. */
  public static boolean isHashOf(@Nullable String stored, @Nullable String hash) {
    Baseline before = Baseline.parse(stored);
    return before != null && hash != null && hash.startsWith(Baseline.hashOf(before.inputs()));
  }
}
