package dev.hygiene.test.check;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.test.internal.Access;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rights of {@link OperatorCheck#role}: a service account, with the roles that the operator's
 * own manifests bind to it.
 *
 * <p>For example, the manifests have a ClusterRole, a Role for leader election, a binding for each,
 * and the operator's Deployment. The roles and bindings are installed, and the process runs as the
 * account that they name. If there are only roles, an account is made and bound to all of them.
 */
final class Roles {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final String BUILT_IN_ROLE =
      "cluster-admin|admin|edit|view|system:.*|extension-.*";

  /** A service account. */
  record Account(String namespace, String name) {
    Map<String, Object> asSubject() {
      return Map.of("kind", "ServiceAccount", "namespace", namespace, "name", name);
    }

    @Override
    public String toString() {
      return namespace + "/" + name;
    }
  }

  private final String defaultNamespace;
  private final List<Map<String, Object>> roles;
  private final List<Map<String, Object>> bindings = new ArrayList<>();
  private final Account account;

  /**
   * Works out the account and its bindings.
   *
   * @param defaultNamespace where objects go that name none
   */
  Roles(List<Map<String, Object>> objects, String defaultNamespace) {
    this.defaultNamespace = defaultNamespace;
    roles = ofKinds(objects, "Role", "ClusterRole");
    List<Map<String, Object>> given = ofKinds(objects, "RoleBinding", "ClusterRoleBinding");
    List<Account> bound = given.stream().flatMap(this::accountsIn).distinct().toList();
    if (bound.isEmpty()) {
      account = new Account(defaultNamespace, "operator");
      roles.forEach(role -> bindings.add(bindingOf(role)));
    } else {
      account = bound.size() == 1 ? bound.get(0) : accountOfWorkload(objects, bound);
      given.stream()
          .filter(one -> accountsIn(one).anyMatch(account::equals))
          .forEach(bindings::add);
    }
    if (bindings.isEmpty()) {
      throw new IllegalArgumentException(
          "The manifests of --role hold no Role or ClusterRole. Give those that deploy the operator.");
    }
    bindings.forEach(this::requireRoleOf);
  }

  Account account() {
    return account;
  }

  /** Stores the account, roles and bindings, and returns once they are in effect. */
  void install(Rest rest) {
    Map<String, Object> metadata = Map.of("namespace", account.namespace(), "name", account.name());
    apply(rest, Map.of("apiVersion", "v1", "kind", "ServiceAccount", "metadata", metadata));
    roles.forEach(role -> apply(rest, role));
    for (Map<String, Object> binding : bindings) {
      Map<String, Object> ofAccount = new HashMap<>(binding);
      ofAccount.put("subjects", List.of(account.asSubject()));
      apply(rest, ofAccount);
    }
    bindings.forEach(binding -> awaitEffect(rest, binding));
  }

  private Stream<Account> accountsIn(Map<String, Object> binding) {
    return Trees.list(binding.get("subjects")).stream()
        .map(Trees::map)
        .filter(subject -> "ServiceAccount".equals(subject.get("kind")))
        .map(
            subject ->
                new Account(
                    textOr(subject.get("namespace"), statedNamespaceOf(binding)),
                    String.valueOf(subject.get("name"))));
  }

  private static Account accountOfWorkload(List<Map<String, Object>> objects, List<Account> bound) {
    List<String> inUse =
        objects.stream()
            .flatMap(object -> Workload.of(object).filter(Workload::isRunning).stream())
            .flatMap(workload -> workload.references().stream())
            .map(Workload.Reference::label)
            .toList();
    List<Account> used =
        bound.stream().filter(one -> inUse.contains("ServiceAccount/" + one.name())).toList();
    if (used.size() != 1) {
      throw new IllegalArgumentException(
          "The manifests of --role bind several service accounts: %s. Keep only the operator's bindings, or add its Deployment."
              .formatted(bound));
    }
    return used.get(0);
  }

  private Map<String, Object> bindingOf(Map<String, Object> role) {
    Object name = requireNonNull(Trees.get(role, "metadata", "name"));
    return Map.of(
        "apiVersion",
        RBAC + "/v1",
        "kind",
        role.get("kind") + "Binding",
        "metadata",
        Map.of("name", "check-" + name, "namespace", namespaceOf(role)),
        "roleRef",
        Map.of("kind", String.valueOf(role.get("kind")), "name", name));
  }

  private Optional<Map<String, Object>> roleOf(Map<String, Object> binding) {
    return roles.stream()
        .filter(role -> ObjectNames.of(role).equals(roleNameIn(binding)))
        .filter(
            role -> namespaceOf(role).isEmpty() || namespaceOf(role).equals(namespaceOf(binding)))
        .findFirst();
  }

  private void requireRoleOf(Map<String, Object> binding) {
    if (roleOf(binding).isEmpty() && !roleNameIn(binding).matches("\\w+/(" + BUILT_IN_ROLE + ")")) {
      throw new IllegalArgumentException(
          "%s: .roleRef names %s, which the manifests of --role lack. Add it."
              .formatted(ObjectNames.of(binding), roleNameIn(binding)));
    }
  }

  /** Waits until the account may do what the first rule of the binding's role allows. */
  private void awaitEffect(Rest rest, Map<String, Object> binding) {
    roleOf(binding).stream()
        .flatMap(role -> Trees.list(role.get("rules")).stream())
        .filter(rule -> Trees.get(rule, "resources") != null)
        .findFirst()
        .ifPresent(
            rule ->
                Access.await(
                    rest,
                    Access.userOf(account.namespace(), account.name()),
                    Map.of(
                        "namespace", namespaceOf(binding),
                        "verb", first(rule, "verbs"),
                        "group", first(rule, "apiGroups"),
                        "resource", first(rule, "resources"),
                        "name", first(rule, "resourceNames"))));
  }

  private void apply(Rest rest, Map<String, Object> manifest) {
    Map<String, Object> object = Trees.copyMap(manifest);
    String namespace = namespaceOf(object);
    Trees.open(object, "metadata").put("namespace", namespace);
    if (!namespace.isEmpty()) {
      rest.ensureNamespace(namespace);
    }
    String path =
        (object.get("apiVersion") instanceof String version && version.contains("/")
                ? "/apis/" + version
                : "/api/v1")
            + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
            + "/"
            + String.valueOf(object.get("kind")).toLowerCase(Locale.ROOT)
            + "s/"
            + Rest.encode(String.valueOf(Trees.get(object, "metadata", "name")));
    rest.apply(path + "?fieldManager=check&fieldValidation=Strict", object);
  }

  /** Empty for a cluster-scoped role or binding. */
  private String namespaceOf(Map<String, Object> object) {
    return String.valueOf(object.get("kind")).startsWith("Cluster")
        ? ""
        : statedNamespaceOf(object);
  }

  private String statedNamespaceOf(Map<String, Object> object) {
    return textOr(Trees.get(object, "metadata", "namespace"), defaultNamespace);
  }

  private static String roleNameIn(Map<String, Object> binding) {
    return Trees.get(binding, "roleRef", "kind") + "/" + Trees.get(binding, "roleRef", "name");
  }

  private static List<Map<String, Object>> ofKinds(List<Map<String, Object>> all, String... kinds) {
    return all.stream()
        .filter(object -> List.of(kinds).contains(String.valueOf(object.get("kind"))))
        .filter(object -> Objects.toString(object.get("apiVersion")).startsWith(RBAC + "/"))
        .toList();
  }

  private static Object first(Object rule, String list) {
    return Trees.list(Trees.get(rule, list)).stream().findFirst().orElse("");
  }

  private static String textOr(@Nullable Object value, String otherwise) {
    return value instanceof String text && !text.isEmpty() ? text : otherwise;
  }
}
