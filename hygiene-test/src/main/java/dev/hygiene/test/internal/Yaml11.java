package dev.hygiene.test.internal;

import dev.hygiene.core.internal.tree.Trees;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Parses YAML into JSON trees as kubectl does, by the rules of YAML 1.1: {@code yes} is a boolean
 * and {@code 0644} is octal.
 */
final class Yaml11 {
  private static final int MAX_VALUES = 1_000_000;
  private static final int MAX_DEPTH = 200;
  private static final int MAX_CHARACTERS = 32 << 20;

  private final String source;
  private int valueCount;

  private Yaml11(String source) {
    this.source = source;
  }

  /** The documents in order, with null for an empty one. Fields without a value are left out. */
  static List<@Nullable Object> parse(Reader text, String source) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setCodePointLimit(MAX_CHARACTERS);
    // The number of aliases needs no limit, because toTree() limits the size of what they expand
    // to.
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    DumperOptions unused = new DumperOptions();
    Yaml yaml =
        new Yaml(
            new SafeConstructor(options),
            new Representer(unused),
            unused,
            options,
            new KubectlResolver());
    Yaml11 converter = new Yaml11(source);
    List<@Nullable Object> documents = new ArrayList<>();
    try {
      yaml.loadAll(text).forEach(document -> documents.add(converter.toTree(document, 0)));
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may belong to a Secret.
      Mark mark = e.getProblemMark();
      throw new IllegalArgumentException(
          "%s, line %d, column %d: %s"
              .formatted(source, mark.getLine() + 1, mark.getColumn() + 1, e.getProblem()));
    } catch (YAMLException e) {
      throw new IllegalArgumentException(
          source + " cannot be read as YAML in UTF-8: " + e.getMessage(), e);
    }
    return documents;
  }

  private @Nullable Object toTree(@Nullable Object node, int depth) {
    if (++valueCount > MAX_VALUES || depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "%s expands to more than %d values or %d levels. Look for aliases that repeat each other."
              .formatted(source, MAX_VALUES, MAX_DEPTH));
    }
    if (node instanceof Map<?, ?> fields) {
      Map<String, Object> map = new LinkedHashMap<>();
      fields.forEach(
          (key, value) -> {
            if (value != null) {
              map.put(String.valueOf(toTree(key, depth + 1)), toTree(value, depth + 1));
            }
          });
      return map;
    }
    if (node instanceof List<?> items) {
      List<Object> list = new ArrayList<>();
      items.forEach(item -> list.add(toTree(item, depth + 1)));
      return list;
    }
    return Trees.scalar(node);
  }

  /**
   * The scalar types of YAML 1.1 without dates and base-60 numbers, which kubectl leaves as
   * strings.
   */
  private static final class KubectlResolver extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.BOOL, BOOL, "yYnNtTfFoO");
      addImplicitResolver(Tag.INT, withoutColons(INT), "-+0123456789");
      addImplicitResolver(Tag.FLOAT, withoutColons(FLOAT), "-+0123456789.");
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }

    private static Pattern withoutColons(Pattern number) {
      return Pattern.compile("(?!.*:)" + number.pattern());
    }
  }
}
