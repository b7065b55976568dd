package dev.hygiene.fabric8.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small valid manifest. Together, the specimens contain every type in the tables.
 *
 * <p>In the YAML files, three keys are not part of the manifest. {@code _name} tells specimens of
 * one kind apart. {@code _since} is the first version of Kubernetes that stores all of it by
 * default. {@code _update} marks one that cannot be created, and gives the subresource to update
 * instead.
 */
record Specimen(
    String name,
    Class<? extends HasMetadata> kind,
    Map<String, Object> manifest,
    int sinceMinor,
    @Nullable String update) {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  static {
    SERIALIZATION.registerKubernetesResource(Widget.class);
  }

  static List<Specimen> all(String namespace) {
    return Stream.of("pod-specs", "workloads", "storage", "networking", "cluster", "extensions")
        .flatMap(file -> read(file, namespace).stream())
        .toList();
  }

  static List<Specimen> read(String file, String namespace) {
    try (InputStream in = Specimen.class.getResourceAsStream(file + ".yaml")) {
      String text = new String(in.readAllBytes(), UTF_8).replace("$namespace", namespace);
      return Stream.of(text.split("(?m)^---$", -1)).map(yaml -> parse(yaml, namespace)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Site> sites() {
    return Site.allIn(manifest, kind);
  }

  Specimen with(Map<String, Object> changed) {
    return new Specimen(name, kind, changed, sinceMinor, update);
  }

  Specimen with(String variant, Map<String, Object> changed) {
    return new Specimen(name + " " + variant, kind, changed, sinceMinor, update);
  }

  @Override
  public String toString() {
    return name;
  }

  private static Specimen parse(String yaml, String namespace) {
    Map<String, Object> manifest =
        Trees.map(Json.read(Json.write(SERIALIZATION.unmarshal(yaml, Map.class))));
    String apiVersion = (String) manifest.get("apiVersion");
    String kind = (String) manifest.get("kind");
    Class<? extends HasMetadata> type =
        SERIALIZATION
            .getRegisteredKubernetesResource(apiVersion, kind)
            .asSubclass(HasMetadata.class);
    Map<String, Object> metadata = Trees.open(manifest, "metadata");
    metadata.putIfAbsent("name", "specimen");
    if (Namespaced.class.isAssignableFrom(type)) {
      metadata.put("namespace", namespace);
    }
    Object variant = manifest.remove("_name");
    String since = Objects.toString(manifest.remove("_since"), "1.0");
    return new Specimen(
        apiVersion + " " + kind + (variant == null ? "" : " (" + variant + ")"),
        type,
        manifest,
        Integer.parseInt(since.substring("1.".length())),
        (String) manifest.remove("_update"));
  }
}
