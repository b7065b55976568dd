package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object that runs pods, and the other objects that those pods name.
 *
 * <p>The library finds references from a table of places. The kit judges the library, so it must
 * not share that table's gaps, and goes by Kubernetes' naming conventions instead: it visits every
 * field of the pod spec, and takes any {@code secretRef}, {@code configMapKeyRef}, {@code
 * claimName} and so on for a reference, wherever it is.
 *
 * <p>For example, {@code volumes[0].projected.sources[1].secret} names a Secret that the pods read.
 * {@code volumes[1].csi.nodePublishSecretRef} names one that they need in order to start, but never
 * see.
 *
 * @param template where the pod template is; the root for a bare pod
 */
public record Workload(Map<String, Object> object, Path template) {
  /** Fields that hold the name of an object of some kind, as text or in a field of their own. */
  private static final Map<Pattern, String> KIND_BY_FIELD =
      Map.of(
          Pattern.compile("(?i).*configMap(KeyRef|Ref|Name)?"), "ConfigMap",
          Pattern.compile("(?i).*secret(KeyRef|Ref|Name|s)?"), "Secret",
          Pattern.compile("claimName"), "PersistentVolumeClaim",
          Pattern.compile("serviceAccountName"), "ServiceAccount",
          Pattern.compile("priorityClassName"), "PriorityClass",
          Pattern.compile("runtimeClassName"), "RuntimeClass",
          Pattern.compile("resourceClaimName"), "ResourceClaim",
          Pattern.compile("resourceClaimTemplateName"), "ResourceClaimTemplate");

  /** Maps whose keys are the user's own words, and not the names of fields. */
  private static final Set<String> FREE_FORM =
      Set.of("metadata", "nodeSelector", "matchLabels", "volumeAttributes", "options");

  private static final Set<String> VOLUME_SOURCES_WITH_FILES = Set.of("configMap", "secret");
  private static final Set<String> KINDS_THAT_END = Set.of("Job", "CronJob");

  /**
   * One place where the pods name another object.
   *
   * @param optional whether they start without it
   * @param reads which of its keys a container can see
   */
  public record Reference(String kind, String name, boolean optional, Predicate<String> reads) {
    /** The object as people name it, such as {@code Secret/tls}. */
    public String label() {
      return kind + "/" + name;
    }
  }

  /** Empty unless the object is a pod, or has a pod template somewhere in its spec. */
  public static Optional<Workload> of(@Nullable Map<String, Object> object) {
    if (object == null) {
      return Optional.empty();
    }
    Stream<Path> templates =
        "Pod".equals(object.get("kind"))
            ? Stream.of(Path.ROOT)
            : templatesIn(object.get("spec"), Path.of("spec"));
    return templates.findFirst().map(template -> new Workload(object, template));
  }

  private static Stream<Path> templatesIn(@Nullable Object value, Path path) {
    return Trees.isList(Trees.get(value, "spec", "containers"))
        ? Stream.of(path)
        : Trees.map(value).entrySet().stream()
            .flatMap(field -> templatesIn(field.getValue(), path.field(field.getKey())));
  }

  /** Whether it is a controller of pods that never end: not a Job, and not a pod of its own. */
  public boolean keepsPodsRunning() {
    return !isBarePod() && !runsToCompletion();
  }

  /** Whether it asks for pods that keep running. */
  public boolean isRunning() {
    return !runsToCompletion()
        && !Objects.equals(Trees.get(object, "spec", "replicas"), 0L)
        && !Deletions.isBeingDeleted(object);
  }

  private boolean isBarePod() {
    return template.equals(Path.ROOT);
  }

  private boolean runsToCompletion() {
    return isBarePod()
        ? !"Always".equals(Trees.get(object, "spec", "restartPolicy"))
        : KINDS_THAT_END.contains(String.valueOf(object.get("kind")));
  }

  /** Whether a container can see this key of a ConfigMap or Secret, given as {@code Kind/name}. */
  public boolean reads(String input, String key) {
    return references().stream()
        .anyMatch(reference -> reference.label().equals(input) && reference.reads().test(key));
  }

