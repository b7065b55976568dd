package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the manifests in a folder from the other tools' files beside them. A file is skipped only
 * if the manifests mean the same without it, so a kustomization that sets a namespace is refused.
 */
final class ManifestFolder {
  private static final String CHART = "Chart.yaml";

  /** A file with one of these keys is meant as a manifest, even if it misspells the others. */
  private static final Set<String> MANIFEST_KEYS = Set.of("apiVersion", "kind", "metadata");

  private final Path root;

  ManifestFolder(Path root) {
    this.root = root;
  }

  /** The YAML and JSON files in the order of their paths, without hidden files and folders. */
  List<Path> files() throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(root) && folder.getFileName().toString().startsWith(".")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.getFileName().toString().matches("(?i)[^.].*\\.(ya?ml|json)|Kustomization")) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    Collections.sort(files);
    files.stream().filter(file -> file.endsWith(CHART)).forEach(c -> refuseTemplates(c, files));
    return files;
  }

  /** Whether a file with these documents is another tool's, such as a chart's values. */
  boolean skips(Path file, List<@Nullable Object> documents) {
    if (documents.isEmpty()) {
      return false;
    }
    Map<String, Object> first = Trees.map(documents.get(0));
    if (isKustomization(first)
        || (file.getFileName().toString().matches("(?i)kustomization(\\.ya?ml)?")
            && !first.containsKey("spec"))) {
      if (documents.size() > 1 || !onlyListsFilesOfThisFolder(file, first)) {
        throw unrendered(file.toString());
      }
      return true;
    }
    return (file.endsWith(CHART) && !first.containsKey("kind"))
        || documents.stream().noneMatch(ManifestFolder::isMeantAsManifest);
  }

  static boolean isKustomization(Map<String, Object> object) {
    return String.valueOf(object.get("apiVersion")).startsWith("kustomize.config.k8s.io/");
  }

  static IllegalArgumentException unrendered(String kustomization) {
    return new IllegalArgumentException(
        kustomization
            + " is a kustomization. Render it with `kustomize build`, and use the result.");
  }

  private static boolean isMeantAsManifest(@Nullable Object document) {
    return !Collections.disjoint(Trees.map(document).keySet(), MANIFEST_KEYS)
        || Trees.list(document).stream().anyMatch(item -> Trees.get(item, "kind") != null);
  }

  private boolean onlyListsFilesOfThisFolder(Path file, Map<String, Object> kustomization) {
    boolean onlyLists =
        kustomization.entrySet().stream()
            .filter(field -> field.getValue() != null && !Trees.isEmpty(field.getValue()))
            .map(Map.Entry::getKey)
            .allMatch(key -> key.equals("resources") || MANIFEST_KEYS.contains(key));
    Path folder = root.toAbsolutePath().normalize();
    return onlyLists
        && Trees.list(kustomization.get("resources")).stream()
            .map(resource -> file.toAbsolutePath().resolveSibling(String.valueOf(resource)))
            .allMatch(path -> path.normalize().startsWith(folder) && Files.exists(path));
  }

  // A template may be valid YAML, and would then be applied with its {{ placeholders }}.
  private static void refuseTemplates(Path chart, List<Path> files) {
    Path templates = chart.resolveSibling("templates");
    if (files.stream().anyMatch(file -> file.startsWith(templates))) {
      throw new IllegalArgumentException(
          chart + " is a Helm chart's. Render it with `helm template`, and use the result.");
    }
  }
}
