package dev.hygiene.fabric8.internal.document;

import static dev.hygiene.fabric8.internal.beans.Beans.MAPPER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.beans.DtoNode;
import dev.hygiene.fabric8.internal.beans.DtoNodes;
import dev.hygiene.fabric8.internal.beans.JacksonFailure;
import dev.hygiene.fabric8.internal.beans.JsonValues;
import dev.hygiene.fabric8.internal.beans.ObjectGraph;
import dev.hygiene.fabric8.internal.beans.YamlReader;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document as the user wrote it. A DTO can be read from it, and written back into it. */
public final class UserDocument {
  private final @Nullable Object tree;
  private final @Nullable String json;
  private final YamlReader.@Nullable Document yaml;

  private UserDocument(
      @Nullable Object tree, @Nullable String json, YamlReader.@Nullable Document yaml) {
    this.tree = tree;
    this.json = json;
    this.yaml = yaml;
  }

  /** Takes JSON or YAML text, a map or a generic resource. */
  public static UserDocument of(Object document) {
    if (document instanceof Map || document instanceof GenericKubernetesResource) {
      ObjectGraph.check(document);
      return new UserDocument(MAPPER.write(document), null, null);
    }
    if (!(document instanceof String text)) {
      throw new IllegalArgumentException(
          document.getClass().getName()
              + " cannot show what the user wrote. Pass the text, a Map or a GenericKubernetesResource.");
    }
    Object parsed = parseJson(text);
    if (parsed != null) {
      return new UserDocument(parsed, text, null);
    }
    YamlReader.Document yaml = YamlReader.read(text);
    return new UserDocument(yaml.tree(), null, yaml);
  }

  /** The document as an instance of the class. */
  public Object read(Class<?> type) {
    try {
      return requireNonNull(MAPPER.type(type).read(requireNonNullElse(tree, Map.of())));
    } catch (JacksonFailure e) {
      throw new IllegalArgumentException(
          "The document does not fit %s%s (%s). Correct the document or the class."
              .formatted(
                  type.getName(), e.path().isEmpty() ? "" : " at " + e.path(), e.getMessage()));
    }
  }

  /**
   * A copy of this document with the changes that lead from the DTO that it holds to the given one.
   */
  public @Nullable Object toTree(Object dto) {
    DtoNode after = DtoNodes.of(dto);
    // Many containers, such as those of List.of, cannot be read back as their own class.
    Class<?> type = dto instanceof Map || dto instanceof List ? Object.class : dto.getClass();
    DtoNode before = DtoNodes.of(read(type));
    Object document = Trees.copy(requireNonNullElse(tree, Map.of()));
    Object edited = ThreeWayMerge.apply(document, before, after, dto.getClass().getName());
    return yaml == null ? edited : YamlMisreadings.undo(yaml, edited);
  }

  /** The edited document as JSON. */
  public String toJson(Object dto) {
    Object edited = toTree(dto);
    return json != null && JsonValues.same(edited, tree) ? json : Json.write(edited);
  }

  /** The edited document as YAML. */
  public String toYaml(Object dto) {
    Object edited = toTree(dto);
    return yaml == null ? YamlWriter.write(edited) : YamlSplicer.rewrite(yaml, edited);
  }

  private static @Nullable Object parseJson(String text) {
    if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
      return null;
    }
    try {
      return MAPPER.parse(text);
    } catch (RuntimeException notJson) {
      // It may be YAML in flow style. If it is not, the YAML reader reports the line of the error.
      return null;
    }
  }
}
