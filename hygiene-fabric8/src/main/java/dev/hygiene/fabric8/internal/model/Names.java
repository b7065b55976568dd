package dev.hygiene.fabric8.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Text;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.regex.Pattern;

/** Reads and checks what names an object. */
public final class Names {
  /** fabric8 puts names into a URL as they are, where these would break it or lead elsewhere. */
  private static final Pattern UNFIT_FOR_URL =
      Pattern.compile("[\\p{Cc}\\p{Z}/%?#\"<>\\\\^`{|}\\[\\]]|^\\.\\.?$");

  private Names() {}

  /**
   * The object's name.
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
   * Checks that a request can name the object. What else its kind demands is for the server to say.
   *
   * @throws IllegalArgumentException if it cannot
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

  private static void require(ObjectRef ref, String value, String complaint) {
    if (value.isBlank()) {
      throw new IllegalArgumentException(ref.toString().strip() + ": " + complaint);
    }
  }
}
