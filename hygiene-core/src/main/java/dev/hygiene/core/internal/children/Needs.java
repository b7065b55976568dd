package dev.hygiene.core.internal.children;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.restart.PodTemplates;
import dev.hygiene.core.internal.restart.References;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.tree.ApiKind;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The objects that pods need in order to start, each as {@code KIND/NAME}. Besides the ConfigMaps
 * and Secrets that they read, these include their service account, pull Secrets and claims.
 */
public record Needs(Set<String> required, Set<String> optional) {
  private static final String SECRET = "Secret";
  private static final String ACCOUNT = "ServiceAccount";
  private static final String CLAIM = "PersistentVolumeClaim";

  /** Where a pod's spec names objects that its containers do not read, by their kind. */
  private static final Map<String, List<Path>> IN_POD =
      Map.of(
          SECRET,
          paths(
              ".imagePullSecrets[*].name",
              ".volumes[*][*].secretRef.name",
              ".volumes[*].csi.nodePublishSecretRef.name",
              ".volumes[*].azureFile.secretName"),
          CLAIM,
          paths(".volumes[*].persistentVolumeClaim.claimName"),
          "PriorityClass.scheduling.k8s.io",
          paths(".priorityClassName"),
          "RuntimeClass.node.k8s.io",
          paths(".runtimeClassName"),
          "ResourceClaim.resource.k8s.io",
          paths(".resourceClaims[*].resourceClaimName"),
          "ResourceClaimTemplate.resource.k8s.io",
          paths(".resourceClaims[*].resourceClaimTemplateName"));

  /** Admission copies an account's pull Secrets into each of its pods. */
  private static final Path IN_ACCOUNT = Path.parse(".imagePullSecrets[*].name");

  /** Whether pods can need an object of this kind. */
  public static boolean mayInclude(ApiKind kind) {
    String name = kind.withGroup();
    return name.equals("ConfigMap") || name.equals(ACCOUNT) || IN_POD.containsKey(name);
  }

  /** Whether an object of this kind can need another. */
  public static boolean mayHaveNeeds(ApiKind kind) {
    return isAccount(kind) || !(mayInclude(kind) || KindRules.holdsData(kind));
  }

  /** A ServiceAccount is the only kind without pods that needs other objects: its pull Secrets. */
  public static boolean isAccount(ApiKind kind) {
    return kind.withGroup().equals(ACCOUNT);
  }

  /** The object as {@code KIND/NAME}. */
  public static String nameOf(ObjectRef object) {
    return object.apiKind().withGroup() + "/" + object.name();
  }

  /** The needs of a workload, a pod or a service account; none for any other object. */
  public static Needs of(ObjectRef ref, Map<String, Object> object) {
    Needs needs = new Needs(new TreeSet<>(), new TreeSet<>());
    if (isAccount(ref.apiKind())) {
      needs.require(SECRET, IN_ACCOUNT.valuesIn(object));
    }
    if (!PodTemplates.hasPods(object)) {
      return needs;
    }
    References.of(object)
        .forEach(
            (input, use) ->
                (use.required() ? needs.required : needs.optional).add(input.inputName()));
    Object spec =
        requireNonNullElse(PodTemplates.find(object), Path.ROOT).field("spec").valueIn(object);
    IN_POD.forEach(
        (kind, paths) -> paths.forEach(path -> needs.require(kind, path.valuesIn(spec))));
    needs.require(
        ACCOUNT,
        Stream.of(
                Trees.get(spec, "serviceAccountName"), Trees.get(spec, "serviceAccount"), "default")
            .filter(name -> name != null && !name.equals(""))
            .limit(1));
    needs.optional.removeAll(needs.required);
    return needs;
  }

  /**
   * The objects that pods with these needs would lose if only those of the next template were kept.
   * An input that is optional in both is not included: deleting it is an ordinary change, which
   * rolls the pods.
   */
  public Set<String> beyond(Needs next) {
    Set<String> lost = new TreeSet<>(optional);
    lost.removeAll(next.optional);
    lost.addAll(required);
    lost.removeAll(next.required);
    return lost;
  }

  private void require(String kind, Stream<Object> names) {
    names.forEach(name -> required.add(kind + "/" + name));
  }

  private static List<Path> paths(String... patterns) {
    return Stream.of(patterns).map(Path::parse).toList();
  }
}
