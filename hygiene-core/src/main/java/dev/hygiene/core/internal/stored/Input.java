package dev.hygiene.core.internal.stored;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Text;
import dev.hygiene.core.internal.tree.Trees;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One input of a restart hash, already digested, so that later edits to its object do not reach it.
 */
public final class Input {
  private static final List<String> CONTAINER_LISTS = List.of("containers", "initContainers");

  final String label;
  final byte[] digest;

  /** The digest as format 1 computed it, which includes the keys that a subPath hides. */
  final byte[] format1Digest;

  final Map<String, byte[]> parts;
  final @Nullable Source source;
  final Map<String, Object> files;
  private final Map<String, Object> template;

  /** This input as format 1 read it, blind to the text of raw values; null if it can have none. */
  final @Nullable Input withoutRawText;

  private Input(
      String label,
      byte[] digest,
      byte[] format1Digest,
      Map<String, byte[]> parts,
      @Nullable Source source,
      @Nullable Object tree) {
    this.label = label;
    this.digest = digest;
    this.format1Digest = format1Digest;
    this.parts = parts;
    this.source = source;
    this.files = source == null ? Map.of() : Trees.map(tree);
    this.template = parts.isEmpty() ? Map.of() : Trees.map(tree);
    this.withoutRawText = null;
  }

  private Input(Input input, Input withoutRawText) {
    this.label = input.label;
    this.digest = input.digest;
    this.format1Digest = input.format1Digest;
    this.parts = input.parts;
    this.source = input.source;
    this.files = input.files;
    this.template = input.template;
    this.withoutRawText = withoutRawText;
  }

  /** This input, whose tree has the text of raw values, together with its form in format 1. */
  public Input formerly(Input withoutRawText) {
    return new Input(this, withoutRawText);
  }

  static Input ofFiles(
      Source source, Map<String, Object> files, byte[] digest, byte[] format1Digest) {
    return new Input(
        source.toString(),
        digest,
        format1Digest,
        Map.of(),
        source.name().isEmpty() ? null : source,
        files);
  }

  /**
   * The entries with these keys. If that is all of them, the map itself is returned and not a copy.
   */
  static Map<String, Object> chosen(Map<String, Object> files, Predicate<String> keys) {
    Map<String, Object> chosen = files;
    for (String key : files.keySet()) {
      if (!keys.test(key)) {
        chosen = chosen.size() == files.size() ? new HashMap<>(files) : chosen;
        chosen.remove(key);
      }
    }
    return chosen;
  }

  /** Whether both inputs have the same digest. */
  public boolean isSameAs(Input other) {
    return Arrays.equals(digest, other.digest);
  }

  Input withUid(String uid) {
    return new Input(
        label, digest, format1Digest, parts, requireNonNull(source).withUid(uid), files);
  }

  static byte[] digestOfFiles(Map<String, Object> files) {
    return Encoding.digest(List.of("files", files));
  }

  /** An input that is neither a ConfigMap, a Secret nor a pod template, from its canonical tree. */
  public static Input ofValue(String name, @Nullable Object tree) {
    return of("input " + Text.value(name), tree, Map.of());
  }

  private static Input of(String label, @Nullable Object tree, Map<String, byte[]> parts) {
    byte[] digest = Encoding.digest(Arrays.asList("value", tree));
    return new Input(label, digest, digest, parts, null, tree);
  }

  /**
   * An input from a pod template's canonical tree. Each field gets a digest of its own too, so that
   * the reason for a restart can name the field that changed.
   */
  public static Input ofTemplate(String name, @Nullable Object tree) {
    Map<String, byte[]> parts = new TreeMap<>();
    for (String top : List.of("metadata", "spec")) {
      Trees.map(Trees.get(tree, top))
          .forEach(
              (field, value) -> {
                if (CONTAINER_LISTS.contains(field)) {
                  addContainers(Path.of(top, field), Trees.list(value), parts);
                } else {
                  parts.put(Path.of(top, field).toString(), Encoding.digest(value));
                }
              });
    }
    return of("pod template " + Text.value(name), tree, parts);
  }

  /** The digest that a pod template would have with these further labels and annotations. */
  byte[] digestWith(Map<String, Map<String, Object>> metadata) {
    if (template.isEmpty() || metadata.isEmpty()) {
      return digest;
    }
    Map<String, Object> more = Trees.copyMap(template);
    metadata.forEach((map, keys) -> keys.forEach(Trees.open(more, "metadata", map)::putIfAbsent));
    return ofValue("", more).digest;
  }

  private static void addContainers(Path list, List<Object> containers, Map<String, byte[]> parts) {
    for (Object container : containers) {
      Path path =
          list.child(
              new Step.Key(Map.of("name", Objects.toString(Trees.get(container, "name"), ""))));
      Trees.map(container)
          .forEach(
              (field, value) -> parts.put(path.field(field).toString(), Encoding.digest(value)));
    }
  }
}
