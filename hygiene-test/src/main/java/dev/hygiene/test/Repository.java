package dev.hygiene.test;

import dev.hygiene.core.internal.compare.Diff;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.test.internal.Rest;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The user's manifests, and the syncs that bring them to the cluster. */
final class Repository {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final MetadataFilter FILTER = MetadataFilter.gitOps();

  private record Manifest(Address.Target target, Map<String, Object> object) {}

  private final Rest rest;
  private final Journal journal;
  private final boolean moves;
  private String namespace;
  private final Map<Address, Manifest> manifests = new LinkedHashMap<>();

  // The audit's threads read this one.
  private volatile Set<Address> addresses = Set.of();
  private final Map<Address, Map<String, Object>> helmRelease = new HashMap<>();
  private final Set<Long> versionsWritten = new HashSet<>();
  private final Set<Map.Entry<String, Object>> stamps = new HashSet<>();
  private int commit;

  /**
   * An empty one.
   *
   * @param moves whether objects move to the namespace; otherwise it is for those that state none
   */
  Repository(Rest rest, Journal journal, String namespace, boolean moves) {
    this.moves = moves;
    this.rest = rest;
    this.journal = journal;
    this.namespace = namespace;
  }

  /**
   * Adds the objects, each in place of its namesake, and syncs. A commit that the server refuses is
   * taken back.
   */
  void commit(List<Map<String, Object>> objects, GitOpsTool tool) {
    Map<Address, Manifest> before = new LinkedHashMap<>(manifests);
    add(objects);
    try {
      sync(tool);
    } catch (KubernetesClientException e) {
      manifests.clear();
      manifests.putAll(before);
      addresses = Set.copyOf(manifests.keySet());
      throw e;
    }
  }

  private void add(List<Map<String, Object>> objects) {
    Set<String> named = new TreeSet<>();
    for (Map<String, Object> object : objects) {
      if (Trees.get(object, "metadata", "namespace") instanceof String name && !name.isEmpty()) {
        named.add(name);
      }
    }
    if (!moves) {
      named.forEach(
          name ->
              rest.reply(
                  "POST",
                  "/api/v1/namespaces",
                  "application/json",
                  Json.write(Map.of("metadata", Map.of("name", name)))));
      namespace = manifests.isEmpty() && named.size() == 1 ? named.iterator().next() : namespace;
    } else if (named.size() > 1) {
      throw new IllegalArgumentException(
          "The manifests are in the namespaces "
              + named
              + ", and a scenario has one. Use one at a time.");
    }
    Map<Address, Manifest> added = new LinkedHashMap<>();
    for (Map<String, Object> object : objects) {
      Manifest manifest = place(object);
      Address address = manifest.target().address();
      boolean replacedNamespace =
          "Namespace".equals(object.get("kind")) && named.contains(address.name());
      if (!replacedNamespace && added.put(address, manifest) != null) {
        throw new IllegalArgumentException(
            object.get("kind") + "/" + address.name() + " is in the manifests twice. Keep one.");
      }
    }
    manifests.putAll(added);
    addresses = Set.copyOf(manifests.keySet());
  }

  /** Brings every manifest to the cluster, as the tool would after a new commit. */
  void sync(GitOpsTool tool) {
    commit++;
    for (Manifest manifest : manifests.values()) {
      journal.follow(manifest.target());
      Map<String, Object> wanted = stamped(manifest, tool);
      Map<String, Object> live = rest.find(manifest.target().path());
      Map<String, Object> reply =
          tool.method == GitOpsTool.Method.SERVER_SIDE
              ? applyOnServer(manifest.target(), wanted, live, tool)
              : applyOnClient(manifest.target(), wanted, live, tool);
      // A write that changes nothing returns the version of whoever wrote last.
      if (Revision.versionOf(reply) != Revision.versionOf(live)) {
        versionsWritten.add(Revision.versionOf(reply));
      }
    }
  }

  /** The operator's default namespace. */
  String namespace() {
    return namespace;
  }

  /**
   * Whether the user has objects of this kind that are there to be reconciled: custom resources, if
   * there are any.
   */
  boolean isOfPrimaryKind(Address address) {
    return (address.isCustom() || !hasCustomResource())
        && addresses.stream()
            .anyMatch(
                ours ->
                    ours.group().equals(address.group()) && ours.plural().equals(address.plural()));
  }

