package dev.hygiene.check.diagnose;

import dev.hygiene.core.drift.Fight;
import java.util.regex.Pattern;

/** Tells what a writer is by the name of its field manager. */
final class Writers {
  /** Follows the name of a writer that uses the scale subresource, as autoscalers do. */
  static final String SCALE = " (scale)";

  private static final Pattern KUBERNETES =
      Pattern.compile(
          "kube-(controller-manager|scheduler|apiserver)|kubelet|k3s|cluster-autoscaler"
              + "|vpa-recommender|clusterrole-aggregation-controller");
  private static final Pattern DEPLOYMENT_TOOL =
      Pattern.compile(
          "argo-?cd.*|(kustomize|helm)-controller|flux.*|helm|fleetagent"
              + "|kubectl(-client-side-apply)?|configsync\\.gke\\.io|pulumi-kubernetes.*"
              + "|kapp|kluctl|tanka|tilt|werf.*");

  private static final Pattern AUTOSCALER = Pattern.compile("(?i)scaler|keda|(?<![a-z])hpa");

  private Writers() {}

  static boolean isKnown(String writer) {
    return !writer.equals(Fight.UNKNOWN_WRITER);
  }

  /** Kubernetes itself, or a user of the scale subresource. What they change alone is their job. */
  static boolean isPlatform(String writer) {
    return isKubernetes(writer) || writer.endsWith(SCALE);
  }

  static boolean isKubernetes(String writer) {
    return KUBERNETES.matcher(writer.replace(SCALE, "")).matches();
  }

  static boolean isAutoscaler(String writer) {
    return AUTOSCALER.matcher(writer).find();
  }

  static boolean isDeploymentTool(String writer) {
    return DEPLOYMENT_TOOL.matcher(writer).matches();
  }

  /** A kubectl command such as {@code edit}, which is likely to be a person's. */
  static boolean isByHand(String writer) {
    return writer.startsWith("kubectl-") && !isDeploymentTool(writer);
  }
}
