package dev.hygiene.test;

import dev.hygiene.core.internal.tree.Trees;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from an audit event which permission a request lacked. */
final class Denials {
  private Denials() {}

  /**
   * The verb and resource that were forbidden, as a role would have to name them. Empty for any
   * other outcome, also for a 403 that no role would cure, such as one for a full quota.
   */
  static Optional<String> in(Map<String, Object> event) {
    if (!Objects.equals(Trees.get(event, "responseStatus", "code"), 403L)) {
      return Optional.empty();
    }
    String verb = String.valueOf(event.get("verb"));
    String target = targetOf(event);
    if ("forbid".equals(Trees.get(event, "annotations", "authorization.k8s.io/decision"))) {
      return Optional.of(verb + " " + target);
    }
    // The request itself was allowed, but the server asks for more on the way.
    String message = Objects.toString(Trees.get(event, "responseStatus", "message"), "");
    if (message.contains("cannot set blockOwnerDeletion")) {
      return Optional.of("update the owner's finalizers, to set blockOwnerDeletion on " + target);
    } else if (message.contains("cannot set an ownerRef")) {
      return Optional.of("delete " + target + ", to change an owner reference");
    } else if (message.contains("attempting to grant RBAC permissions")) {
      return Optional.of("escalate or bind " + target + ", to grant rights that it does not have");
    } else if (message.contains("cannot create resource") || message.endsWith("is forbidden: ")) {
      return Optional.of("create " + target + ", for an apply of a new object");
    }
    return Optional.empty();
  }

  private static String targetOf(Map<String, Object> event) {
    Object object = event.get("objectRef");
    return object == null
        ? "the URL " + String.valueOf(event.get("requestURI")).replaceFirst("\\?.*", "")
        : Trees.get(object, "resource")
            + part("/", Trees.get(object, "subresource"))
            + part(" of ", Trees.get(object, "apiGroup"))
            + part(" in the namespace ", Trees.get(object, "namespace"));
  }

  private static String part(String prefix, @Nullable Object value) {
    return value instanceof String text && !text.isEmpty() ? prefix + text : "";
  }
}