  boolean hasCustomResource() {
    return addresses.stream().anyMatch(Address::isCustom);
  }

  boolean isEmpty() {
    return addresses.isEmpty();
  }

  /** What the user wrote for the object, or null if it is none of theirs. */
  @Nullable Map<String, Object> manifest(Address address) {
    Manifest manifest = manifests.get(address);
    return manifest == null ? null : manifest.object();
  }

  boolean wrote(Revision revision) {
    return versionsWritten.contains(Revision.versionOf(revision.after()));
  }

  /** Whether one of the user's objects ever had this stamp, with this value. */
  boolean isStamp(String key, @Nullable Object value) {
    return value instanceof String && stamps.contains(Map.entry(key, value));
  }

  private Manifest place(Map<String, Object> object) {
    String apiVersion = String.valueOf(object.get("apiVersion"));
    Map<String, Object> metadata = Trees.open(object, "metadata");
    String name = String.valueOf(metadata.get("name"));
    int slash = apiVersion.indexOf('/');
    String api = (slash < 0 ? "/api/" : "/apis/") + Address.encode(apiVersion).replace("%2F", "/");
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
    String home =
        !moves && metadata.get("namespace") instanceof String own && !own.isEmpty()
            ? own
            : namespace;
    metadata.compute("namespace", (key, old) -> namespaced ? home : null);
    Address address =
        new Address(
            apiVersion.substring(0, Math.max(slash, 0)),
            String.valueOf(resource.get("name")),
            namespaced ? home : "",
            name);
    return new Manifest(new Address.Target(address, apiVersion.substring(slash + 1), ""), object);
  }

  private Map<String, Object> stamped(Manifest manifest, GitOpsTool tool) {
    Map<String, Object> object = Trees.copyMap(manifest.object());
    Trees.map(Trees.get(object, "metadata", "annotations")).keySet().remove(LAST_APPLIED);
    Address at = manifest.target().address();
    String identity =
        at.group() + "/" + object.get("kind") + ":" + at.namespace() + "/" + at.name();
    var sync = new GitOpsTool.Sync(object, identity, Json.write(object), namespace, commit);
    tool.stamp(sync);
    if (tool.method == GitOpsTool.Method.CLIENT_SIDE) {
      Trees.open(object, "metadata", "annotations");
      sync.annotation(LAST_APPLIED, Json.write(object) + "\n");
    }
    remember(Trees.get(object, "metadata", "labels"), FILTER::isStampLabel);
    remember(Trees.get(object, "metadata", "annotations"), FILTER::isStampAnnotation);
    return object;
  }

  private void remember(@Nullable Object keys, Predicate<String> isStamp) {
    Trees.map(keys).entrySet().stream()
        .filter(entry -> isStamp.test(entry.getKey()))
        .forEach(entry -> stamps.add(Map.entry(entry.getKey(), entry.getValue())));
  }

  private Map<String, Object> applyOnClient(
      Address.Target target,
      Map<String, Object> wanted,
      @Nullable Map<String, Object> live,
      GitOpsTool tool) {
    Object last = null;
    if (tool.method == GitOpsTool.Method.RELEASE) {
      last = helmRelease.put(target.address(), wanted);
    } else if (Trees.get(live, "metadata", "annotations", LAST_APPLIED) instanceof String text) {
      last = Json.readObject(text.strip());
    }
    String query = "?fieldValidation=Strict&fieldManager=" + tool.manager;
    if (live == null) {
      return rest.send("POST", target.collectionPath() + query, wanted);
    }
    boolean blind =
        tool.method == GitOpsTool.Method.RELEASE && last != null && target.address().isCustom();
    Map<String, Object> patch =
        MergePatch.threeWay(Trees.map(last), wanted, blind ? Trees.map(last) : live);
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
    return rest.send("PATCH", path + "&force=true", "application/apply-patch+yaml", wanted);
  }

  // Once Flux owns what kubectl set, its next apply removes whatever of that Git does not have.
  private void takeOverFromKubectl(String path, Map<String, Object> live, String manager) {
    List<ManagedEntry> entries = new ArrayList<>(Diff.entries(live));
    Predicate<ManagedEntry> kubectl =
        entry -> entry.manager().startsWith("kubectl") && entry.subresource().isEmpty();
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
