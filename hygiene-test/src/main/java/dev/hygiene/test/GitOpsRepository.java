package dev.hygiene.test;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.test.internal.ObjectNames;
import dev.hygiene.test.internal.Rest;
import dev.hygiene.test.internal.Workload;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the user's Git repository, and the GitOps tool that syncs it to the cluster.
 *
 * <p>It holds the manifests as the user wrote them. A sync copies each one, adds the tool's stamps
 * (its bookkeeping labels and annotations), and sends the request that the real tool would. It
 * remembers the stamps and the resourceVersions that its writes produced, so that the scenario can
 * tell the user's changes from the operator's.
 *
 * <p>For example, a sync with {@link GitOpsTool#HELM} applies {@code Widget/web} with a new chart
 * label, and the server answers with version 812. {@link #wrote} is then true for that revision, so
 * it is not blamed on the operator. If the same label and value later appear on a Deployment,
 * {@link #isStamp} shows that the operator copied them.
 */
final class GitOpsRepository {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final MetadataFilter FILTER = MetadataFilter.gitOps();

  private record Manifest(Address.Target target, Map<String, Object> object) {}

  private final Rest rest;
  private final Journal journal;
  private final boolean overridesNamespace;
  private String namespace;
  private final Map<Address, Manifest> manifests = new LinkedHashMap<>();

  // An immutable copy of the manifests' keys, because the audit webhook's threads read it.
  private volatile Set<Address> addresses = Set.of();

  // A deleted object keeps its manifest, so that it is still known as the user's while it goes.
  private final Set<Address> deleted = new HashSet<>();
  private final Map<Address, Map<String, Object>> lastHelmRelease = new HashMap<>();
  private final Set<Long> versionsWritten = new HashSet<>();
  private final Set<Map.Entry<String, Object>> stamps = new HashSet<>();
  private int commitNumber;

  /**
   * Creates a repository with no manifests.
   *
   * @param overridesNamespace if true, every namespaced object is moved to {@code namespace};
   *     otherwise only those that name no namespace go there
   */
  GitOpsRepository(Rest rest, Journal journal, String namespace, boolean overridesNamespace) {
    this.overridesNamespace = overridesNamespace;
    this.rest = rest;
    this.journal = journal;
    this.namespace = namespace;
  }

  /**
   * Adds the objects, each replacing any manifest of the same kind and name, and syncs. If the
   * server refuses one, the repository goes back to its previous manifests.
   */
  void commit(List<Map<String, Object>> objects, GitOpsTool tool) {
    Map<Address, Manifest> before = new LinkedHashMap<>(manifests);
    Set<Address> deletedBefore = Set.copyOf(deleted);
    add(objects);
    try {
      sync(tool);
    } catch (KubernetesClientException e) {
      manifests.clear();
      manifests.putAll(before);
      deleted.addAll(deletedBefore);
      addresses = Set.copyOf(manifests.keySet());
      throw e;
    }
  }

  private void add(List<Map<String, Object>> objects) {
    Set<String> statedNamespaces = new TreeSet<>();
    for (Map<String, Object> object : objects) {
      if (Trees.get(object, "metadata", "namespace") instanceof String name && !name.isEmpty()) {
        statedNamespaces.add(name);
      }
    }
    if (!overridesNamespace) {
      statedNamespaces.forEach(rest::ensureNamespace);
      namespace =
          manifests.isEmpty() && statedNamespaces.size() == 1
              ? statedNamespaces.iterator().next()
              : namespace;
    } else if (statedNamespaces.size() > 1) {
      throw new IllegalArgumentException(
          "The manifests are in the namespaces "
              + statedNamespaces
              + ", and a scenario has one. Use one at a time.");
    }
    Map<Address, Manifest> added = new LinkedHashMap<>();
    for (Map<String, Object> object : objects) {
      Manifest manifest = resolve(object);
      Address address = manifest.target().address();
      boolean definesStatedNamespace =
          "Namespace".equals(object.get("kind")) && statedNamespaces.contains(address.name());
      if (!definesStatedNamespace && added.put(address, manifest) != null) {
        throw new IllegalArgumentException(
            object.get("kind") + "/" + address.name() + " is in the manifests twice. Keep one.");
      }
    }
    manifests.putAll(added);
    deleted.removeAll(added.keySet());
    addresses = Set.copyOf(manifests.keySet());
  }

  /** Applies every manifest, as the tool would after a new commit. */
  void sync(GitOpsTool tool) {
    commitNumber++;
    if (tool == GitOpsTool.ARGO_CD && current().allMatch(this::isInSyncForArgoCd)) {
      return;
    }
    for (Manifest manifest : current().toList()) {
      journal.follow(manifest.target());
      Map<String, Object> wanted = withStamps(manifest, tool);
      Map<String, Object> live = rest.find(manifest.target().path());
      Map<String, Object> reply =
          tool.method == GitOpsTool.Method.SERVER_SIDE
              ? applyOnServer(manifest.target(), wanted, live, tool)
              : applyOnClient(manifest.target(), wanted, live, tool);
      // A write that changes nothing returns the existing resourceVersion, which the operator may
      // have produced.
      if (Revision.versionOf(reply) != Revision.versionOf(live)) {
        versionsWritten.add(Revision.versionOf(reply));
      }
    }
  }

  /**
   * Copies of the manifests whose kind and name match the pattern.
   *
   * @throws IllegalArgumentException if there is none
   */
  List<Map<String, Object>> copiesOf(String pattern) {
    return matching(pattern).stream().map(manifest -> Trees.copyMap(manifest.object())).toList();
  }

  /** Removes the manifests that match any of the patterns, and deletes their objects. */
  void delete(List<String> patterns) {
    List<Manifest> chosen = patterns.stream().flatMap(one -> matching(one).stream()).toList();
    for (Manifest manifest : chosen) {
      deleted.add(manifest.target().address());
      lastHelmRelease.remove(manifest.target().address());
      if (rest.find(manifest.target().path()) != null) {
        rest.send("DELETE", manifest.target().path(), Map.of("propagationPolicy", "Background"));
      }
    }
  }

  private List<Manifest> matching(String pattern) {
    Predicate<String> wanted = ObjectNames.matching(pattern);
    List<Manifest> found =
        current().filter(manifest -> wanted.test(ObjectNames.of(manifest.object()))).toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no manifest of %s. There are %s."
              .formatted(pattern, current().map(Manifest::object).map(ObjectNames::of).toList()));
    }
    return found;
  }

  private Stream<Manifest> current() {
    return manifests.values().stream()
        .filter(manifest -> !deleted.contains(manifest.target().address()));
  }

  /** The operator's default namespace. */
  String namespace() {
    return namespace;
  }

  /**
   * Whether the operator is expected to reconcile this kind. The primary kinds are those of the
   * custom resources among the manifests or, if there are none, those of all the manifests.
   */
  boolean isOfPrimaryKind(Address address) {
    return (address.isCustom() || !hasCustomResource())
        && addresses.stream()
            .anyMatch(
                applied ->
                    applied.group().equals(address.group())
                        && applied.plural().equals(address.plural()));
  }

  /** Whether this is one of the user's objects, and of a primary kind. */
  boolean isResource(Address address) {
    return addresses.contains(address) && isOfPrimaryKind(address);
  }

  /**
   * The object as a workload, if it is one. A pod template in the user's own custom resource is
   * only input for the operator, and runs no pod.
   */
  Optional<Workload> workloadOf(Revision revision) {
    return revision.address().isCustom() && addresses.contains(revision.address())
        ? Optional.empty()
        : Workload.of(revision.object());
  }

  boolean hasCustomResource() {
    return addresses.stream().anyMatch(Address::isCustom);
  }

  boolean isEmpty() {
    return addresses.isEmpty();
  }

  /** The user's manifest of this object, or null if there is none. */
  @Nullable Map<String, Object> manifest(Address address) {
    Manifest manifest = manifests.get(address);
    return manifest == null ? null : manifest.object();
  }

  /** Whether a sync made this revision. */
  boolean wrote(Revision revision) {
    return versionsWritten.contains(revision.version());
  }

  /** Whether one of the user's objects ever had this stamp, with this value. */
  boolean isStamp(String key, @Nullable Object value) {
    return value instanceof String && stamps.contains(Map.entry(key, value));
  }

  /** Looks up the object's resource through API discovery, and sets its namespace. */
  private Manifest resolve(Map<String, Object> object) {
    String apiVersion = String.valueOf(object.get("apiVersion"));
    Map<String, Object> metadata = Trees.open(object, "metadata");
    String name = String.valueOf(metadata.get("name"));
    int slash = apiVersion.indexOf('/');
    String api = (slash < 0 ? "/api/" : "/apis/") + Rest.encode(apiVersion).replace("%2F", "/");
    Map<String, Object> resource =
        Trees.list(Trees.get(rest.find(api), "resources")).stream()
            .map(Trees::map)
            .filter(candidate -> Objects.equals(candidate.get("kind"), object.get("kind")))
            .filter(candidate -> !String.valueOf(candidate.get("name")).contains("/"))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "%s/%s: the server has no such kind in %s. Check the spelling, or install its CRD."
                            .formatted(object.get("kind"), name, apiVersion)));
    boolean namespaced = Objects.equals(resource.get("namespaced"), true);
    String targetNamespace =
        !overridesNamespace
                && metadata.get("namespace") instanceof String stated
                && !stated.isEmpty()
            ? stated
            : namespace;
    metadata.compute("namespace", (key, old) -> namespaced ? targetNamespace : null);
    Address address =
        new Address(
            apiVersion.substring(0, Math.max(slash, 0)),
            String.valueOf(resource.get("name")),
            namespaced ? targetNamespace : "",
            name);
    return new Manifest(new Address.Target(address, apiVersion.substring(slash + 1), ""), object);
  }

  private Map<String, Object> withStamps(Manifest manifest, GitOpsTool tool) {
    Map<String, Object> object = Trees.copyMap(manifest.object());
    Trees.map(Trees.get(object, "metadata", "annotations")).keySet().remove(LAST_APPLIED);
    Address address = manifest.target().address();
    String identity =
        address.group()
            + "/"
            + object.get("kind")
            + ":"
            + address.namespace()
            + "/"
            + address.name();
    var sync = new GitOpsTool.Sync(object, identity, Json.write(object), namespace, commitNumber);
    tool.stamp(sync);
    if (tool.method == GitOpsTool.Method.CLIENT_SIDE) {
      Trees.open(object, "metadata", "annotations");
      sync.annotation(LAST_APPLIED, Json.write(object) + "\n");
    }
    rememberStamps(Trees.get(object, "metadata", "labels"), FILTER::isStampLabel);
    rememberStamps(Trees.get(object, "metadata", "annotations"), FILTER::isStampAnnotation);
    return object;
  }

  private void rememberStamps(@Nullable Object keys, Predicate<String> isStamp) {
    Trees.map(keys).entrySet().stream()
        .filter(entry -> isStamp.test(entry.getKey()))
        .forEach(entry -> stamps.add(Map.entry(entry.getKey(), entry.getValue())));
  }

  private boolean isInSyncForArgoCd(Manifest manifest) {
    Map<String, Object> live = rest.find(manifest.target().path());
    Map<String, Object> lastApplied = lastAppliedIn(live);
    if (live == null) {
      return false;
    }
    Map<String, Object> wanted = withStamps(manifest, GitOpsTool.ARGO_CD);
    Trees.open(wanted, "metadata", "annotations").remove(LAST_APPLIED);
    Map<String, Object> compared = Trees.map(MergePatch.withoutAdditions(lastApplied, live));
    // The server stores stringData as data, so an unchanged manifest never finds it again.
    compared.computeIfAbsent("stringData", lastApplied::get);
    return MergePatch.threeWay(lastApplied, wanted, compared).isEmpty();
  }

  private static Map<String, Object> lastAppliedIn(@Nullable Map<String, Object> live) {
    return Trees.get(live, "metadata", "annotations", LAST_APPLIED) instanceof String text
        ? Trees.map(Json.readObject(text.strip()))
        : Map.of();
  }

  private Map<String, Object> applyOnClient(
      Address.Target target,
      Map<String, Object> wanted,
      @Nullable Map<String, Object> live,
      GitOpsTool tool) {
    Object lastApplied =
        tool.method == GitOpsTool.Method.HELM_RELEASE
            ? lastHelmRelease.put(target.address(), wanted)
            : lastAppliedIn(live);
    String query = "?fieldValidation=Strict&fieldManager=" + tool.manager;
    if (live == null) {
      return rest.send("POST", target.collectionPath() + query, wanted);
    }
    // Helm 3 patches a custom resource by comparing only the old and the new release, so it does
    // not undo drift.
    boolean ignoresLive =
        tool.method == GitOpsTool.Method.HELM_RELEASE
            && lastApplied != null
            && target.address().isCustom();
    Map<String, Object> patch =
        MergePatch.threeWay(
            Trees.map(lastApplied), wanted, ignoresLive ? Trees.map(lastApplied) : live);
    return patch.isEmpty() ? live : rest.merge(target.path() + query, patch);
  }

  private Map<String, Object> applyOnServer(
      Address.Target target,
      Map<String, Object> wanted,
      @Nullable Map<String, Object> live,
      GitOpsTool tool) {
    String path = target.path() + "?fieldManager=" + tool.manager;
    if (tool == GitOpsTool.FLUX_2) {
      takeOverFromKubectl(path, Trees.map(live), tool.manager);
    }
    return rest.apply(path, wanted);
  }

  // Flux merges the managedFields entries of kubectl, and of its own client-side applies, into its
  // own. Its next apply then removes every field that those set and Git does not have.
  private void takeOverFromKubectl(String path, Map<String, Object> live, String manager) {
    List<ManagedEntry> entries = new ArrayList<>(Diff.entries(live));
    Predicate<ManagedEntry> kubectl =
        entry ->
            (entry.manager().startsWith("kubectl")
                    || (entry.manager().equals(manager) && !entry.isApply()))
                && entry.subresource().isEmpty();
    if (entries.stream().noneMatch(kubectl)) {
      return;
    }
    List<ManagedEntry> merged =
        entries.stream().filter(kubectl.or(entry -> entry.isApplyOf(manager, ""))).toList();
    entries.removeAll(merged);
    ManagedEntry first = merged.get(0);
    entries.add(
        new ManagedEntry(manager, ManagedEntry.APPLY, first.apiVersion(), "", first.time(), null)
            .owning(merged.stream().flatMap(entry -> entry.paths().stream()).toList()));
    Object managedFields = entries.stream().map(ManagedEntry::toTree).toList();
    rest.merge(path, Map.of("metadata", Map.of("managedFields", managedFields)));
  }
}
