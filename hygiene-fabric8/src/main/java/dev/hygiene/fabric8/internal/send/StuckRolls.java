package dev.hygiene.fabric8.internal.send;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.restart.RunningPods;
import dev.hygiene.core.internal.restart.StuckPods;
import dev.hygiene.core.internal.restart.Workload;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.model.Names;
import dev.hygiene.fabric8.internal.model.ObjectCopy;
import dev.hygiene.fabric8.internal.server.Refusal;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Warns about a StatefulSet whose roll is blocked by {@link StuckPods}, or deletes those pods if
 * {@code deleteStuckPods} accepts it. Safe across threads.
 */
final class StuckRolls {
  private static final int MAX_PODS = 10_000;

  private final Wiring wiring;

  /**
   * The pods already deleted, by StatefulSet, name and target revision. If one comes back at its
   * old revision, it is not deleted again, which would loop.
   */
  private final Cache<String, Boolean> deleted =
      Caffeine.newBuilder().maximumSize(MAX_PODS).executor(Runnable::run).build();

  /** The last finding for each version of a StatefulSet, by its uid and resourceVersion. */
  private final Cache<String, String> findings =
      Caffeine.newBuilder().maximumSize(MAX_PODS).executor(Runnable::run).build();

  StuckRolls(Wiring wiring) {
    this.wiring = wiring;
  }

  /**
   * Checks a workload that has just been applied. It sends no request unless the status shows an
   * unready pod during a roll.
   */
  void check(HasMetadata applied, ApplyContext context) {
    ObjectRef ref = Names.of(applied);
    Copy cached = new ObjectCopy<>(applied, wiring.models());
    if (!StuckPods.mayExist(cached)) {
      return;
    }
    RunningPods pods =
        wiring
            .server()
            .pods(
                ref,
                RunningPods.selectorOf(Workload.of(cached, wiring.settings().options().manager())));
    if (pods.forbidden() && Trees.get(cached.content(true), "status", "updatedReplicas") == null) {
      warn(
          applied,
          "its roll cannot begin while a pod is not ready. If that pod is of an earlier revision, delete it. Let the operator list pods to have it named.");
    }
    // Read the StatefulSet after its pods, so that a pod of a newer revision is not mistaken for an
    // outdated one.
    Copy fresh = StuckPods.among(pods, cached).isEmpty() ? null : wiring.server().get(ref, applied);
    if (fresh == null) {
      return;
    }
    for (Map<String, Object> tree : StuckPods.among(pods, fresh)) {
      Pod pod = wiring.models().convert(tree, Pod.class);
      String name = pod.getMetadata().getName();
      String key = fresh.uid() + name + Trees.get(fresh.content(true), "status", "updateRevision");
      if (!wiring.settings().stuckPodsDeleted().test(applied)
          || deleted.getIfPresent(key) != null) {
        findings.put(
            versionOf(applied),
            "its pod " + name + " is of an earlier revision and not ready. Delete that pod.");
        warn(
            applied,
            "its roll is stuck on the pod %s, which is of an earlier revision and not ready. Delete that pod, or have deleteStuckPods do it."
                .formatted(name));
      } else if (context.confirmation().objection(Confirmation.Write.RESTART) == null
          && delete(pod)
          && !wiring.server().isDryRun()) {
        deleted.put(key, true);
      }
    }
  }

  @Nullable String whyStuck(HasMetadata workload) {
    return findings.getIfPresent(versionOf(workload));
  }

  private static String versionOf(HasMetadata workload) {
    return workload.getMetadata().getUid() + workload.getMetadata().getResourceVersion();
  }

  /** False if the pod has changed since it was listed. */
  private boolean delete(Pod pod) {
    try {
      wiring.server().delete(new ObjectCopy<>(pod, wiring.models()), false);
    } catch (KubernetesClientException e) {
      if (new Refusal(e).isOutdated() || new Refusal(e).isNotFound()) {
        return false;
      }
      throw e;
    }
    wiring
        .listeners()
        .tell(
            listener ->
                listener.deleted(
                    pod, "it is outdated and not ready, and holds up the roll of its StatefulSet"));
    return true;
  }

  private void warn(HasMetadata workload, String message) {
    wiring
        .listeners()
        .warnOnce(
            workload, Names.of(workload) + "@" + workload.getMetadata().getGeneration(), message);
  }
}
