package dev.hygiene.core.internal.schema;

import static java.util.stream.Collectors.toSet;

import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rules for particular kinds, on the order of writes, on replacement and on deletion. */
public final class KindRules {
  private static final String NAMESPACE = "Namespace";
  private static final String CRD = "CustomResourceDefinition.apiextensions.k8s.io";

  /**
   * Lower numbers are written first. A token Secret needs its ServiceAccount, and the server
   * refuses a binding to a role that does not exist yet.
   */
  private static final Map<String, Integer> WRITE_ORDER =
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

  private static final int DEFAULT_POSITION = 2;

  /** The position of workloads in the write order. */
  public static final int LAST_POSITION = 4;

  /**
   * The kinds whose deletion destroys data that no apply can restore. Only the first is namespaced.
   */
  public static final List<ApiKind> DATA =
      List.of(
          new ApiKind("v1", "PersistentVolumeClaim"),
          new ApiKind("v1", "PersistentVolume"),
          new ApiKind("v1", NAMESPACE),
          new ApiKind("apiextensions.k8s.io/v1", "CustomResourceDefinition"));

  private static final Set<String> HOLD_DATA =
      DATA.stream().map(ApiKind::withGroup).collect(toSet());

  /**
   * The reverse of the write order. Any kind without a rule may have pods, so it is deleted before
   * the ConfigMaps and Secrets that pods read.
   */
  public static final Comparator<ObjectRef> ORDER_OF_DELETION =
      Comparator.comparingInt((ObjectRef ref) -> deletionPosition(ref.apiKind()))
          .thenComparing(ObjectRef::toString);

  private KindRules() {}

  /**
   * An object's position in the write order, lowest first. Workloads come last, because their pods
   * may need any other object.
   */
  public static int turnOf(ApiKind kind, boolean hasPods) {
    return hasPods ? LAST_POSITION : WRITE_ORDER.getOrDefault(kind.withGroup(), DEFAULT_POSITION);
  }

  private static int deletionPosition(ApiKind kind) {
    return holdsFiles(kind.apiVersion(), kind.kind())
        ? -DEFAULT_POSITION
        : -WRITE_ORDER.getOrDefault(kind.withGroup(), LAST_POSITION);
  }

  /** Whether objects of this kind hold files for pods: ConfigMaps and Secrets. */
  public static boolean holdsFiles(@Nullable String apiVersion, @Nullable String kind) {
    return "v1".equals(apiVersion) && ("ConfigMap".equals(kind) || "Secret".equals(kind));
  }

  /** Whether the kind is one of {@link #DATA}, in any version. */
  public static boolean holdsData(ApiKind kind) {
    return HOLD_DATA.contains(kind.withGroup());
  }

  /**
   * Whether the kind runs its pods once. Its pod template is immutable, so new pods take a new
   * object.
   */
  public static boolean runsOnce(ApiKind kind) {
    return kind.is("Job", "batch");
  }

  /** Whether the pods and claims stay when such an object is replaced, for the new one to adopt. */
  public static boolean leavesPods(ApiKind kind) {
    return kind.is("StatefulSet", "apps");
  }

  /**
   * The subresource through which to patch annotations. A Deployment's generation rises when its
   * annotations change, unless they are written through its status.
   */
  public static String subresourceForAnnotations(ApiKind kind) {
    return kind.is("Deployment", "apps") ? "status" : "";
  }
}
