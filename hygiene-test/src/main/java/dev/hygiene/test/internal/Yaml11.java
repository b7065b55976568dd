package dev.hygiene.test.internal;

import dev.hygiene.core.internal.yaml.Syntax;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A parser of YAML 1.1, the version that kubectl reads, and fabric8's parser of JSON. */
final class Yaml11 implements Syntax<Node> {
  private final KubernetesSerialization serialization;

  Yaml11(KubernetesSerialization serialization) {
    this.serialization = serialization;
  }

  @Override
  public List<Node> yaml(String text) {
    // The reader limits depth and size itself, after aliases.
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(Integer.MAX_VALUE);
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    List<Node> roots = new ArrayList<>();
    try {
      new Yaml(options).composeAll(new StringReader(text)).forEach(roots::add);
      return roots;
    } catch (YAMLException | NumberFormatException e) {
      throw new Malformed(
          e instanceof MarkedYAMLException marked ? marked.getProblemMark().getIndex() : 0);
    }
  }

  @Override
  public List<Node> children(Node node) {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue();
    }
    return node instanceof MappingNode mapping
        ? mapping.getValue().stream()
            .flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()))
            .toList()
        : List.of();
  }

  @Override
  public boolean isMapping(Node node) {
    return node instanceof MappingNode;
  }

  @Override
  public boolean isPlain(Node node) {
    return node instanceof ScalarNode scalar && scalar.isPlain();
  }

  @Override
  public int start(Node node) {
    return node.getStartMark().getIndex();
  }

  @Override
  public int end(Node node) {
    return node.getEndMark().getIndex();
  }

  @Override
  public @Nullable String text(Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue() : null;
  }

  @Override
  public @Nullable Object json(String text) {
    try {
      return serialization.unmarshal(text, Object.class);
    } catch (RuntimeException notJson) {
      return null;
    }
  }
}
