package dev.hygiene.fabric8.dto;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import dev.hygiene.fabric8.internal.document.TreeWriter;
import dev.hygiene.fabric8.internal.document.UserDocument;
import dev.hygiene.fabric8.internal.document.YamlWriter;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a DTO without its nulls and without the values that equal their defaults. A default is
 * declared with {@link CodeDefault} or fabric8's {@code @Default}, or else is what a fresh instance
 * of the class holds. All else is kept: required properties, empty objects, type discriminators,
 * {@code apiVersion} and {@code kind}, unknown fields and all of a free-form map.
 *
 * <p>To edit a user's document, use the methods that also take it. Omitting a default that the user
 * spelled out makes the document differ from Git, just as adding one does, and a GitOps tool then
 * reverts it. A {@code document} is JSON or YAML text, a {@link Map}, or a {@link
 * GenericKubernetesResource}.
 *
 * <p>A serializer needs no client, changes nothing that it is given, and is thread-safe. Its
 * methods throw {@link IllegalArgumentException}, naming the class and property, for a default that
 * does not fit its type and for an object that contains itself.
 */
public final class DefaultOmittingSerializer {
  private DefaultOmittingSerializer() {}

  /** Creates a serializer. It has no settings and can be shared. */
  public static DefaultOmittingSerializer create() {
    return new DefaultOmittingSerializer();
  }

  /** The DTO as JSON on one line. */
  public String toJson(Object dto) {
    return Json.write(TreeWriter.withoutDefaults(dto));
  }

  /**
   * The document that the DTO was read from, with only the code's changes, as JSON. JSON text comes
   * back as it is if nothing changed.
   */
  public String toJson(Object dto, Object document) {
    return UserDocument.of(document).toJson(dto);
  }

  /** The DTO as YAML. */
  public String toYaml(Object dto) {
    return YamlWriter.write(TreeWriter.withoutDefaults(dto));
  }

  /**
   * The document that the DTO was read from, with only the code's changes, as YAML. YAML text keeps
   * its comments and layout, unless the change touches an anchor or an alias. Any text comes back
   * as it is if nothing changed.
   */
  public String toYaml(Object dto, Object document) {
    return UserDocument.of(document).toYaml(dto);
  }

  /** The DTO as new maps, lists and scalars. It must be written as a JSON object. */
  public Map<String, Object> toTree(Object dto) {
    return asObject(dto, TreeWriter.withoutDefaults(dto));
  }

  /** A copy of the document that the DTO was read from, with only the code's changes. */
  public Map<String, Object> toTree(Object dto, Object document) {
    return asObject(dto, UserDocument.of(document).toTree(dto));
  }

  /**
   * Reads a document. Unlike fabric8, it skips the fields that a class does not know, and reads
   * text as kubectl does, including YAML's {@code yes}, {@code ~} and {@code 0644}.
   *
   * @throws IllegalArgumentException with the position or the field, if the text is malformed or
   *     holds several documents, or if the class cannot hold a value unchanged, as with an unquoted
   *     {@code 1.10} for a string
   */
  public <T> T read(Object document, Class<T> type) {
    return type.cast(UserDocument.of(document).read(type));
  }

  private static Map<String, Object> asObject(Object dto, @Nullable Object tree) {
    if (!(tree instanceof Map)) {
      throw new IllegalArgumentException(
          dto.getClass().getName() + " is not written as a JSON object. Use toJson or toYaml.");
    }
    return Trees.map(tree);
  }
}
