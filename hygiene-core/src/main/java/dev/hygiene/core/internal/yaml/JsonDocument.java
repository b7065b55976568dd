package dev.hygiene.core.internal.yaml;

import dev.hygiene.core.internal.tree.Path;
import dev.hygiene.core.internal.tree.Step;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON object or array at an offset. A JSON parser tells neither where that ends nor
 * whether it repeats a key, so this first follows its brackets and quotes. At a key without double
 * quotes, a single quote or a {@code #}, the text is YAML and is no longer judged as JSON.
 */
final class JsonDocument {
  private final ManifestText manifest;
  private final String text;
  private final Set<Path> respelled = new HashSet<>();
  private int repeatedKeyAt = -1;
  private String repeatedKey = "";

  private JsonDocument(ManifestText manifest) {
    this.manifest = manifest;
    this.text = manifest.text();
  }

  /** Null if no JSON comes next. Text that only starts like JSON may be YAML in flow style. */
  static <N> @Nullable Document<N> read(ManifestText manifest, int from, int to, Syntax<N> syntax) {
    String text = manifest.text();
    int start = from;
    while (start < to
        && (Character.isWhitespace(text.charAt(start))
            || text.charAt(start) == ManifestText.BYTE_ORDER_MARK)) {
      start++;
    }
    if (start == to || "{[".indexOf(text.charAt(start)) < 0) {
      return null;
    }
    JsonDocument json = new JsonDocument(manifest);
    int end = json.endOfValue(start, to);
    Object tree = end < 0 ? null : syntax.json(text.substring(start, end));
    if (tree == null) {
      return null;
    }
    if (json.repeatedKeyAt >= 0) {
      throw manifest.refusal(
          json.repeatedKeyAt, "the key \"" + json.repeatedKey + "\" is repeated. Keep one.");
    }
    return new Document<>(
        json.withWholeNumbers(tree, Path.ROOT, start), json.respelled, start, end, null);
  }

  /** The offset after the bracket that closes the one at the start; -1 if there is none. */
  private int endOfValue(int start, int limit) {
    Deque<Set<String>> keys = new ArrayDeque<>();
    int stringStart = start;
    int stringEnd = start;
    boolean onlyJsonSoFar = true;
    for (int i = start; i < limit; i++) {
      switch (text.charAt(i)) {
        case '"' -> {
          stringStart = i;
          i = closingQuote(i, limit);
          stringEnd = i;
        }
        case ':' -> {
          onlyJsonSoFar = onlyJsonSoFar && stringEnd > stringStart && isBlank(stringEnd + 1, i);
          if (onlyJsonSoFar && !keys.element().add(text.substring(stringStart + 1, stringEnd))) {
            repeatedKeyAt = stringStart;
            repeatedKey = text.substring(stringStart + 1, stringEnd);
          }
        }
        case '{', '[' -> keys.push(new HashSet<>());
        case '}', ']' -> {
          keys.pop();
          if (keys.isEmpty()) {
            return i + 1;
          }
        }
        case '/' -> {
          // As YAML, a comment would become a part of the key or the value beside it.
          if (onlyJsonSoFar && text.charAt(start) == '{' && startsComment(i)) {
            throw manifest.refusal(i, "JSON has no comments. Remove this one.");
          }
        }
        case '#', '\'' -> onlyJsonSoFar = false;
        default -> {}
      }
    }
    return -1;
  }

  private int closingQuote(int opening, int limit) {
    int i = opening + 1;
    while (i < limit && text.charAt(i) != '"') {
      i += text.charAt(i) == '\\' ? 2 : 1;
    }
    return i;
  }

  private boolean isBlank(int from, int to) {
    return text.substring(from, to).isBlank();
  }

  private boolean startsComment(int offset) {
    return text.startsWith("//", offset) || text.startsWith("/*", offset);
  }

  private @Nullable Object withWholeNumbers(@Nullable Object value, Path path, int start) {
    if (value instanceof Double number) {
      if (number.isInfinite()) {
        throw manifest.refusal(start, path, "a number is too large. If it is text, quote it.");
      }
      respelled.add(path);
      return YamlScalars.wholeIfPossible(number);
    }
    for (var entry : Trees.map(value).entrySet()) {
      entry.setValue(withWholeNumbers(entry.getValue(), path.field(entry.getKey()), start));
    }
    List<Object> items = Trees.list(value);
    for (int i = 0; i < items.size(); i++) {
      items.set(i, withWholeNumbers(items.get(i), path.child(new Step.Index(i)), start));
    }
    return value;
  }
}
