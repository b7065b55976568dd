package dev.hygiene.core.internal.schema;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is particular to some kinds when they are written together, replaced or deleted. */
public final class KindRules {
  private static final String NAMESPACE = "Namespace";
  private static final String CRD = "CustomResourceDefinition.apiextensions.k8s.io";

  /** A token's Secret needs its account, and the server refuses a binding to an unknown role. */
  private static final Map<String, Integer> TURNS =
      Map.of(
          NAMESPACE,
          0,
          CRD,
          0,
          "ServiceAccount",
          1,
          "RoleBinding.rbac.authorization.k8s.io",
          3,
          "ClusterRoleBinding.rbac.authorization.k8s.io",
          3);

  private static final int USUAL_TURN = 2;
  private static final int LAST_TURN = 4;

  /** The kinds whose deletion destroys what no apply brings back. Only the first has namespaces. */
  public static final List<ApiKind> DATA =
      List.of(
          new ApiKind("v1", "PersistentVolumeClaim"),
          new ApiKind("v1", "PersistentVolume"),
          new ApiKind("v1", NAMESPACE),
          new ApiKind("apiextensions.k8s.io/v1", "CustomResourceDefinition"));

  private static final Set<String> HOLD_DATA =
      DATA.stream().map(ApiKind::withGroup).collect(toSet());

  /**
   * What pods read goes after whatever may have pods, and all else in the reverse of its writing.
   */
  public static final Comparator<ObjectRef> ORDER_OF_DELETION =
      Comparator.comparingInt((ObjectRef ref) -> turnOfDeletion(ref.apiKind()))
          .thenComparing(ObjectRef::toString);

  private KindRules() {}

  /** When an object is written, from the lowest. Pods may need anything, so they come last. */
  public static int turnOf(ApiKind kind, boolean hasPods) {
    return hasPods ? LAST_TURN : TURNS.getOrDefault(kind.withGroup(), USUAL_TURN);
  }

  private static int turnOfDeletion(ApiKind kind) {
    return holdsFiles(kind.apiVersion(), kind.kind())
        ? -USUAL_TURN
        : -TURNS.getOrDefault(kind.withGroup(), LAST_TURN);
  }

  /** Whether objects of this kind hold files for pods: ConfigMaps and Secrets. */
  public static boolean holdsFiles(@Nullable String apiVersion, @Nullable String kind) {
    return "v1".equals(apiVersion) && ("ConfigMap".equals(kind) || "Secret".equals(kind));
  }

  /** Whether deleting such an object destroys what no apply brings back. */
  public static boolean holdsData(ApiKind kind) {
    return HOLD_DATA.contains(kind.withGroup());
  }

  /**
   * Whether it runs its pods once. Its pod template can never change, so only a successor has new
   * pods.
   */
  public static boolean runsOnce(ApiKind kind) {
    return kind.is("Job", "batch");
  }

  /** Whether its pods and claims stay when it is replaced, for its successor to adopt. */
  public static boolean leavesPods(ApiKind kind) {
    return kind.is("StatefulSet", "apps");
  }

  /** The subresource through which its annotations change without a new generation. */
  public static String subresourceForAnnotations(ApiKind kind) {
    return kind.is("Deployment", "apps") ? "status" : "";
  }
}
