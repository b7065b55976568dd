package dev.hygiene.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where an object lives, whatever version of its API is used.
 *
 * @param group empty for the core API
 * @param namespace empty for a cluster-scoped object
 * @param name empty for the whole collection
 */
record Address(String group, String plural, String namespace, String name) {
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\\.apiserver|networking|node|rbac\\.authorization|resource|scheduling|storage)\\.k8s\\.io");
  private static final Pattern PATH =
      Pattern.compile(
          "/(?:api|apis/(?<group>[^/]+))/(?<version>[^/]+)"
              + "(?:/namespaces/(?<namespace>[^/]+)(?=/(?!status$|finalize$)))?"
              + "/(?<plural>[^/]+)(?:/(?<name>[^/]+))?(?:/(?<part>.*))?");

  /** An address as a request names it; {@code part} is the subresource, or empty. */
  record Target(Address address, String version, String part) {
    /** What a request's path leads to, unless that is no resource. */
    static Optional<Target> of(String path) {
      Matcher match = PATH.matcher(path);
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
      return new Target(address.named(name), version, part);
    }

    String collectionPath() {
      return (address.group.isEmpty() ? "/api/" : "/apis/" + address.group + "/")
          + version
          + (address.namespace.isEmpty() ? "" : "/namespaces/" + address.namespace)
          + "/"
          + address.plural;
    }

    String path() {
      return collectionPath() + "/" + encode(address.name);
    }
  }

  /** Whether a CRD defines its kind. */
  boolean isCustom() {
    return group.contains(".") && !BUILT_IN.matcher(group).matches();
  }

  Address named(String other) {
    return new Address(group, plural, namespace, other);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public String toString() {
    return name.isEmpty() ? plural : plural + "/" + name;
  }
}
