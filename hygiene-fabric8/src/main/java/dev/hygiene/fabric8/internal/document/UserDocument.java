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
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A document as the user wrote it. A DTO can be read from it, and written back into it. */
public final class UserDocument {
  private final @Nullable Object tree;

  /** Null if the document was not given as text. */
  private final @Nullable DocumentText source;

  private UserDocument(@Nullable Object tree, @Nullable DocumentText source) {
    this.tree = tree;
    this.source = source;
  }

  /** Takes JSON or YAML text, a map or a generic resource. */
  public static UserDocument of(Object document) {
    if (document instanceof Map || document instanceof GenericKubernetesResource) {
      ObjectGraph.check(document);
      return new UserDocument(MAPPER.write(document), null);
    }
    if (!(document instanceof String text)) {
      throw new IllegalArgumentException(
          document.getClass().getName()
              + " cannot show what the user wrote. Pass the text, a Map or a GenericKubernetesResource.");
    }
    DocumentText source = DocumentText.read(text);
    return new UserDocument(source.tree(), source);
  }

  /** The document as an instance of the class, which holds each value as the user meant it. */
  public Object read(Class<?> type) {
    Object dto = convert(type);
    Coercions.refuse(tree, source == null ? Set.of() : source.document().respelled(), dto);
    return dto;
  }

  private Object convert(Class<?> type) {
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
    DtoNode before = DtoNodes.of(convert(type));
    Object document = Trees.copy(requireNonNullElse(tree, Map.of()));
    Object edited = ThreeWayMerge.apply(document, before, after, dto.getClass().getName());
    return source != null && source.isYaml() ? YamlMisreadings.undo(source, edited) : edited;
  }

  /** The edited document as JSON. */
  public String toJson(Object dto) {
    Object edited = toTree(dto);
    return source != null && source.isOnlyJson() && JsonValues.same(edited, tree)
        ? source.text()
        : Json.write(edited);
  }

  /** The edited document as YAML. JSON is YAML too, so unchanged JSON text stays as it is. */
  public String toYaml(Object dto) {
    Object edited = toTree(dto);
    return source == null || (source.isOnlyJson() && !JsonValues.same(edited, tree))
        ? YamlWriter.write(edited)
        : YamlSplicer.rewrite(source, edited);
  }
}
