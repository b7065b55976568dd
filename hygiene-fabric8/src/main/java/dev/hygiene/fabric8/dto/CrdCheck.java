package dev.hygiene.fabric8.dto;

import static java.util.stream.Collectors.joining;

import dev.hygiene.core.field.FieldPath;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.List;

/**
 * The differences between a resource class and its CRD that will make writes fail or lose data. Run
 * the check at start-up or in a test.
 *
 * <p>It does not evaluate ranges, patterns or CEL rules, because those depend on values.
 *
 * @param subject the resource's kind and version
 * @param problems empty if the two agree
 */
public record CrdCheck(String subject, List<Problem> problems) {
  /** Copies the problems. */
  public CrdCheck {
    problems = List.copyOf(problems);
  }

  /**
   * Compares a class with the installed CRD, in one request. If the client may not read the CRD,
   * the result has a {@link Kind#NOT_PERMITTED} problem.
   *
   * @throws KubernetesClientException if the request fails for another reason
   */
  public static CrdCheck of(KubernetesClient client, Class<? extends HasMetadata> type) {
    String name = HasMetadata.getFullResourceName(type);
    CustomResourceDefinition crd;
    try {
      crd = client.apiextensions().v1().customResourceDefinitions().withName(name).get();
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
        throw e;
      }
      return only(
          type,
          Kind.NOT_PERMITTED,
          "this client may not read the CRD %s, so nothing was compared. Grant it get on customresourcedefinitions.apiextensions.k8s.io for that name."
              .formatted(name));
    }
    return crd == null
        ? only(type, Kind.NOT_SERVED, "the CRD " + name + " is not installed. Apply it.")
        : of(crd, type);
  }

  /** Compares a class with a CRD, such as one loaded from a manifest. It sends no request. */
  public static CrdCheck of(CustomResourceDefinition crd, Class<? extends HasMetadata> type) {
    return new CrdCheck(subject(type), SchemaComparison.of(crd, type));
  }

  /** Whether the class was compared with the CRD and no problem was found. */
  public boolean isEmpty() {
    return problems.isEmpty();
  }

  /** One line for each problem. */
  @Override
  public String toString() {
    return isEmpty()
        ? subject + ": the class and the CRD agree."
        : problems.stream().map(problem -> subject + ": " + problem).collect(joining("\n"));
  }

  private static CrdCheck only(Class<? extends HasMetadata> type, Kind kind, String message) {
    return new CrdCheck(subject(type), List.of(new Problem(kind, FieldPath.of(), message)));
  }

  private static String subject(Class<? extends HasMetadata> type) {
    return HasMetadata.getKind(type) + " " + HasMetadata.getApiVersion(type);
  }

  /**
   * One difference between the class and the CRD.
   *
   * @param path the field; empty if the problem concerns the whole resource
   * @param message what will happen, and how to fix it
   */
  public record Problem(Kind kind, FieldPath path, String message) {
    @Override
    public String toString() {
      return path.equals(FieldPath.of()) ? message : path + " " + message;
    }
  }

  /** The kinds of problem. */
  public enum Kind {
    /** The client may not read CRDs, so nothing is known. */
    NOT_PERMITTED,
    /** The CRD, the class's version or the status subresource is missing, or the scope differs. */
    NOT_SERVED,
    /** The CRD lacks the field: an update drops it, and an apply fails. */
    UNDECLARED,
    /** The server refuses values that the class writes, or requires a field that it omits. */
    REFUSED,
    /** The class and the CRD have different defaults for the field. */
    DEFAULT_DIFFERS
  }
}
