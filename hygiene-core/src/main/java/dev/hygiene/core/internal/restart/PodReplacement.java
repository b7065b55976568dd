package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** What a new pod template does to the pods of a workload. */
public enum PodReplacement {
  /** The workload's controller replaces the pods. */
  AUTOMATIC(""),
  /** The pods run to completion, as a Job's do, and only later pods use the new template. */
  NOT_NEEDED(""),
  /** The object is itself a pod. */
  BARE_POD("nothing replaces a bare pod. Delete it, and it is created anew"),
  /** The pods are kept, as by a ReplicaSet or a ReplicationController. */
  NEVER("a new template replaces no pod of this kind. Delete the old pods"),
  /** The update strategy is OnDelete, so the pods stay until someone deletes them. */
  ON_DELETE("its update strategy is OnDelete. Delete the old pods"),
  /**
   * The CRD allows no restart hash on the template, so a changed input cannot change the template.
   */
  NO_HASH(
      "its CRD allows no annotations on the pod template, so the restart hash cannot roll it. Delete its pods, or add them to the CRD");

  private static final Map<String, PodReplacement> BY_KIND =
      Map.of(
          "ReplicaSet.apps",
          NEVER,
          "ReplicationController",
          NEVER,
          "Job.batch",
          NOT_NEEDED,
          "CronJob.batch",
          NOT_NEEDED);

  private final String obstacle;

  PodReplacement(String obstacle) {
    this.obstacle = obstacle;
  }

  /**
   * How the pods of a stored workload are replaced.
   *
   * @param listed whether {@code applyChildren} writes it. Otherwise the caller holds the hash, and
   *     is expected to use it to delete the pods of an OnDelete workload
   */
  public static PodReplacement of(
      ApiKind kind, Map<String, Object> tree, boolean carriesHash, boolean listed) {
    if (PodTemplates.find(tree) == null) {
      return BARE_POD;
    }
    if (!carriesHash) {
      return NO_HASH;
    }
    return listed && "OnDelete".equals(Trees.get(tree, "spec", "updateStrategy", "type"))
        ? ON_DELETE
        : BY_KIND.getOrDefault(kind.withGroup(), AUTOMATIC);
  }

  /** Whether pods of this kind run to completion, as those of a Job do, and are never replaced. */
  static boolean runsToCompletion(ApiKind kind) {
    return BY_KIND.get(kind.withGroup()) == NOT_NEEDED;
  }

  /** False for the built-in kinds in which a new template never replaces a pod. */
  static boolean rolls(ApiKind kind) {
    return !BY_KIND.containsKey(kind.withGroup());
  }

  /** Why the write will not restart the pods, and what the user can do; empty if it will. */
  public String obstacle(boolean templateChanges) {
    return this == NO_HASH && templateChanges ? "" : obstacle;
  }
}
