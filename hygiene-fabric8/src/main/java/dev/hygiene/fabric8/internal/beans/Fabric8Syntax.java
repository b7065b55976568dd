package dev.hygiene.fabric8.internal.beans;

import dev.hygiene.core.internal.yaml.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** The JSON and YAML parsers that fabric8 brings. */
public enum Fabric8Syntax implements Syntax<Node> {
  INSTANCE;

  private static final int MAX_CODE_POINTS = 3 * 1024 * 1024;

  @Override
  public @Nullable Object json(String text) {
    try {
      return Beans.MAPPER.parse(text);
    } catch (RuntimeException notJson) {
      return null;
    }
  }

  @Override
  public List<Node> yaml(String text) {
    if (text.codePointCount(0, text.length()) > MAX_CODE_POINTS) {
      throw new IllegalArgumentException("The document: it has over 3 MiB of text. Split it.");
    }
    LoadSettings settings =
        LoadSettings.builder()
            // The parser copies its whole buffer each time that a long scalar outgrows it.
            .setBufferSize(text.length() + 1)
            .setCodePointLimit(Integer.MAX_VALUE)
            // The reader limits what aliases expand to, so their number needs no limit.
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();
    List<Node> documents = new ArrayList<>();
    try {
      new Compose(settings).composeAllFromString(text).forEach(documents::add);
    } catch (MarkedYamlEngineException e) {
      throw new Malformed(e.getProblemMark().map(Mark::getIndex).orElse(0));
    } catch (YamlEngineException | NumberFormatException e) {
      throw new Malformed(0);
    }
    return documents;
  }

  @Override
  public int start(Node node) {
    return node.getStartMark().orElseThrow().getIndex();
  }

  @Override
  public int end(Node node) {
    return node.getEndMark().orElseThrow().getIndex();
  }

  @Override
  public @Nullable String text(Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue() : null;
  }

  @Override
  public boolean isPlain(Node node) {
    return node instanceof ScalarNode scalar && scalar.isPlain();
  }

  @Override
  public boolean isMapping(Node node) {
    return node instanceof MappingNode;
  }

  @Override
  public List<Node> children(Node node) {
    if (node instanceof MappingNode mapping) {
      List<Node> children = new ArrayList<>();
      mapping
          .getValue()
          .forEach(entry -> Collections.addAll(children, entry.getKeyNode(), entry.getValueNode()));
      return children;
    }
    return node instanceof SequenceNode sequence ? sequence.getValue() : List.of();
  }
}
