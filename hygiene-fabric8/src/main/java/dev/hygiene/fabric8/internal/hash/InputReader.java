package dev.hygiene.fabric8.internal.hash;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.hygiene.core.internal.schema.Canonical;
import dev.hygiene.core.internal.schema.KindRules;
import dev.hygiene.core.internal.schema.Shape;
import dev.hygiene.core.internal.schema.Stamps;
import dev.hygiene.core.internal.stored.DataDigests;
import dev.hygiene.core.internal.stored.Input;
import dev.hygiene.core.internal.stored.OwnKeys;
import dev.hygiene.core.internal.stored.RestartFormat;
import dev.hygiene.core.internal.stored.Source;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.metadata.MetadataFilter;
import dev.hygiene.fabric8.internal.model.ModelShapes;
import dev.hygiene.fabric8.internal.model.Models;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values that a caller adds to a restart hash into {@link Input}s. It uses only those
 * rows of the tables of defaults and stamps that format 1 had, so that digests stay the same in
 * every release.
 */
public final class InputReader {
  private static final KubernetesSerialization FABRIC8 = new KubernetesSerialization();
  private static final List<String> KEPT_METADATA =
      List.of("name", "namespace", "labels", "annotations");

  private final MetadataFilter filter;

  /** A reader that leaves this filter's stamps out of the digests. */
  public InputReader(MetadataFilter filter) {
    // A caller may pass a live object as an input, and the library's own keys on it must not count.
    this.filter =
        OwnKeys.ignoredBy(filter.frozenAt(RestartFormat.TABLES))
            .ignoreAnnotations(RestartFormat.PAUSE);
  }

  /** Digests a ConfigMap or Secret; null for any other value. */
  public static @Nullable DataDigests digestsOf(Object value) {
    if (value instanceof DataDigests digests) {
      return digests;
    }
    if (!(value instanceof HasMetadata object
        && KindRules.holdsFiles(object.getApiVersion(), object.getKind()))) {
      return null;
    }
    ObjectMeta metadata = requireNonNullElseGet(object.getMetadata(), ObjectMeta::new);
    Source source =
        new Source(
            new ObjectRef(
                "v1",
                object.getKind(),
                requireNonNullElse(metadata.getNamespace(), ""),
                requireNonNullElse(metadata.getName(), "")),
            requireNonNullElse(metadata.getUid(), ""),
            key -> true);
    if (source.isSecret()) {
      SecretKeys.remember(source.uid());
    }
    return new DataDigests(source, Models.DEFAULT.payload(object));
  }

  /**
   * Digests a value that is not a ConfigMap or Secret.
   *
   * @param keys which keys of a map count; null for all
   */
  public Input read(String name, Object value, @Nullable Predicate<String> keys) {
    if (keys != null && !(value instanceof Map)) {
      throw new IllegalArgumentException(
          "only a ConfigMap, a Secret or a map has keys to choose. Mark a DTO's properties with @NoRestart.");
    }
    RestartTrees.Result trees = RestartTrees.of(value, this::model);
    Input format1 = digest(name, value, keys, trees.format1());
    Object withRawText = trees.withRawText();
    return withRawText == null ? format1 : digest(name, value, keys, withRawText).formerly(format1);
  }

  private Input digest(String name, Object value, @Nullable Predicate<String> keys, Object tree) {
    if (keys != null) {
      Trees.map(tree).keySet().removeIf(keys.negate());
    }
    if (value instanceof HasMetadata) {
      Trees.map(tree).remove("status");
    }
    // The caller's own classes and maps may hold metadata too, whose stamps must be left out.
    Object canonical = canonical(tree, Shape.UNKNOWN);
    return value instanceof PodTemplateSpec || value instanceof Pod
        ? Input.ofTemplate(name, canonical)
        : Input.ofValue(name, canonical);
  }

  /** Reduces the tree of a fabric8 model inside an input to its canonical form. */
  private Object model(Object model, Object tree) {
    if (model instanceof HasMetadata object) {
      if (KindRules.holdsFiles(object.getApiVersion(), object.getKind())) {
        return Source.files(object.getKind(), Trees.map(tree));
      }
      Trees.map(tree).remove("status");
      Trees.map(Trees.get(tree, "metadata")).keySet().retainAll(KEPT_METADATA);
    }
    if (model instanceof ObjectMeta) {
      Trees.map(tree).keySet().retainAll(KEPT_METADATA);
      Object withoutStamps = canonical(Map.of("metadata", tree), Shape.UNKNOWN);
      return Trees.copyMap(Trees.map(Trees.get(withoutStamps, "metadata")));
    }
    Class<?> registered =
        model instanceof GenericKubernetesResource generic
            ? FABRIC8.getRegisteredKubernetesResource(generic.getApiVersion(), generic.getKind())
            : null;
    Class<?> type = registered == null ? model.getClass() : registered;
    return canonical(tree, ModelShapes.frozenAt(RestartFormat.TABLES).of(type));
  }

  private Object canonical(Object tree, Shape shape) {
    return requireNonNull(
        new Canonical(Stamps.anywhereIn(tree, filter)).of(Path.ROOT, tree, shape));
  }
}