  /** Every object that the pods name. An object may be there more than once. */
  public List<Reference> references() {
    Object pod = Trees.get(template.valueIn(object), "spec");
    List<Reference> found = new ArrayList<>();
    Trees.map(pod)
        .forEach(
            (field, value) -> {
              if (field.equals("volumes")) {
                Trees.list(value).forEach(volume -> visitVolume(volume, pod, found));
              } else {
                boolean inContainer = field.matches("(?i).*containers");
                visit(field, value, (source, file) -> inContainer, found);
              }
            });
    // A StatefulSet's pods get their DNS names from this Service.
    if (Trees.get(object, "spec", "serviceName") instanceof String service) {
      found.add(new Reference("Service", service, false, key -> false));
    }
    return found;
  }

  /** Whether a container sees a file that comes from a field, such as {@code secret}. */
  private interface Visibility {
    boolean shows(String field, String file);
  }

  private static void visitVolume(Object volume, @Nullable Object pod, List<Reference> found) {
    List<String> subPaths =
        Trees.map(pod).values().stream()
            .flatMap(containers -> Trees.list(containers).stream())
            .flatMap(container -> Trees.list(Trees.get(container, "volumeMounts")).stream())
            .filter(mount -> Objects.equals(Trees.get(mount, "name"), Trees.get(volume, "name")))
            .map(mount -> Objects.toString(Trees.get(mount, "subPath"), ""))
            .toList();
    // A volume that nothing mounts counts as read, since a webhook may inject its container.
    Visibility mounted =
        (field, file) ->
            VOLUME_SOURCES_WITH_FILES.contains(field)
                && (subPaths.isEmpty() || subPaths.stream().anyMatch(path -> holds(path, file)));
    visit("", volume, mounted, found);
  }

  /** The kubelet keeps all of a volume's files in the folder {@code ..data}. */
  private static boolean holds(String subPath, String file) {
    return subPath.startsWith("..") || inVolume(file).startsWith(inVolume(subPath));
  }

  private static String inVolume(String path) {
    return ("/" + path + "/").replaceAll("/(\\.?/)+", "/");
  }

  private static void visit(
      String field, @Nullable Object value, Visibility visibility, List<Reference> found) {
    Trees.list(value).forEach(item -> visit(field, item, visibility, found));
    Optional<Reference> reference = referenceIn(field, value, visibility);
    if (reference.isPresent()) {
      found.add(reference.get());
    } else if (!FREE_FORM.contains(field)) {
      Trees.map(value).forEach((name, inner) -> visit(name, inner, visibility, found));
    }
  }

  private static Optional<Reference> referenceIn(
      String field, @Nullable Object value, Visibility visibility) {
    Optional<String> name =
        Stream.of(value, Trees.get(value, "name"), Trees.get(value, "secretName"))
            .filter(String.class::isInstance)
            .map(String::valueOf)
            .findFirst();
    boolean optional = Objects.equals(Trees.get(value, "optional"), true);
    return KIND_BY_FIELD.entrySet().stream()
        .filter(kind -> name.isPresent() && kind.getKey().matcher(field).matches())
        .findFirst()
        .map(
            kind ->
                new Reference(
                    kind.getValue(),
                    name.orElseThrow(),
                    optional,
                    key -> filesOf(key, value).anyMatch(file -> visibility.shows(field, file))));
  }

  /** The names under which a reference passes the key on; none if it selects other keys. */
  private static Stream<String> filesOf(String key, @Nullable Object reference) {
    List<Object> selected =
        Trees.get(reference, "key") == null
            ? Trees.list(Trees.get(reference, "items"))
            : List.of(Trees.map(reference));
    return selected.isEmpty()
        ? Stream.of(key)
        : selected.stream()
            .filter(item -> key.equals(Trees.get(item, "key")))
            .map(item -> Objects.toString(Trees.get(item, "path"), key));
  }
}
