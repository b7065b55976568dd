package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.time.Duration;
import java.util.Map;

/** Asks the server what a service account may do. */
public final class Access {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private Access() {}

  /** The user name under which the server knows a service account. */
  public static String userOf(String namespace, String account) {
    return "system:serviceaccount:" + namespace + ":" + account;
  }

  /**
   * Waits until the user may make a request. A new role or binding takes effect only once the
   * authorizer's cache has it.
   *
   * @param request the {@code resourceAttributes} of an access review
   */
  public static void await(Rest rest, String user, Map<String, Object> request) {
    Object review = Map.of("spec", Map.of("user", user, "resourceAttributes", request));
    String path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    Wait.until(
        LIMIT,
        () -> Boolean.TRUE.equals(Trees.get(rest.send("POST", path, review), "status", "allowed")));
  }
}
