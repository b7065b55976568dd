package dev.hygiene.project;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The project's own files. */
final class Repository {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  // Never entered: other modules are being built, and a file that vanishes would end the walk.
  private static final Set<String> NOT_OURS = Set.of("target", ".git");

  private Repository() {}

  /** The files with this ending, leaving out whatever the build has made. */
  static List<Path> files(String ending) throws IOException {
    return files(ROOT, ending);
  }

  private static List<Path> files(Path folder, String ending) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = entry.getFileName().toString();
        if (Files.isDirectory(entry, NOFOLLOW_LINKS) && !NOT_OURS.contains(name)) {
          found.addAll(files(entry, ending));
        } else if (name.endsWith(ending)) {
          found.add(entry);
        }
      }
    }
    return found;
  }
}
