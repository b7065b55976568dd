package dev.hygiene.fabric8.internal.children;

import dev.hygiene.core.internal.ready.ReadyCondition;
import dev.hygiene.core.internal.stored.ChildLabels;
import dev.hygiene.core.internal.stored.JobRun;
import dev.hygiene.core.internal.stored.OwnerRecord;
import dev.hygiene.core.internal.tree.Fingerprint;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered between passes about one set of an owner's children, so that nothing is
 * computed again for an object that has not changed. It holds no desired object, and only digests
 * of ConfigMaps and Secrets. The lock of its {@link KnownChildren} guards it.
 */
final class ChildSet {
  final ChildLabels labels;
  final OwnerRecord jobRecord;

  /** What the last pass has derived from each item of its list. */
  Map<ChildFactory.Item, ChildFactory.Derived> derived = Map.of();

  /** The same for the last pass of {@link DependentWrites}. */
  Map<ObjectRef, DependentWrites.Pods> pods = Map.of();

  /** The digests of the ConfigMaps and Secrets that the last pass has read. */
  Map<ObjectRef, Optional<PodInputs.Digested>> inputs = Map.of();

  /** For each workload, the last baseline that was found to need no migration. */
  final Map<ObjectRef, String> migrated = new HashMap<>();

  /** The Jobs that have a time to live, by name. */
  final Map<String, JobRun> jobs = new HashMap<>();

  /**
   * The Jobs that were run again because their end was not seen, by name, with the digest of what
   * they ran.
   */
  final Map<String, String> repeatedJobs = new HashMap<>();

  /** For each child, the uid and resourceVersion at which it was last found to be ready. */
  final Map<ObjectRef, String> readyVersions = new HashMap<>();

  /** For each workload whose change may wait, the keys that its stored template requires. */
  final Map<ObjectRef, KeptKeys.Required> requiredKeys = new HashMap<>();

  /** The last condition that a caller has asked for. */
  @Nullable ReadyCondition ready;

  ChildSet(ChildLabels labels) {
    this.labels = labels;
    this.jobRecord = OwnerRecord.ofJobs(labels);
  }

  /** Forgets the children that are no longer listed. */
  void retain(Set<Fingerprint> listed) {
    for (Map<ObjectRef, ?> byChild :
        List.<Map<ObjectRef, ?>>of(migrated, readyVersions, requiredKeys)) {
      byChild.keySet().removeIf(child -> !listed.contains(child.key()));
    }
  }
}
