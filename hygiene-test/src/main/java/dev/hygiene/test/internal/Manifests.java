package dev.hygiene.test.internal;

import dev.hygiene.core.field.FieldPath;
import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads manifests into JSON trees. */
public final class Manifests {
  private static final List<String> SERVER_SET_METADATA =
      List.of(
          "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink");

  private Manifests() {}

  /**
   * The objects of a file, or of the YAML and JSON files beneath a folder in the order of their
   * paths. A {@code List} is replaced by its items. Status and server-set metadata, as in the
   * output of {@code kubectl get}, are removed.
   */
  public static List<Map<String, Object>> read(Path fileOrFolder) {
    List<Map<String, Object>> objects = new ArrayList<>();
    try {
      for (Path file : files(fileOrFolder)) {
        try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
          objects.addAll(read(text, file.toString()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + fileOrFolder.toAbsolutePath() + ": " + e, e);
    }
    return objects;
  }

  /** The objects in the text. */
  public static List<Map<String, Object>> parse(String yaml) {
    return read(new StringReader(yaml), "The manifest");
  }

  private static List<Map<String, Object>> read(Reader text, String source) {
    List<Map<String, Object>> objects = new ArrayList<>();
    List<@Nullable Object> documents = Yaml11.parse(text, source);
    for (int i = 0; i < documents.size(); i++) {
      if (documents.get(i) != null) {
        collect(Trees.map(documents.get(i)), source + ", document " + (i + 1), objects);
      }
    }
    return objects;
  }

  private static void collect(
      Map<String, Object> object, String location, List<Map<String, Object>> objects) {
    if (requireText(object, location, "kind").endsWith("List")
        && object.get("items") instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        collect(Trees.map(items.get(i)), location + ", item " + (i + 1), objects);
      }
      return;
    }
    if (requireText(object, location, "apiVersion").startsWith("kustomize.config.k8s.io/")) {
      throw new IllegalArgumentException(
          location + " is a kustomization. Render it with `kustomize build`, and use the result.");
    }
    requireText(object, location, "metadata", "name");
    Map<String, Object> metadata = Trees.open(object, "metadata");
    for (String field : List.of("labels", "annotations")) {
      for (String key : Trees.map(metadata.get(field)).keySet()) {
        requireText(object, location, "metadata", field, key);
      }
    }
    SERVER_SET_METADATA.forEach(metadata::remove);
    object.remove("status");
    objects.add(object);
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
                : " must be text. Put it in quotes."));
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> file.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)"))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }
}
