package dev.hygiene.test.internal;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.core.internal.yaml.Document;
import dev.hygiene.core.internal.yaml.ManifestText;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads manifests into JSON trees, as kubectl does. */
public final class Manifests {
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();
  private static final List<String> SERVER_SET_METADATA =
      List.of(
          "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink");

  private final Predicate<Map<String, Object>> wanted;
  private final List<Map<String, Object>> objects = new ArrayList<>();

  private Manifests(Predicate<Map<String, Object>> wanted) {
    this.wanted = wanted;
  }

  /**
   * The objects of a file, or of the YAML and JSON files beneath a folder in the order of their
   * paths. A {@code List} is replaced by its items. Status and server-set metadata, as in the
   * output of {@code kubectl get}, are removed. A folder's files that are no manifests are skipped,
   * and named on standard error.
   *
   * @throws IllegalArgumentException with the file, the field and the cure, for a faulty manifest
   */
  public static List<Map<String, Object>> read(Path fileOrFolder) {
    return read(fileOrFolder, object -> true);
  }

  /** As {@link #read(Path)}, for the wanted objects only. The others' fields are not checked. */
  public static List<Map<String, Object>> read(
      Path fileOrFolder, Predicate<Map<String, Object>> wanted) {
    return read(fileOrFolder, wanted, line -> System.err.println("[hygiene] " + line));
  }

  static List<Map<String, Object>> read(
      Path fileOrFolder, Predicate<Map<String, Object>> wanted, Consumer<String> notices) {
    Manifests manifests = new Manifests(wanted);
    try {
      if (Files.isDirectory(fileOrFolder)) {
        manifests.addFolder(new ManifestFolder(fileOrFolder), notices);
      } else {
        manifests.addAll(documents(fileOrFolder), fileOrFolder.toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + fileOrFolder.toAbsolutePath() + ": " + e, e);
    }
    return manifests.objects;
  }

  /** The objects in the text. */
  public static List<Map<String, Object>> parse(String yaml) {
    Manifests manifests = new Manifests(object -> true);
    manifests.addAll(documents(yaml, "The manifest"), "The manifest");
    return manifests.objects;
  }

  private static List<@Nullable Object> documents(Path file) throws IOException {
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      return documents(IOUtils.toString(text), file.toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not in UTF-8. Save it as UTF-8.", e);
    }
  }

  private static List<@Nullable Object> documents(String text, String source) {
    // kubectl ends a file's last line, so a | block there has its line break whether or not the
    // editor has saved one.
    ManifestText manifest = new ManifestText(source, text.endsWith("\n") ? text : text + "\n");
    List<@Nullable Object> trees = new ArrayList<>();
    for (Document<?> each : manifest.documents(new Yaml11(SERIALIZATION))) {
      trees.add(each.tree());
    }
    return trees;
  }

  private void addFolder(ManifestFolder folder, Consumer<String> notices) throws IOException {
    for (Path file : folder.files()) {
      List<@Nullable Object> documents = documents(file);
      if (folder.skips(file, documents)) {
        notices.accept("Skipping " + file + ", which is no Kubernetes manifest");
      } else {
        addAll(documents, file.toString());
      }
    }
  }

  private void addAll(List<@Nullable Object> documents, String source) {
    for (int i = 0; i < documents.size(); i++) {
      if (documents.get(i) != null) {
        add(documents.get(i), source + ", document " + (i + 1));
      }
    }
  }

  private void add(@Nullable Object document, String location) {
    if (!(document instanceof Map)) {
      throw new IllegalArgumentException(
          location + " is not an object. Separate objects with ---, or make them a List's items.");
    }
    Map<String, Object> object = Trees.map(document);
    if (ManifestFolder.isKustomization(object)) {
      throw ManifestFolder.unrendered(location);
    }
    String kind = requireText(object, location, "kind");
    if (isList(kind, object)) {
      addItems(object, kind, location);
      return;
    }
    if (!wanted.test(object)) {
      return;
    }
    requireText(object, location, "apiVersion");
    String name = requireText(object, location, "metadata", "name");
    SERVER_SET_METADATA.forEach(Trees.open(object, "metadata")::remove);
    object.remove("status");
    objects.add(
        ManifestFields.checked(object, location + " (" + kind + "/" + name + ")", SERIALIZATION));
  }

  // A custom kind such as AllowList may have items too, but unlike a list it has a name.
  private static boolean isList(String kind, Map<String, Object> object) {
    return kind.endsWith("List")
        && object.containsKey("items")
        && (object.get("items") == null || object.get("items") instanceof List)
        && (kind.equals("List") || Trees.get(object, "metadata", "name") == null);
  }

  private void addItems(Map<String, Object> list, String kind, String location) {
    List<Object> items = Trees.list(list.get("items"));
    for (int i = 0; i < items.size(); i++) {
      // The server leaves the type out of the items of a typed list, such as a PodList.
      if (items.get(i) instanceof Map && !kind.equals("List")) {
        Trees.map(items.get(i)).putIfAbsent("apiVersion", list.get("apiVersion"));
        Trees.map(items.get(i)).putIfAbsent("kind", kind.replaceFirst("List$", ""));
      }
      add(items.get(i), location + ", item " + (i + 1));
    }
  }

  private static String requireText(Map<String, Object> object, String location, String... names) {
    Object value = Trees.get(object, names);
    if (value instanceof String text) {
      return text;
    }
    throw new IllegalArgumentException(
        location
            + ": "
            + FieldPath.of(names)
            + (value == null
                ? " is missing. Each object needs an apiVersion, a kind and a name."
                : " must be text, so quote it."));
  }
}
