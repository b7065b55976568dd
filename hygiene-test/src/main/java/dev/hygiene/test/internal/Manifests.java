package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads manifest files into JSON trees. */
public final class Manifests {
  private Manifests() {}

  /** The objects of a file, or of a folder's YAML and JSON files in the order of their names. */
  public static List<Map<String, Object>> read(Path fileOrFolder) {
    List<Map<String, Object>> objects = new ArrayList<>();
    try {
      for (Path file : files(fileOrFolder)) {
        try (InputStream in = Files.newInputStream(file)) {
          for (Object document :
              new Load(LoadSettings.builder().build()).loadAllFromInputStream(in)) {
            if (document != null) {
              objects.add(Trees.map(document));
            }
          }
        } catch (YamlEngineException e) {
          throw new IllegalArgumentException(file + " is not valid YAML: " + e.getMessage(), e);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + fileOrFolder.toAbsolutePath(), e);
    }
    return objects;
  }

  private static List<Path> files(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().matches(".*\\.(ya?ml|json)")).sorted().toList();
    }
  }
}
