package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.regex.Pattern;

/** Reads and validates an object's apiVersion, kind, namespace and name. */
public final class Names {
  /**
   * fabric8 does not encode names in URLs, so these would break the URL or address another
   * resource.
   */
  private static final Pattern UNFIT_FOR_URL =
      Pattern.compile("[\\p{Cc}\\p{Z}/%?#\"<>\\\\^`{|}\\[\\]]|^\\.\\.?$");

  private Names() {}

  /**
   * The reference to an object.
   *
   * @throws IllegalArgumentException if it has no name, kind or apiVersion
   */
  public static ObjectRef of(HasMetadata object) {
    ObjectMeta metadata =
        requireNonNull(object, "The object is null. Pass a Kubernetes object.").getMetadata();
    ObjectRef ref =
        new ObjectRef(
            requireNonNullElse(object.getApiVersion(), ""),
            requireNonNullElse(object.getKind(), ""),
            metadata == null ? "" : requireNonNullElse(metadata.getNamespace(), ""),
            metadata == null ? "" : requireNonNullElse(metadata.getName(), ""));
    require(ref, ref.kind(), ".kind is missing. Set it.");
    require(ref, ref.apiVersion(), ".apiVersion is missing. Set it.");
    require(
        ref,
        ref.name(),
        ".metadata.name is missing. Set it: server-side apply cannot use generateName.");
    return ref;
  }

  /**
   * Checks that the name and namespace can be put into a URL. The server validates the rest.
   *
   * @throws IllegalArgumentException if they cannot
   */
  public static void requireAddressable(ObjectRef ref) {
    requireAddressable(ref.kind(), "namespace", ref.namespace());
    requireAddressable(ref.kind(), "name", ref.name());
  }

  private static void requireAddressable(String kind, String field, String value) {
    if (UNFIT_FOR_URL.matcher(value).find()) {
      throw new IllegalArgumentException(
          "%s: .metadata.%s is %s, which is no valid name. Use lower-case letters, digits and '-'."
              .formatted(kind, field, Text.value(value)));
    }
  }

  private static void require(ObjectRef ref, String value, String problem) {
    if (value.isBlank()) {
      throw new IllegalArgumentException(ref.toString().strip() + ": " + problem);
    }
  }
}
