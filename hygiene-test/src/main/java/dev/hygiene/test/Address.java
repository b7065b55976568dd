package dev.hygiene.test;

import static java.util.Objects.requireNonNullElse;

import dev.hygiene.test.internal.Rest;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies an object or a collection on the server, independently of the API version.
 *
 * @param group empty for the core API
 * @param plural the resource's name in URLs, such as {@code deployments}
 * @param namespace empty for a cluster-scoped object
 * @param name empty for the whole collection
 */
record Address(String group, String plural, String namespace, String name) {
  private static final Pattern BUILT_IN_GROUP =
      Pattern.compile(
          "(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\\.apiserver|networking|node|rbac\\.authorization|resource|scheduling|storage)\\.k8s\\.io");
  private static final Pattern RESOURCE_PATH =
      Pattern.compile(
          "/(?:api|apis/(?<group>[^/]+))/(?<version>[^/]+)"
              + "(?:/namespaces/(?<namespace>[^/]+)(?=/(?!status$|finalize$)))?"
              + "/(?<plural>[^/]+)(?:/(?<name>[^/]+))?(?:/(?<part>.*))?");

  /**
   * An address with the other parts of a request's URL: the API version and the subresource.
   *
   * @param subresource such as {@code status}; empty for the object itself
   */
  record Target(Address address, String version, String subresource) {
    /** Parses a request's path. Empty if it names no resource, as with {@code /version}. */
    static Optional<Target> of(String path) {
      Matcher match = RESOURCE_PATH.matcher(path);
      if (!match.matches()) {
        return Optional.empty();
      }
      UnaryOperator<String> get = name -> requireNonNullElse(match.group(name), "");
      Address address =
          new Address(
              get.apply("group"), get.apply("plural"), get.apply("namespace"), get.apply("name"));
      return Optional.of(new Target(address, get.apply("version"), get.apply("part")));
    }

    Target named(String name) {
      return new Target(address.named(name), version, subresource);
    }

    String collectionPath() {
      return (address.group.isEmpty() ? "/api/" : "/apis/" + address.group + "/")
          + version
          + (address.namespace.isEmpty() ? "" : "/namespaces/" + address.namespace)
          + "/"
          + address.plural;
    }

    String path() {
      return collectionPath() + "/" + Rest.encode(address.name);
    }
  }

  /** Whether this is a custom resource, judging by its API group. */
  boolean isCustom() {
    return group.contains(".") && !BUILT_IN_GROUP.matcher(group).matches();
  }

  /** The API group and the plural, such as {@code apps/deployments} or {@code /pods}. */
  String resource() {
    return group + "/" + plural;
  }

  Address named(String other) {
    return new Address(group, plural, namespace, other);
  }

  @Override
  public String toString() {
    return name.isEmpty() ? plural : plural + "/" + name;
  }
}
