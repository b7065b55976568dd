package dev.hygiene.core.internal.plan;

import dev.hygiene.core.internal.fields.Copy;
import dev.hygiene.core.internal.fields.ManagedEntry;
import dev.hygiene.core.internal.tree.ObjectRef;
import dev.hygiene.core.internal.tree.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request of a plan.
 *
 * @param subresource empty for the object itself
 * @param content a tree; for a JSON patch, the list of its operations
 * @param guarded whether the request has the resourceVersion as a precondition. A JSON patch always
 *     has
 */
public record Patch(Type type, String subresource, Object content, boolean guarded) {
  public enum Type {
    APPLY,
    MERGE,
    JSON
  }

  static Patch json(String subresource, List<Map<String, @Nullable Object>> operations) {
    return new Patch(Type.JSON, subresource, operations, true);
  }

  /**
   * Replaces all of managedFields. The status subresource ignores them, so this always patches the
   * object itself.
   */
  public static Patch managedFields(List<ManagedEntry> entries) {
    Object trees = entries.stream().map(ManagedEntry::toTree).toList();
    return json("", List.of(operation("replace", "/metadata/managedFields", trees)));
  }

  static Map<String, @Nullable Object> operation(
      String op, String pointer, @Nullable Object value) {
    Map<String, @Nullable Object> operation = new LinkedHashMap<>();
    operation.put("op", op);
    operation.put("path", pointer);
    operation.put("value", value);
    return operation;
  }

  /** A copy whose only precondition is the uid. */
  public Patch unguarded() {
    return new Patch(type, subresource, content, false);
  }

  /**
   * The request's body, with its preconditions.
   *
   * @param current the object as the plan, or the previous request, found it; null to create it
   */
  public Object body(ObjectRef ref, @Nullable Copy current) {
    // The server ignores a resourceVersion in an apply that creates, and refuses a wrong one in an
    // apply that updates. So "1" fails if the object has appeared since we looked.
    String version = current == null ? "1" : current.resourceVersion();
    if (type == Type.JSON) {
      List<Object> operations = new ArrayList<>(Trees.list(content));
      operations.add(operation("replace", "/metadata/resourceVersion", version));
      return operations;
    }
    Map<String, Object> body = new LinkedHashMap<>(Trees.map(content));
    Map<String, Object> metadata = new LinkedHashMap<>(Trees.map(body.get("metadata")));
    body.put("metadata", metadata);
    if (type == Type.APPLY) {
      body.put("apiVersion", ref.apiVersion());
      body.put("kind", ref.kind());
      metadata.put("name", ref.name());
    }
    if (current != null) {
      // Only the uid stops an apply from re-creating a deleted object; a resourceVersion does not.
      metadata.put("uid", current.uid());
    }
    if (guarded) {
      metadata.put("resourceVersion", version);
    }
    return body;
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
