package dev.hygiene.fabric8.internal.document;

import static java.util.Objects.requireNonNull;

import dev.hygiene.core.internal.yaml.Document;
import dev.hygiene.core.internal.yaml.ManifestText;
import dev.hygiene.core.internal.yaml.YamlNodes;
import dev.hygiene.fabric8.internal.beans.Fabric8Syntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;

/** A text that holds one JSON or YAML document, and that document. */
record DocumentText(String text, Document<Node> document) {
  /** Reads the text as kubectl does. One with only comments holds an empty map. */
  static DocumentText read(String text) {
    ManifestText manifest = new ManifestText("The document", text);
    List<Document<Node>> documents = manifest.documents(Fabric8Syntax.INSTANCE);
    if (documents.size() > 1) {
      throw manifest.refusal(
          documents.get(1).start(), "a second one starts here. Pass one at a time.");
    }
    return new DocumentText(
        text,
        documents.isEmpty() ? new Document<>(Map.of(), Set.of(), 0, 0, null) : documents.get(0));
  }

  @Nullable Object tree() {
    return document.tree();
  }

  boolean isYaml() {
    return document.yaml() != null;
  }

  /** The nodes of a document that {@link #isYaml}. */
  YamlNodes<Node> nodes() {
    return requireNonNull(document.yaml());
  }

  boolean holdsJson() {
    return !isYaml() && document.end() > 0;
  }

  /** Whether the text is JSON, without YAML's comments and separators around it. */
  boolean isOnlyJson() {
    return holdsJson() && replacedBy("").replace("\ufeff", "").isBlank();
  }

  /** The text with another one in the document's place. */
  String replacedBy(String other) {
    return text.substring(0, document.start()) + other + text.substring(document.end());
  }
}
