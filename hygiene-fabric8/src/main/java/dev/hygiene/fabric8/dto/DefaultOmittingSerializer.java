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
 *
 * <p>{@code false}, {@code 0}, {@code ""} and {@code []} are kept unless they are the default,
 * whatever {@code @JsonInclude} says. So is a value that a constructor would otherwise derive
 * differently. Reading the output and calling {@link Defaults#fill} therefore gives the same
 * values. The exception is a primitive whose {@code @Default} differs from its initialiser, which
 * only the server restores.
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
   *
   * <p>The rules of {@link #toTree(Object, Object)} apply. A changed <code>{...}</code> or {@code
   * [...]} is written again on one line, and a list item that moves loses its comments. New text
   * with several lines becomes a {@code |} block where that is safe, and is quoted otherwise.
   */
  public String toYaml(Object dto, Object document) {
    return UserDocument.of(document).toYaml(dto);
  }

  /** The DTO as new maps, lists and scalars. It must be written as a JSON object. */
  public Map<String, Object> toTree(Object dto) {
    return asObject(dto, TreeWriter.withoutDefaults(dto));
  }

  /**
   * A copy of the document that the DTO was read from, with only the code's changes.
   *
   * <ul>
   *   <li>Defaults that the user spelled out, explicit nulls, aliases of properties and unknown
   *       fields stay.
   *   <li>A property that the code sets to null is removed.
   *   <li>A property that the code sets to its default is written only if the document already has
   *       it.
   *   <li>A list item keeps its spelling and unknown fields if it equals an old item, has the same
   *       {@code name}, or has no name and shares most fields with one. Otherwise it takes them
   *       from the unmatched old item at its position, if there is one. An item without a name is
   *       compared with at most 64 likely old ones, so that long lists stay fast.
   * </ul>
   *
   * <p>To edit a resource from a cluster, fetch it as a {@link GenericKubernetesResource}. A typed
   * one no longer shows what the user wrote.
   */
  public Map<String, Object> toTree(Object dto, Object document) {
    return asObject(dto, UserDocument.of(document).toTree(dto));
  }

  /**
   * Reads a document. Unlike fabric8, it skips the fields that a class does not know, and reads
   * text as kubectl does, including YAML's {@code yes}, {@code ~} and {@code 0644}.
   *
   * <p>It refuses a value that would change on its way into the class:
   *
   * <ul>
   *   <li>An unquoted {@code 1.10}, {@code 0644} or {@code no} for a string, which would become
   *       {@code 1.1}, {@code 420} or {@code false}. In a built-in kind, any number or boolean for
   *       a string.
   *   <li>An unquoted key {@code y}, {@code n}, {@code on} or {@code off} for a property of that
   *       name, because YAML makes the key {@code true} or {@code false}.
   *   <li>{@code 2.5} for an integer, and a number for a boolean or an enum. {@code 3.0} is read as
   *       3.
   * </ul>
   *
   * <p>It also refuses YAML text with over 3 MiB or 500 levels, or whose aliases would expand to
   * over two million values. Unlike kubectl, it adds no line break to a {@code |} block that ends
   * the text without one.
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
