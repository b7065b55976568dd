package dev.hygiene.core.internal.restart;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;

/** What a new pod template does to the pods of a workload. */
public enum PodReplacement {
  /** Its controller replaces them. */
  AUTOMATIC(""),
  /** They run to their end, and the next ones are of the new template. */
  NOT_NEEDED(""),
  /** The object is itself a pod. */
  BARE_POD("nothing replaces a bare pod. Delete it, and it is created anew"),
  /** A ReplicaSet or a ReplicationController keeps them. */
  NEVER("a new template replaces no pod of this kind. Delete the old pods"),
  /** The workload's update strategy leaves that to others. */
  ON_DELETE("its update strategy is OnDelete. Delete the old pods"),
  /** The template has no room for a restart hash, so a changed input cannot make a new one. */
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
   * That of a stored workload.
   *
   * @param listed whether it is in a list of children. Otherwise its author has the hash, and
   *     deletes an OnDelete workload's pods by it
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

  /** Whether pods of this kind run to their end, as those of a Job do, and are never replaced. */
  static boolean runsToCompletion(ApiKind kind) {
    return BY_KIND.get(kind.withGroup()) == NOT_NEEDED;
  }

  /** False for the built-in kinds in which no template ever replaces a pod. */
  static boolean rolls(ApiKind kind) {
    return !BY_KIND.containsKey(kind.withGroup());
  }

  /** Why a restart is still to come after the write, with the cure; empty if the write makes it. */
  public String obstacle(boolean templateChanges) {
    return this == NO_HASH && templateChanges ? "" : obstacle;
  }
}
